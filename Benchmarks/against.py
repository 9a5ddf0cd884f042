"""Print the instructions of each route, there and back, as a multiple of those that another build takes.

Usage: against.py FERRY EARLIER-FERRY
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from counting import instructions
from make_inputs import GENERATORS, SEED, Dice


class Family(NamedTuple):
    kind: str
    size: int
    own_type: str
    targets: list[str]


FAMILIES: list[Family] = [
    Family("track", 20_000, "gpx", ["gpx", "kml", "geojson", "tcx", "fit", "csv", "svg"]),
    Family("caches", 400, "gpx", ["gpx", "vcf", "geocache", "kml", "csv", "ggz"]),
    Family("contacts", 2_500, "vcf", ["vcf", "vcf4", "txt", "jcard", "csv", "google-csv", "ldif"]),
    Family("waypoints", 4_000, "gpx", ["gpx", "txt", "vcf", "kml", "geojson", "csv", "fit"]),
]
ONLY_WRITTEN: str = "svg"


def ratio(source: Path, target: str, output: Path) -> str:
    """The earlier build runs last, so that both read back what it has written."""
    counts: list[int] = []
    for ferry in sys.argv[1:]:
        output.unlink(missing_ok=True)
        counts.append(instructions([ferry, "convert", str(source), "--to", target, "-q", "-o", str(output)]))
        if not output.exists():
            sys.exit(f"{ferry} did not convert {source.name} to {target}")
    return f"{counts[0] / counts[1]:.2f}"


def row(family: Family, target: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        source, middle, end = (Path(scratch) / name for name in (family.kind, f"middle.{target}", "end"))
        with source.open("w", encoding="utf-8", newline="") as file:
            file.writelines(GENERATORS[family.kind](family.size, Dice(SEED)))
        there: str = ratio(source, target, middle)
        back: str = "" if target in (family.own_type, ONLY_WRITTEN) else ratio(middle, family.own_type, end)
    return f"| {family.kind}, {family.size:,} | `{target}` | {there} | {back} |"


def main() -> None:
    print("\n| Input | Format | There | Back |\n|---|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for job in [pool.submit(row, family, target) for family in FAMILIES for target in family.targets]:
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
