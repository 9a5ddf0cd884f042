"""Check that plistlib, zipfile, gzip and GPSBabel read the geocaches that ferry writes.

Usage: peers_read_geocaches.py FERRY
"""

import gzip
import io
import plistlib
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

FERRY: str = sys.argv[1]
SOURCE: Path = Path(__file__).parent.parent / "Fixtures/stored/version-1.geocache"


def convert(kind: str) -> bytes:
    return subprocess.run([FERRY, "convert", str(SOURCE), "--to", kind, "-q"], check=True, capture_output=True).stdout


def gpsbabel(kind: str, data: bytes) -> str:
    command: list[str] = ["gpsbabel", "-i", kind, "-f", "-", "-o", "unicsv", "-F", "-"]
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout.decode()


def check_keyed_archive() -> None:
    archive = plistlib.loads(convert("geocache"))
    objects = archive["$objects"]
    first = objects[objects[archive["$top"]["root"].data]["NS.objects"][0].data]
    cache = {objects[k.data]: objects[v.data] for k, v in zip(first["NS.keys"], first["NS.objects"], strict=True)}
    assert (archive["$archiver"], archive["$version"], objects[0]) == ("NSKeyedArchiver", 100000, "$null")
    assert (cache["name"], cache["latitude"], cache["longitude"]) == ("Heron Steps", 47.60205, -122.324267)
    assert cache["image"].startswith(b"\x89PNG")


def check_pocket_query() -> None:
    with zipfile.ZipFile(io.BytesIO(convert("pq"))) as query:
        assert query.testzip() is None
        assert query.namelist() == ["query.gpx", "query-wpts.gpx"]
        assert "PK2T9RW" in gpsbabel("gpx", query.read("query-wpts.gpx"))


def check_ggz() -> None:
    with zipfile.ZipFile(io.BytesIO(convert("ggz"))) as archive:
        index = ElementTree.fromstring(archive.read("index/com/garmin/geocaches/v0/index.xml"))
        entry = archive.getinfo(f"data/{index.findtext('{*}file/{*}name')}")
        start, length = (int(index.findtext(f".//{{*}}{name}", "")) for name in ("file_pos", "file_len"))
        assert index.findtext("{*}file/{*}crc") == f"{entry.CRC:08X}"
        assert ElementTree.fromstring(archive.read(entry)[start : start + length]).findtext("name") == "GC2T9RW"


def check_gpx() -> None:
    table: str = gpsbabel("gpx", gzip.decompress(convert("gpx.gz")))
    assert all(fact in table for fact in ("47.602050,-122.324267", "GC2T9RW", "Unknown Cache", "under the stone"))


def check_loc() -> None:
    table: str = gpsbabel("geo", convert("loc"))
    assert all(fact in table for fact in ("47.602050,-122.324267", "GC2T9RW", "Heron Steps by Odile Varn", "2.5"))


if __name__ == "__main__":
    checks = (check_keyed_archive, check_pocket_query, check_ggz, check_gpx, check_loc)
    for check in checks:
        check()
    print(f"geocaches: {len(checks)} passed, 0 failed")
