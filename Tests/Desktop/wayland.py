"""Drive the desktop examples under weston, and check the data that arrives.

Usage: wayland.py PROGRAMS [SCREENSHOTS]
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driver import PROGRAMS, ROOT, Window, drag, row, run_checks, running, screenshot, wait_until, xdotool

WIDTH: int = 760
HEIGHT: int = 380


def windows() -> list[str]:
    return xdotool("search", "--sync", "--onlyvisible", "--class", "weston").split()


@contextmanager
def weston(scratch: Path, shell: str, screens: int = 1) -> Iterator[None]:
    """A compositor whose screens are windows of the X display, side by side."""
    os.environ["XDG_RUNTIME_DIR"] = str(scratch)
    os.environ.pop("WAYLAND_DISPLAY", None)
    options: list[str] = ["--backend=x11-backend.so", "--use-pixman", "--no-config", "--idle-time=0", "--socket=ferry"]
    sizes: list[str] = [f"--width={WIDTH}", f"--height={HEIGHT}", f"--output-count={screens}"]
    with running("weston", f"--shell={shell}-shell.so", *options, *sizes):
        wait_until((scratch / "ferry").exists, lambda: "weston has no socket")
        wait_until(lambda: len(windows()) == screens, lambda: "weston has no screens")
        for number, screen in enumerate(windows()):
            xdotool("windowmove", screen, number * WIDTH, 0)
        os.environ["WAYLAND_DISPLAY"] = "ferry"
        time.sleep(1)
        yield


@contextmanager
def filling_screen(number: int, program: str) -> Iterator[Window]:
    """The kiosk shell gives a new window the whole screen that the pointer is on."""
    xdotool("mousemove", number * WIDTH + 5, 5, "sleep", 0.2, "mousemove", number * WIDTH + 9, 9, "sleep", 0.2)
    with running(PROGRAMS / program) as window:
        time.sleep(3)
        yield window


def check_drags(scratch: Path) -> None:
    with weston(scratch, "kiosk", screens=2), filling_screen(0, "cache-board") as board:
        drag(row(1), row(0, 550))
        board.expect("Completed:", "Otter Bend", "Old Oak")
        assert "Otter" not in board.expect("In progress:", "Heron Steps", "Salt & Slate")
        with filling_screen(1, "cache-editor") as editor:
            screenshot("wayland")
            drag(row(0), (WIDTH + 200, 80))
            editor.expect("status: Opened Heron Steps; nothing was lost")
            board.expect("In progress:", "Heron Steps")


def check_clipboard(scratch: Path) -> None:
    def run(*command: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=60, check=False)

    clip: Path = PROGRAMS / "ferry-clip"
    with weston(scratch, "desktop"):
        xdotool("mousemove", 300, 200, "sleep", 0.3)
        assert "the clipboard is empty" in run(clip, "paste", "--to", "gpx").stderr
        with running(clip, "copy", ROOT / "Samples/caches.geocache"):
            wait_until(lambda: "text/vcard" in run("wl-paste", "--list-types").stdout, lambda: "nothing is on offer")
            assert run("wl-paste", "--type", "text/vcard").stdout.count("BEGIN:VCARD") == 2
        with running("wl-copy", "--foreground", "Möwe 1.5, 2.5"):
            wait_until(lambda: "Möwe" in run("wl-paste").stdout, lambda: "wl-copy has copied nothing")
            pasted = run(clip, "paste", "--to", "gpx")
            assert '<wpt lat="1.5" lon="2.5">' in pasted.stdout, pasted.stderr
            assert "<name>Möwe</name>" in pasted.stdout


if __name__ == "__main__":
    run_checks("wayland", f"{2 * WIDTH}x{HEIGHT}", check_clipboard, check_drags)
