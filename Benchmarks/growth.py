"""Print how the instructions of each route grow when an odd but legal input becomes ten times as large.

Usage: growth.py FERRY [SHAPE...]
"""

import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from make_shapes import PLACES, SHAPES, make

SMALL: int = 1_000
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
# The tool's status where nothing of a shape fits the target, as with waypoints in FIT.
REFUSED: int = 1


def arguments(source: Path, route: str, output: Path) -> list[str]:
    if route == "info":
        return ["info", str(source)]
    if route == "diff":
        return ["diff", str(source), str(source)]
    inputs: list[str] = [str(source)] * (2 if "--unique" in route else 1)
    return ["convert", *inputs, "-q", "-o", str(output), "--to", *route.split()]


def instructions(ferry: str, source: Path, route: str) -> int:
    output: Path = source.with_name("output")
    valgrind: list[str] = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    run = subprocess.run([*valgrind, ferry, *arguments(source, route, output)], capture_output=True, text=True)
    if run.returncode not in (0, REFUSED):
        sys.exit(f"{source.parent.name}, {route}: {run.stderr}")
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", run.stderr)[0].replace(",", ""))


def row(shape: str) -> str:
    with tempfile.TemporaryDirectory(prefix=shape) as scratch:
        small, large = Path(scratch) / "small", Path(scratch) / "large"
        small.write_bytes(make(shape, SMALL))
        large.write_bytes(make(shape, SMALL * 10))
        # A shape that cannot be read would be refused on every route, and seem not to grow.
        subprocess.run([sys.argv[1], "info", large], check=True, stdout=subprocess.DEVNULL)
        routes: list[str] = PLACE_ROUTES if shape in PLACES else CONTACT_ROUTES
        growth: dict[str, float] = {
            route: instructions(sys.argv[1], large, route) / instructions(sys.argv[1], small, route) for route in routes
        }
    worst: str = max(growth, key=lambda route: growth[route])
    return f"| `{shape}` | `{worst}` | {growth[worst]:.1f} times |"


def main() -> None:
    print("\n| Shape | Its steepest route | Instructions at ten times the size |\n|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(row, sys.argv[2:] or SHAPES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
