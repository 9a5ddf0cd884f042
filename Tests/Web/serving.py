"""Starts the web example on loopback, for the tests of its page and of its guards."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT: Path = Path(__file__).parents[2]
PATIENCE: float = 120


@dataclass(frozen=True)
class Server:
    process: "subprocess.Popen[str]"
    port: int
    folder: Path

    def files(self) -> list[str]:
        """What it has in its temporary folder, with a name or without."""
        held: list[str] = []
        for descriptor in Path(f"/proc/{self.process.pid}/fd").iterdir():
            try:
                held.append(str(descriptor.readlink()))
            except FileNotFoundError:
                continue
        held += Path(f"/proc/{self.process.pid}/maps").read_text().splitlines()
        return [entry for entry in held if str(self.folder) in entry] + [str(file) for file in self.folder.iterdir()]


@contextmanager
def serving(*flags: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command: list[str] = [sys.argv[1], "--port", "0", *flags]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"TMPDIR": folder})
        try:
            assert process.stdout
            announcement: str = process.stdout.readline().strip()
            assert announcement.startswith("Ferry is at http://127.0.0.1:"), announcement
            yield Server(process, int(announcement.rstrip("/").rpartition(":")[2]), Path(folder))
        finally:
            process.kill()
            process.wait()


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline: float = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


def long_track(count: int) -> bytes:
    """A ride of 100 bytes for each point."""
    points = (
        f'<trkpt lat="{47 + i / 1e6:.6f}" lon="8.500000"><ele>{400 + i % 50}.5</ele>'
        f"<time>{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(1_700_000_000 + i))}</time></trkpt>    \n"
        for i in range(count)
    )
    start: str = '<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>'
    return (start + "".join(points) + "</trkseg></trk></gpx>").encode()
