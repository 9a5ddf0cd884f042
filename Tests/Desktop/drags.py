"""Drive the desktop examples with a real mouse on a display of their own, and check the data that arrives.

Usage: drags.py PROGRAMS [SCREENSHOTS]
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]
PROGRAMS: Path = Path(sys.argv[1]).resolve()
Point = tuple[int, int]
TEXT: str = "text/plain;charset=utf-8"
PEER: Point = (900, 100)


def xdotool(*words: object) -> str:
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True, timeout=60).stdout


def wait_until(condition: Callable[[], bool], failure: Callable[[], str]) -> None:
    deadline: float = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline, failure()
        time.sleep(0.05)


class Window:
    """A program whose standard output says what it shows."""

    def __init__(self, log: Path) -> None:
        self.log: Path = log

    def expect(self, prefix: str, *parts: str) -> str:
        """Wait until the latest line with this prefix has these parts in this order."""

        def latest() -> str:
            return next((line for line in reversed(self.log.read_text().splitlines()) if line.startswith(prefix)), "")

        def matches() -> bool:
            places: list[int] = [latest().find(part) for part in (prefix, *parts)]
            return -1 not in places and places == sorted(places)

        wait_until(matches, lambda: f"no '{prefix}' with {parts} in:\n{self.log.read_text()}")
        return latest()


@contextmanager
def window(title: str, x: int, *command: object) -> Iterator[Window]:
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        try:
            identifier: str = xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}$").split()[0]
            time.sleep(0.3)
            xdotool("windowmove", identifier, x, 0)
            time.sleep(0.6)
            yield Window(Path(log.name))
            assert "CRITICAL" not in Path(log.name).read_text(), Path(log.name).read_text()
        finally:
            process.kill()
            process.wait()


def drag(start: Point, end: Point) -> None:
    xdotool("mousemove", *start, "sleep", 0.2, "mousedown", 1, "sleep", 0.2)
    for step in range(1, 13):
        xdotool("mousemove", *(a + (b - a) * step // 12 for a, b in zip(start, end, strict=True)), "sleep", 0.04)
    for nudge in (1, 0):
        xdotool("sleep", 0.25, "mousemove", end[0] + nudge, end[1])
    xdotool("sleep", 0.25, "mouseup", 1, "sleep", 0.3)


def row(index: int, x: int = 150) -> Point:
    """A point in the upper half of a card."""
    return x, 68 + 60 * index


def screenshot(name: str) -> None:
    if len(sys.argv) > 2:
        time.sleep(0.5)
        subprocess.run(["import", "-window", "root", f"{sys.argv[2]}/{name}.png"], check=True)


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
            board.expect("status: Dropped;", "dropped gpx.points")
        for mode, reason in (("give", "sent nothing"), ("die", "other app"), ("hang", "does not answer")):
            with giving(TEXT, b"", row(0), scratch, mode):
                board.expect("status:", "Failed:", reason)
                assert board.expect("In progress: Heron Steps").count("[") == 3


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


def main() -> None:
    reader, writer = os.pipe()
    options: list[str] = ["-displayfd", str(writer), "-screen", "0", "1160x380x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(["Xvfb", *options], pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        os.environ["DISPLAY"] = ":" + pipe.readline().strip()
    os.environ.update(GDK_BACKEND="x11", GSK_RENDERER="cairo", GTK_A11Y="none", NO_AT_BRIDGE="1", LC_ALL="C.UTF-8")
    os.environ.update(GSETTINGS_BACKEND="memory", DBUS_SESSION_BUS_ADDRESS="disabled:")
    checks = (check_clipboard, check_place_lists, check_address_book, check_board_and_editor, check_files_and_faults)
    try:
        for check in checks:
            with tempfile.TemporaryDirectory() as scratch:
                check(Path(scratch))
    finally:
        server.terminate()
    print(f"desktop: {len(checks)} passed, 0 failed")


if __name__ == "__main__":
    main()
