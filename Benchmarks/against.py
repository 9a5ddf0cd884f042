"""Print the instructions of each route, there and back, as a multiple of those that another build takes.

The last column sets the way there with --verify beside the same without.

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
    routes: list[str]


FAMILIES: list[Family] = [
    Family("track", 20_000, "gpx", ["gpx", "kml", "geojson", "tcx", "fit", "csv", "svg"]),
    Family("caches", 400, "gpx", ["gpx", "vcf", "geocache", "kml", "csv", "ggz", "gpx --unique"]),
    Family("contacts", 2_500, "vcf", ["vcf", "vcf4", "txt", "jcard", "csv", "google-csv", "ldif", "vcf --unique"]),
    Family("waypoints", 4_000, "gpx", ["gpx", "txt", "vcf", "kml", "geojson", "csv", "fit"]),
]
ONLY_WRITTEN: str = "svg"


def cost(ferry: str, source: Path, route: str, output: Path, *flags: str) -> int:
    output.unlink(missing_ok=True)
    count: int = instructions([ferry, "convert", str(source), "--to", *route.split(), "-q", "-o", str(output), *flags])
    if not output.exists():
        sys.exit(f"{ferry} did not convert {source.name} to {route}")
    return count


def row(family: Family, route: str) -> str:
    ferry, earlier = sys.argv[1:]
    target: str = route.split()[0]
    with tempfile.TemporaryDirectory() as scratch:
        source, middle, end = (Path(scratch) / name for name in (family.kind, f"middle.{target}", "end"))
        with source.open("w", encoding="utf-8", newline="") as file:
            file.writelines(GENERATORS[family.kind](family.size, Dice(SEED)))
        plain: int = cost(ferry, source, route, end)
        # Both builds read back what the earlier one has written here.
        there: str = f"{plain / cost(earlier, source, route, middle):.2f}"
        back: str = ""
        if target not in (family.own_type, ONLY_WRITTEN):
            now, before = (cost(build, middle, family.own_type, end) for build in (ferry, earlier))
            back = f"{now / before:.2f}"
        verified: str = ""
        if target != ONLY_WRITTEN:
            verified = f"{cost(ferry, source, route, end, '--verify') / plain:.1f}"
    return f"| {family.kind}, {family.size:,} | `{route}` | {there} | {back} | {verified} |"


def main() -> None:
    print("\n| Input | Format | There | Back | With `--verify` |\n|---|---|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for job in [pool.submit(row, family, route) for family in FAMILIES for route in family.routes]:
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
