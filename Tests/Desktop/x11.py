"""Drive the desktop examples under X11, and check the data that arrives.

Usage: x11.py PROGRAMS [SCREENSHOTS]
"""

import os
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driver import PROGRAMS, ROOT, Point, Window, drag, row, run_checks, running, screenshot, wait_until, xdotool

TEXT: str = "text/plain;charset=utf-8"
PEER: Point = (900, 100)


@contextmanager
def window(title: str, x: int, *command: object) -> Iterator[Window]:
    with running(*command) as program:
        identifier: str = xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}$").split()[0]
        time.sleep(0.3)
        xdotool("windowmove", identifier, x, 0)
        time.sleep(0.6)
        yield program


def peer(mode: str, mime: str, file: Path) -> tuple[object, ...]:
    return "/usr/bin/python3", Path(__file__).with_name("gtk3_peer.py"), mode, mime, file


def take(mime: str, start: Point, scratch: Path) -> bytes:
    with window("Peer", 800, *peer("take", mime, scratch / "taken")) as other:
        drag(start, PEER)
        other.expect("received")
    return (scratch / "taken").read_bytes()


@contextmanager
def giving(mime: str, data: bytes, end: Point, scratch: Path, mode: str = "give") -> Iterator[None]:
    (scratch / "given").write_bytes(data)
    with window("Peer", 800, *peer(mode, mime, scratch / "given")):
        drag(PEER, end)
        yield


def check_board_and_editor(scratch: Path) -> None:
    with window("Cache board", 0, PROGRAMS / "cache-board") as board:
        drag(row(1), row(0, 550))
        board.expect("Completed:", "Otter Bend", "Old Oak")
        assert "Otter" not in board.expect("In progress:", "Heron Steps", "Salt & Slate")
        drag(row(1, 550), row(0, 550))
        board.expect("Completed:", "Old Oak", "Otter Bend")
        image: bytes = take("image/png", row(0), scratch)
        assert image.startswith(b"\x89PNG") and image.endswith(b"IEND\xaeB`\x82")
        with window("Cache editor", 800, PROGRAMS / "cache-editor") as editor:
            drag(row(0), (950, 80))
            editor.expect("status: Opened Heron Steps; nothing was lost")
            xdotool("mousemove", 1090, 222, "click", 1, "sleep", 0.3, "key", "End", "type", " East")
            screenshot("board")
            drag((950, 80), row(0, 550))
            board.expect("Completed:", "Heron Steps East [GCZZ01A", "photo", "Old Oak")
            board.expect("status: Dropped; nothing was lost")
        assert take("image/png", row(0, 550), scratch) == image
        text: str = take(TEXT, row(0, 550), scratch).decode()
        assert text.startswith("Heron Steps East\nN 47° 36.123 W 122° 19.456\n") and "under the flat stone" in text
        board.expect("Completed:", "Heron Steps East")
        with giving(TEXT, "Möwe\n1.5, 2.5".encode(), row(3), scratch):
            board.expect("In progress:", "Salt & Slate", "Möwe [N 01° 30.000 E 002° 30.000]")
        with giving("image/png", image, row(0), scratch):
            board.expect("In progress:", "Unknown [photo]", "Salt & Slate")
            board.expect("status: Dropped; invented name")


def check_files_and_faults(scratch: Path) -> None:
    with zipfile.ZipFile(scratch / "my query.zip", "w") as query:
        query.write(ROOT / "Tests/Fixtures/geo/corrected-coords.gpx", "1.gpx")
    files: str = "".join(f"{path.as_uri()}\r\n" for path in (ROOT / "Samples/walk.gpx", scratch / "my query.zip"))
    with window("Cache board", 0, PROGRAMS / "cache-board") as board:
        with giving("text/uri-list", files.encode(), row(0, 550), scratch):
            board.expect("Completed:", "Old Oak", "Salt & Slate", "Down to the water", "Lantern Riddle")
            board.expect("status: Dropped;", "dropped paths")
        for mode, reason in (("give", "sent nothing"), ("die", "other app"), ("hang", "does not answer")):
            with giving(TEXT, b"", row(0), scratch, mode):
                board.expect("status:", "Failed:", reason)
                assert board.expect("In progress: Heron Steps").count("[") == 3


def check_other_files(scratch: Path) -> None:
    latin: Path = scratch / os.fsdecode(b"caf\xe9.csv")
    latin.write_text("Name,Latitude,Longitude\nMill,1.5,2.5\n")
    kml: Path = ROOT / "Tests/Fixtures/cases/maps/spaces-after-commas.kml"
    with window("Cache board", 0, PROGRAMS / "cache-board") as board:
        with giving("text/uri-list", f"{latin.as_uri()}\r\nfile://localhost{kml}".encode(), row(0, 550), scratch):
            board.expect("Completed:", "Mill [N 01° 30.000", "Old Oak")
            board.expect("status: Dropped;")
        with giving("text/uri-list", f"file://elsewhere.invalid{kml}".encode(), row(0, 550), scratch):
            board.expect("status: Failed:", "is no file of this computer")
    with window("Address book", 0, PROGRAMS / "address-book") as book:
        ldif: Path = ROOT / "Tests/Fixtures/cases/tables/book.ldif"
        with giving("text/uri-list", ldif.as_uri().encode(), row(0), scratch):
            book.expect("Contacts:", "Ann Abbot", "Ada")


def check_place_lists(scratch: Path) -> None:
    with window("Place lists", 0, PROGRAMS / "place-lists") as lists:
        drag(row(1), row(0, 400))
        lists.expect("Wish list:", "Port Alder", "São Brisa")
        drag(row(0), row(3))
        lists.expect("Visited:", "Port Alder", "Westhollow", "Eastmere")
        assert take(TEXT, row(1, 400), scratch) == "São Brisa".encode()
        with giving(TEXT, "Königsfurt".encode(), row(1, 400), scratch):
            lists.expect("Wish list:", "Port Alder", "Königsfurt", "São Brisa")
        screenshot("lists")


def check_address_book(scratch: Path) -> None:
    with window("Address book", 0, PROGRAMS / "address-book") as book:
        for index in (0, 2):
            xdotool("mousemove", 44, row(index)[1] + 12, "click", 1, "sleep", 0.5)
        cards: bytes = take("text/vcard", row(2), scratch)
        assert [line for line in cards.decode().split("\r\n") if line[:2] == "FN"] == [
            "FN:Ada Alder",
            "FN:Chloé Garrow",
        ]
        assert take(TEXT, row(1), scratch).decode() == "Björn Fjell\nPhone (cell): +1 202 555 0102\n"
        with giving("text/x-vcard", (ROOT / "Tests/Fixtures/vcard/qp-soft-break.vcf").read_bytes(), row(1), scratch):
            book.expect("Contacts:", "Ada", "Лада Вересова [+1-202-555-0101]", "Björn")
        with giving(TEXT, b"Femi Holm\nfemi@example.org", (150, 305), scratch):
            book.expect("Contacts:", "Chloé", "Femi Holm [femi@example.org]")
        screenshot("book")


def check_clipboard(_scratch: Path) -> None:
    def xclip(target: str) -> str:
        command: list[str] = ["xclip", "-selection", "clipboard", "-o", "-t", target]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False).stdout

    clip: Path = PROGRAMS / "ferry-clip"
    owner = subprocess.Popen([clip, "copy", ROOT / "Samples/caches.geocache"], stderr=subprocess.DEVNULL)
    wait_until(lambda: "text/vcard" in xclip("TARGETS"), lambda: xclip("TARGETS"))
    targets: list[str] = xclip("TARGETS").split()
    assert targets.index("application/x-geocache") < targets.index("application/gpx+xml") < targets.index("text/vcard")
    assert xclip("text/vcard").count("BEGIN:VCARD") == 2
    assert xclip("UTF8_STRING").startswith("Heron Steps\nN 47° 36.123")
    subprocess.run(
        ["xclip", "-selection", "clipboard"], input="Möwe 1.5, 2.5".encode(), stderr=subprocess.DEVNULL, check=True
    )
    assert owner.wait(timeout=45) == 0
    pasted: bytes = subprocess.run([clip, "paste", "--to", "gpx"], capture_output=True, timeout=60, check=True).stdout
    assert b'<wpt lat="1.5" lon="2.5">' in pasted and "<name>Möwe</name>".encode() in pasted


if __name__ == "__main__":
    checks = (check_files_and_faults, check_board_and_editor, check_address_book, check_place_lists, check_other_files)
    run_checks("x11", "1160x380", *checks, check_clipboard, at_once=2)
