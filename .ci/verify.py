"""Convert each file of a corpus to each format of its family with --verify. Usage: verify.py FERRY CORPUS [TYPE...]

A conversion may be refused, as one of waypoints to TCX is. It must then be refused without --verify too.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PLACES: list[str] = "gpx gpx10 gpx11 kml kmz geojson tcx fit csv tsv pq ggz loc geocache".split()
CONTACTS: list[str] = "vcf vcf21 vcf3 vcf4 jcard csv tsv google-csv outlook-csv ldif".split()
FAMILIES: dict[str, list[str]] = {
    **dict.fromkeys(["gpx", "kml", "geojson", "tcx", "fit", "places-csv", "timeline"], PLACES),
    **dict.fromkeys(["vcard", "contacts-csv", "ldif"], CONTACTS),
    "ics": ["ics", "jcal", "csv", "xlsx"],
}
REFUSED: int = 1
TIMEOUT: int = 60


def outcome(ferry: str, file: Path, target: str) -> str:
    """Either "verified", "refused", or what went wrong."""
    command: list[str] = [ferry, "convert", str(file), "--to", target, "--dry-run"]
    run = subprocess.run(
        [*command, "--verify"], capture_output=True, text=True, errors="replace", timeout=TIMEOUT, check=False
    )
    if run.returncode == 0 and "\n  verified " in run.stderr:
        return "verified"
    if run.returncode == REFUSED and subprocess.run(command, capture_output=True, check=False).returncode == REFUSED:
        return "refused"
    return f"FAILED {file.name} to {target}, with status {run.returncode}: {run.stderr}"


def main() -> None:
    ferry, corpus, *only = sys.argv[1:]
    trips: list[tuple[Path, str]] = [
        (file, target)
        for folder, targets in FAMILIES.items()
        for file in sorted((Path(corpus) / folder).rglob("*.*"))
        for target in targets
        if file.is_file() and (not only or target in only)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes: list[str] = list(pool.map(lambda trip: outcome(ferry, *trip), trips))
    failures: list[str] = [text for text in outcomes if text.startswith("FAILED")]
    print(*failures, sep="", end="")
    print(f"verify: {outcomes.count('verified')} passed, {outcomes.count('refused')} refused, {len(failures)} failed")
    # Most conversions are possible, so that a tool which refused them all would not pass.
    sys.exit(bool(failures) or outcomes.count("verified") < len(trips) * 0.75)


if __name__ == "__main__":
    main()
