"""Print how the instructions of each route grow when an odd but legal input becomes ten times as large.

Usage: growth.py FERRY
"""

import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from make_shapes import SHAPES

SMALL: int = 1_000
PLACE_ROUTES: list[str] = ["gpx", "gpx --split", "gpx --unique", "txt", "vcf", "kml", "geojson", "csv", "fit"]
CONTACT_ROUTES: list[str] = ["vcf21", "vcf3", "vcf4", "vcf --unique", "txt", "jcard", "csv", "ldif"]


def instructions(ferry: str, source: Path, route: str) -> int:
    output: Path = source.with_name("output")
    valgrind: list[str] = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    inputs: list[str] = [str(source)] * (2 if "--unique" in route else 1)
    command: list[str] = [ferry, "convert", *inputs, "-q", "-o", str(output), "--to", *route.split()]
    log: str = subprocess.run([*valgrind, *command], check=True, stderr=subprocess.PIPE, text=True).stderr
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", log)[0].replace(",", ""))


def row(shape: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch) / "small", Path(scratch) / "large"
        small.write_bytes(SHAPES[shape](range(SMALL)).encode())
        large.write_bytes(SHAPES[shape](range(SMALL * 10)).encode())
        routes: list[str] = CONTACT_ROUTES if small.read_bytes().startswith(b"BEGIN:VCARD") else PLACE_ROUTES
        growth: dict[str, float] = {
            route: instructions(sys.argv[1], large, route) / instructions(sys.argv[1], small, route) for route in routes
        }
    worst: str = max(growth, key=lambda route: growth[route])
    return f"| `{shape}` | `{worst}` | {growth[worst]:.1f} times |"


def main() -> None:
    print("\n| Shape | Its steepest route | Instructions at ten times the size |\n|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(row, SHAPES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
