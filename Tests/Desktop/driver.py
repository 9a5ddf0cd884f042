"""What the desktop tests share: a display of their own, a real mouse, and programs that say what they show."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]
PROGRAMS: Path = Path(sys.argv[1]).resolve()
Point = tuple[int, int]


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
def running(*command: object) -> Iterator[Window]:
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        try:
            yield Window(Path(log.name))
            assert "CRITICAL" not in Path(log.name).read_text(), Path(log.name).read_text()
        finally:
            process.terminate()
            process.wait()


def glide(start: Point, end: Point) -> None:
    for step in range(1, 13):
        xdotool("mousemove", *(a + (b - a) * step // 12 for a, b in zip(start, end, strict=True)), "sleep", 0.04)
    for nudge in (1, 0):
        xdotool("sleep", 0.25, "mousemove", end[0] + nudge, end[1])


def pick_up(start: Point, end: Point) -> None:
    xdotool("mousemove", *start, "sleep", 0.2, "mousedown", 1, "sleep", 0.2)
    glide(start, end)


def let_go() -> None:
    xdotool("sleep", 0.25, "mouseup", 1, "sleep", 0.3)


def drag(start: Point, end: Point, picture: str = "") -> None:
    pick_up(start, end)
    if picture:
        screenshot(picture)
    let_go()


def row(index: int, x: int = 150) -> Point:
    """A point in the upper half of a card."""
    return x, 68 + 60 * index


def screenshot(name: str) -> None:
    if len(sys.argv) > 2:
        time.sleep(0.5)
        subprocess.run(["import", "-window", "root", f"{sys.argv[2]}/{name}.png"], check=True)


def run_check(name: str, size: str, check: Callable[[Path], None]) -> None:
    """Run a check with an empty folder, on a new display of this size."""
    reader, writer = os.pipe()
    options: list[str] = ["-displayfd", str(writer), "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(["Xvfb", *options], pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        os.environ["DISPLAY"] = ":" + pipe.readline().strip()
    os.environ.update(GDK_BACKEND=name, GSK_RENDERER="cairo", GTK_A11Y="none", NO_AT_BRIDGE="1", LC_ALL="C.UTF-8")
    os.environ.update(GSETTINGS_BACKEND="memory", DBUS_SESSION_BUS_ADDRESS="disabled:")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            check(Path(scratch))
    finally:
        server.terminate()
        server.wait()


def run_checks(name: str, size: str, *checks: Callable[[Path], None], at_once: int = 1) -> None:
    """Run the checks. They mostly wait for the mouse, so several can run at once."""
    with ProcessPoolExecutor(at_once) as pool:
        for run in [pool.submit(run_check, name, size, check) for check in checks]:
            run.result()
    print(f"{name}: {len(checks)} passed, 0 failed")
