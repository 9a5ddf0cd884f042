"""Send one GPX file to each format and back, with Ferry and with GPSBabel, and print which of its facts are missing.

Usage: fidelity.py FERRY

The facts are looked for with Python's XML parser. A star marks a trip on which the program said nothing.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

POINT: str = """<trkpt lat="47.{0}" lon="8.5"><ele>41{0}</ele><time>2024-05-01T10:0{0}:00Z</time><extensions>
<power>25{0}</power><gpxtpx:TrackPointExtension><gpxtpx:atemp>1{0}</gpxtpx:atemp>
<gpxtpx:hr>12{0}</gpxtpx:hr><gpxtpx:cad>8{0}</gpxtpx:cad>
</gpxtpx:TrackPointExtension></extensions></trkpt>"""
SOURCE: str = f"""<gpx version="1.1" creator="bench" xmlns="http://www.topografix.com/GPX/1/1"
xmlns:gpxtpx="http://www.garmin.com/xmlschemas/TrackPointExtension/v1">
<trk><name>Morning ride</name><trkseg>{POINT.format(1)}{POINT.format(2)}</trkseg></trk></gpx>"""
# Each fact, with the words that its element's name may have, and the value to find there.
FACTS: dict[str, tuple[str, str]] = {
    "name": ("name", "Morning ride"),
    "times": ("time", "2024-05-01T10:01:00Z"),
    "elevations": ("ele", "411"),
    "heart rate": ("hr", "121"),
    "cadence": ("cad", "81"),
    "power": ("power", "251"),
    "temperature": ("temp", "11"),
}
FORMATS: dict[str, str] = {"kml": "kml", "geojson": "geojson", "tcx": "gtrnctr", "fit": "garmin_fit", "csv": "unicsv"}


def missing(commands: list[list[str]], folder: Path) -> str:
    said: bytes = b"".join(subprocess.run(c, cwd=folder, check=True, capture_output=True).stderr for c in commands)
    found: list[tuple[str, str]] = []
    for element in ElementTree.parse(folder / "back.gpx").iter():
        text: str = (element.text or "").strip()
        found.append((element.tag.split("}")[-1].lower(), text.rstrip("0").rstrip(".") if "." in text else text))
    lost = [name for name, (word, value) in FACTS.items() if not any(word in t and value == v for t, v in found)]
    return ", ".join(lost) + ("" if said else " \\*") if lost else "nothing"


def main() -> None:
    ferry: str = str(Path(sys.argv[1]).resolve())
    print("| By way of | Ferry loses | GPSBabel loses |\n|---|---|---|")
    for ours, theirs in FORMATS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "ride.gpx").write_text(SOURCE)
            ferry_trip: list[list[str]] = [
                [ferry, "convert", "ride.gpx", "-o", f"ride.{ours}"],
                [ferry, "convert", f"ride.{ours}", "-o", "back.gpx"],
            ]
            peer_trip: list[list[str]] = [
                ["gpsbabel", "-t", "-i", "gpx", "-f", "ride.gpx", "-o", theirs, "-F", "between"],
                ["gpsbabel", "-t", "-i", theirs, "-f", "between", "-o", "gpx,garminextensions", "-F", "back.gpx"],
            ]
            print(f"| `{ours}` | {missing(ferry_trip, folder)} | {missing(peer_trip, folder)} |")


if __name__ == "__main__":
    main()
