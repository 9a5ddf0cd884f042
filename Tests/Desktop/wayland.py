"""Drive the desktop examples under weston, and check the data that arrives.

Usage: wayland.py PROGRAMS [SCREENSHOTS]
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driver import (
    PROGRAMS,
    ROOT,
    Window,
    drag,
    glide,
    let_go,
    pick_up,
    row,
    run_checks,
    running,
    wait_until,
    xdotool,
)

WIDTH: int = 760
HEIGHT: int = 380
SECONDS_TO_APPEAR: int = 4


@contextmanager
def weston(scratch: Path, shell: str) -> Iterator[None]:
    """A compositor whose screen is a window that fills the X display."""
    os.environ["XDG_RUNTIME_DIR"] = str(scratch)
    os.environ.pop("WAYLAND_DISPLAY", None)
    options: list[str] = ["--backend=x11-backend.so", "--use-pixman", "--no-config", "--idle-time=0", "--socket=ferry"]
    with running("weston", f"--shell={shell}-shell.so", *options, f"--width={WIDTH}", f"--height={HEIGHT}"):
        wait_until((scratch / "ferry").exists, lambda: "weston has no socket")
        xdotool("search", "--sync", "--onlyvisible", "--class", "weston", "windowmove", 0, 0)
        os.environ["WAYLAND_DISPLAY"] = "ferry"
        time.sleep(1)
        # Its pointer follows relative motion, so the corners bring it into step.
        xdotool("mousemove", WIDTH - 1, HEIGHT - 1, "sleep", 0.2, "mousemove", 0, 0, "sleep", 0.2)
        yield


@contextmanager
def filling_screen(program: str) -> Iterator[Window]:
    """The kiosk shell gives the latest window the whole screen."""
    with running(PROGRAMS / program) as window:
        time.sleep(SECONDS_TO_APPEAR)
        yield window


def check_drags(scratch: Path) -> None:
    with weston(scratch, "kiosk"), filling_screen("cache-board") as board:
        drag(row(1), (400, 150), picture="drag")
        board.expect("Completed:", "Old Oak", "Otter Bend")
        assert "Otter" not in board.expect("In progress:", "Heron Steps", "Salt & Slate")
        # No shell puts two windows where a test says, so the editor opens under a drag that has begun.
        pick_up(row(0), (300, 250))
        with filling_screen("cache-editor") as editor:
            glide((300, 250), (200, 80))
            let_go()
            editor.expect("status: Opened Heron Steps; nothing was lost")
            board.expect("In progress:", "Heron Steps")


def check_clipboard(scratch: Path) -> None:
    def run(*command: object) -> subprocess.CompletedProcess[str]:
        # Until a new owner has the clipboard, weston offers its copy of the last owner's first type, which is no text.
        words: list[str] = list(map(str, command))
        return subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", timeout=60, check=False)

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
    run_checks("wayland", f"{WIDTH}x{HEIGHT}", check_clipboard, check_drags)
