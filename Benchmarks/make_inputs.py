#!/usr/bin/env python3
"""Generate deterministic benchmark inputs. All content is invented.

Usage: make_inputs.py KIND COUNT OUT

  track     GPX 1.1, one track of COUNT points with Garmin heart rate and cadence
  waypoints GPX 1.1, COUNT named waypoints
  caches    GPX 1.0 Pocket Query of COUNT geocaches (Groundspeak 1/0/1), 5 logs each
  contacts  vCard 3.0, COUNT cards; every 50th card carries a 6 KB photo

The same arguments always give the same bytes. Only Random.random() is used,
because it is the one method whose sequence Python promises to keep stable.
"""

from __future__ import annotations

import argparse
import base64
import random
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import TypeVar
from xml.sax.saxutils import escape

T = TypeVar("T")

SEED = 20_040_809
START = datetime(2024, 5, 1, 6, 0, tzinfo=timezone.utc)
LOGS_PER_CACHE = 5
PHOTO_EVERY = 50
PHOTO_BYTES = 6 * 1024
MAX_LINE_OCTETS = 75

WORDS = (
    "old oak bridge river path stone wall north south view hill quiet small box pen "
    "bring your own near behind under found quick thanks for the hide lovely walk "
    "after rain muddy trail parking gate meadow tower spring with and at a to in "
    "café Brücke forêt niño smörgås 公園 тропа 🌲"
).split()
GIVEN_NAMES = "Ada Björn Chloé Dmitri Elif Femi Grace Hana Iñigo Jonas 美咲 Олег".split()
FAMILY_NAMES = "Alder Brückner Corvin Dvořák Elmhurst Fjell Garrow Holm 森川 O'Vale".split()
CITIES = ("Eastmere", "Königsfurt", "Port Alder", "São Brisa", "Westhollow")
CACHE_TYPES = ("Traditional Cache", "Multi-cache", "Unknown Cache", "Earthcache")
CONTAINERS = ("Micro", "Small", "Regular", "Large", "Other")
RATINGS = ("1", "1.5", "2", "2.5", "3", "3.5", "4", "4.5", "5")
LOG_TYPES = ("Found it", "Found it", "Found it", "Didn't find it", "Write note")
ATTRIBUTES = (
    (1, "Dogs"),
    (6, "Recommended for kids"),
    (8, "Scenic view"),
    (13, "Available at all times"),
    (24, "Wheelchair accessible"),
    (25, "Parking available"),
)


class Dice:
    """A seeded source of invented values."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def real(self, low: float, high: float) -> float:
        return low + (high - low) * self._random()

    def integer(self, low: int, high: int) -> int:
        """Return an integer from low to high, both included."""
        return low + int((high - low + 1) * self._random())

    def pick(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def words(self, low: int, high: int) -> str:
        return " ".join(self.pick(WORDS) for _ in range(self.integer(low, high)))

    def blob(self, size: int) -> bytes:
        return bytes(self.integer(0, 255) for _ in range(size))


def timestamp(seconds: int) -> str:
    """Format the moment `seconds` after START as an xsd:dateTime."""
    return (START + timedelta(seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def track(count: int, dice: Dice) -> Iterator[str]:
    yield f"""\
<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="make_inputs.py" xmlns="http://www.topografix.com/GPX/1/1" \
xmlns:gpxtpx="http://www.garmin.com/xmlschemas/TrackPointExtension/v1">
  <metadata>
    <time>{timestamp(0)}</time>
  </metadata>
  <trk>
    <name>Invented ride</name>
    <trkseg>
"""
    latitude, longitude, elevation = 47.25, 8.5, 600.0
    for index in range(count):
        latitude += dice.real(-6e-5, 6e-5)
        longitude += dice.real(-6e-5, 6e-5)
        elevation += dice.real(-0.4, 0.4)
        yield f"""\
      <trkpt lat="{latitude:.7f}" lon="{longitude:.7f}">
        <ele>{elevation:.1f}</ele>
        <time>{timestamp(index)}</time>
        <extensions>
          <gpxtpx:TrackPointExtension>
            <gpxtpx:hr>{dice.integer(90, 180)}</gpxtpx:hr>
            <gpxtpx:cad>{dice.integer(60, 105)}</gpxtpx:cad>
          </gpxtpx:TrackPointExtension>
        </extensions>
      </trkpt>
"""
    yield "    </trkseg>\n  </trk>\n</gpx>\n"


def waypoints(count: int, dice: Dice) -> Iterator[str]:
    yield '<gpx version="1.1" creator="make_inputs.py" xmlns="http://www.topografix.com/GPX/1/1">\n'
    for number in range(count):
        position = f'lat="{dice.real(45, 55):.6f}" lon="{dice.real(-5, 15):.6f}"'
        yield f"  <wpt {position}><name>Place {number}</name></wpt>\n"
    yield "</gpx>\n"


def cache_log(log_id: int, dice: Dice) -> str:
    finder = dice.integer(1, 99_999)
    return f"""\
        <groundspeak:log id="{log_id}">
          <groundspeak:date>{timestamp(dice.integer(0, 30_000_000))}</groundspeak:date>
          <groundspeak:type>{dice.pick(LOG_TYPES)}</groundspeak:type>
          <groundspeak:finder id="{finder}">{dice.pick(GIVEN_NAMES)}{finder}</groundspeak:finder>
          <groundspeak:text encoded="False">{dice.words(8, 70)}</groundspeak:text>
        </groundspeak:log>
"""


def cache(number: int, dice: Dice) -> str:
    code = f"GC{number + 0x10000:X}"
    name = escape(f"{dice.words(1, 2)} & {dice.words(1, 2)}")
    owner = dice.pick(GIVEN_NAMES)
    kind = dice.pick(CACHE_TYPES)
    difficulty, terrain = dice.pick(RATINGS), dice.pick(RATINGS)
    html = "\n".join(
        f'<p class="story">{dice.words(20, 60)} <b>{dice.words(1, 3)}</b>&nbsp;</p>' for _ in range(dice.integer(2, 6))
    )
    attributes = "".join(
        f'        <groundspeak:attribute id="{key}" inc="{dice.integer(0, 1)}">{label}</groundspeak:attribute>\n'
        for key, label in ATTRIBUTES[: dice.integer(2, len(ATTRIBUTES))]
    )
    logs = "".join(cache_log(number * LOGS_PER_CACHE + n, dice) for n in range(LOGS_PER_CACHE))
    return f"""\
  <wpt lat="{dice.real(45, 55):.6f}" lon="{dice.real(-5, 15):.6f}">
    <time>{timestamp(-dice.integer(0, 300_000_000))}</time>
    <name>{code}</name>
    <desc>{name} by {owner}, {kind} ({difficulty}/{terrain})</desc>
    <url>https://example.org/cache?wp={code}&amp;log=y</url>
    <urlname>{name}</urlname>
    <sym>Geocache</sym>
    <type>Geocache|{kind}</type>
    <groundspeak:cache id="{number}" available="True" archived="False" \
xmlns:groundspeak="http://www.groundspeak.com/cache/1/0/1">
      <groundspeak:name>{name}</groundspeak:name>
      <groundspeak:placed_by>{owner}</groundspeak:placed_by>
      <groundspeak:owner id="{dice.integer(1, 99_999)}">{owner}</groundspeak:owner>
      <groundspeak:type>{kind}</groundspeak:type>
      <groundspeak:container>{dice.pick(CONTAINERS)}</groundspeak:container>
      <groundspeak:attributes>
{attributes}      </groundspeak:attributes>
      <groundspeak:difficulty>{difficulty}</groundspeak:difficulty>
      <groundspeak:terrain>{terrain}</groundspeak:terrain>
      <groundspeak:country>Examplia</groundspeak:country>
      <groundspeak:state>{dice.pick(CITIES)}</groundspeak:state>
      <groundspeak:short_description html="False">{dice.words(5, 20)}\
</groundspeak:short_description>
      <groundspeak:long_description html="True">{escape(html)}</groundspeak:long_description>
      <groundspeak:encoded_hints>{dice.words(2, 6)}</groundspeak:encoded_hints>
      <groundspeak:logs>
{logs}      </groundspeak:logs>
      <groundspeak:travelbugs />
    </groundspeak:cache>
  </wpt>
"""


def caches(count: int, dice: Dice) -> Iterator[str]:
    yield f"""\
<?xml version="1.0" encoding="utf-8"?>
<gpx version="1.0" creator="make_inputs.py" xmlns="http://www.topografix.com/GPX/1/0">
  <name>Invented Pocket Query</name>
  <desc>Invented geocaches</desc>
  <time>{timestamp(0)}</time>
  <keywords>cache, geocache</keywords>
  <bounds minlat="45" minlon="-5" maxlat="55" maxlon="15" />
"""
    for number in range(1, count + 1):
        yield cache(number, dice)
    yield "</gpx>\n"


def fold(line: str) -> str:
    """Fold a content line at 75 octets without splitting a UTF-8 sequence."""
    rest, room = line.encode(), MAX_LINE_OCTETS
    pieces: list[bytes] = []
    while len(rest) > room:
        cut = room
        while rest[cut] & 0xC0 == 0x80:
            cut -= 1
        pieces.append(rest[:cut])
        rest, room = rest[cut:], MAX_LINE_OCTETS - 1
    return b"\r\n ".join([*pieces, rest]).decode() + "\r\n"


def card(number: int, dice: Dice) -> Iterator[str]:
    given, family = dice.pick(GIVEN_NAMES), dice.pick(FAMILY_NAMES)
    street = f"{dice.integer(1, 200)} {dice.words(1, 2)} Road"
    postcode = dice.integer(10_000, 99_999)
    yield "BEGIN:VCARD"
    yield "VERSION:3.0"
    yield f"N:{family};{given};;;"
    yield f"FN:{given} {family}"
    yield f"ORG:{dice.pick(FAMILY_NAMES)}\\, Ltd.;{dice.words(1, 2)}"
    yield f"EMAIL;TYPE=INTERNET,WORK;TYPE=pref:person{number}@example.com"
    yield f"TEL;TYPE=CELL,VOICE:+1 {dice.integer(200, 999)} 555 01{dice.integer(0, 99):02}"
    yield f"item1.ADR;TYPE=HOME:;;{street};{dice.pick(CITIES)};;{postcode};Examplia"
    yield f"item2.URL:https://example.org/people/{number}"
    yield "item2.X-ABLabel:_$!<HomePage>!$_"
    yield f"BDAY:{dice.integer(1940, 2010)}-{dice.integer(1, 12):02}-{dice.integer(1, 28):02}"
    yield f"NOTE:{dice.words(5, 25)}\\, {dice.words(3, 10)}\\n{dice.words(3, 10)}"
    yield f"UID:00000000-0000-4000-8000-{number:012x}"
    if number % PHOTO_EVERY == 0:
        photo = base64.b64encode(dice.blob(PHOTO_BYTES)).decode()
        yield f"PHOTO;ENCODING=b;TYPE=JPEG:{photo}"
    yield "END:VCARD"


def contacts(count: int, dice: Dice) -> Iterator[str]:
    for number in range(1, count + 1):
        yield "".join(map(fold, card(number, dice)))


GENERATORS: dict[str, Callable[[int, Dice], Iterator[str]]] = {
    "track": track,
    "waypoints": waypoints,
    "caches": caches,
    "contacts": contacts,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=GENERATORS)
    parser.add_argument("count", type=int)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    if arguments.count < 0:
        parser.error("count must not be negative")
    with arguments.out.open("w", encoding="utf-8", newline="") as out:
        out.writelines(GENERATORS[arguments.kind](arguments.count, Dice(SEED)))


if __name__ == "__main__":
    main()
