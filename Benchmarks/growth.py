"""Print how the instructions of each route grow when an odd but legal input becomes ten times as large.

Every route is timed, and the steepest few are then counted, since counting is fifty times as slow.

Usage: growth.py FERRY [SHAPE...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from counting import REFUSED, instructions
from make_shapes import CALENDARS, PLACES, SHAPES, make

SMALL: int = 1_000
COUNTED_ROUTES: int = 3
PLACE_ROUTES: list[str] = [
    *("gpx", "txt", "vcf", "kml", "geojson", "csv", "xlsx", "fit", "tcx", "svg"),
    *("gpx --split", "kml --split", "geojson --split", "gpx --unique"),
    *("gpx --verify", "kml --verify", "geojson --verify", "csv --verify", "fit --verify", "tcx --verify"),
    *("fit --edit course", "kml --edit shift=+1h", "gpx --edit hide=47,8.5,20m", "info", "diff"),
]
CONTACT_ROUTES: list[str] = [
    *("vcf21", "vcf3", "vcf4", "txt", "jcard", "csv", "google-csv", "outlook-csv", "xlsx", "ldif"),
    *("vcf --split", "vcf --unique", "vcf --verify", "csv --verify", "ldif --verify", "info", "diff"),
]
CALENDAR_ROUTES: list[str] = [
    *("ics", "jcal", "csv", "txt", "ics --unique", "ics --verify", "csv --verify", "info", "diff"),
    *("ics --edit expand=2000-01-01..2030-12-31", "ics --where time=2024-05", "ics --edit keep=name"),
]


def arguments(source: Path, route: str, output: Path) -> list[str]:
    if route == "info":
        return ["info", str(source)]
    if route == "diff":
        return ["diff", str(source), str(source)]
    inputs: list[str] = [str(source)] * (2 if "--unique" in route else 1)
    return ["convert", *inputs, "-q", "-o", str(output), "--to", *route.split()]


def seconds(command: list[str]) -> float:
    """The CPU time of a command."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, REFUSED):
        sys.exit(f"status {process.returncode}: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime


def growth(measure: Callable[[list[str]], float], small: Path, large: Path, route: str) -> float:
    def cost(source: Path) -> float:
        output: Path = source.with_name("output")
        amount: float = measure([sys.argv[1], *arguments(source, route, output)])
        if output.is_dir():
            shutil.rmtree(output)
        output.unlink(missing_ok=True)
        return amount

    return cost(large) / cost(small)


def row(shape: str) -> str:
    with tempfile.TemporaryDirectory(prefix=shape) as scratch:
        small, large = Path(scratch) / "small", Path(scratch) / "large"
        small.write_bytes(make(shape, SMALL))
        large.write_bytes(make(shape, SMALL * 10))
        # A shape that cannot be read would be refused on every route, and seem not to grow.
        subprocess.run([sys.argv[1], "info", large], check=True, stdout=subprocess.DEVNULL)
        routes: list[str] = (
            PLACE_ROUTES if shape in PLACES else CALENDAR_ROUTES if shape in CALENDARS else CONTACT_ROUTES
        )
        by_time: list[str] = sorted(routes, key=lambda route: growth(seconds, small, large, route))
        factor, worst = max((growth(instructions, small, large, route), route) for route in by_time[-COUNTED_ROUTES:])
    return f"| `{shape}` | `{worst}` | {factor:.1f} times |"


def main() -> None:
    print("\n| Shape | Its steepest route | Instructions at ten times the size |\n|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(row, sys.argv[2:] or SHAPES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
