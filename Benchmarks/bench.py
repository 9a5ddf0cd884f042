"""Run ferry in turn with its peers, and print medians of CPU time (user and system) and peak memory.

Usage: bench.py FERRY WORK [--runs N] [--scale] [--only TABLE]

WORK holds the C drivers, and keeps the generated inputs. --scale also runs each route at ten times a size.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import make_inputs
import make_shapes
from counting import instructions

PEERS: Path = Path(__file__).with_name("peers.py")
# The Python that has the peers from PyPI.
PYTHON: Path = PEERS.parents[1] / ".build/venv/bin/python"
MARKS: dict[str, bytes] = {"track": b"<trkpt ", "caches": b"<groundspeak:cache ", "contacts": b"BEGIN:VCARD"}


@dataclass(frozen=True)
class Usage:
    seconds: float
    mebibytes: float


class Bench:
    def __init__(self, ferry: Path, work: Path, runs: int) -> None:
        self.ferry: Path = ferry
        self.work: Path = work
        self.runs: int = runs
        self.output: Path = work / "output"

    def input(self, kind: str, count: int) -> Path:
        path: Path = self.work / f"{kind}-{count}"
        if not path.exists():
            with path.with_suffix(".part").open("w", encoding="utf-8", newline="") as file:
                file.writelines(make_inputs.GENERATORS[kind](count, make_inputs.Dice(make_inputs.SEED)))
            path.with_suffix(".part").rename(path)
        return path

    def waypoint(self) -> Path:
        path: Path = self.work / "one"
        path.write_text(
            '<gpx version="1.1" creator="bench" xmlns="http://www.topografix.com/GPX/1/1">'
            '<wpt lat="1.5" lon="2.5"><name>Oak</name></wpt></gpx>'
        )
        return path

    def run(self, command: list[object], mark: bytes, count: int) -> Usage:
        """Run once, and check that the output has `count` marks."""
        self.output.unlink(missing_ok=True)
        words: list[str] = list(map(str, [self.work / "usage", *command]))
        seconds, kibibytes = subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout.split()[-2:]
        # A peer may add a point of its own, such as a lap's start.
        allowed: tuple[int, ...] = (count,) if command[0] == self.ferry else (count, count + 1)
        if mark and (found := self.output.read_bytes().count(mark)) not in allowed:
            sys.exit(f"{words[1:]} wrote {mark!r} {found} times, not {count}")
        return Usage(float(seconds), int(kibibytes) / 1024)

    def in_turn(self, jobs: list[tuple[list[object], bytes, int]], runs: int) -> list[Usage]:
        rounds: list[list[Usage]] = [[self.run(*job) for job in jobs] for _ in range(runs)]
        return [
            Usage(statistics.median(u.seconds for u in usages), max(u.mebibytes for u in usages))
            for usages in zip(*rounds, strict=True)
        ]

    def convert(self, source: Path, target: str) -> list[object]:
        return [self.ferry, "convert", source, "--to", target, "-q", "-o", self.output]

    def compare(self) -> None:
        print("| Work | Ferry | Peer | Ratio | Ferry's memory | The peer's | Times libxml2 alone |")
        print("|---|---|---|---|---|---|---|")
        for title, source, mark, count in (
            ("GPX track, 500,000 points", self.input("track", 500_000), MARKS["track"], 500_000),
            ("GPX, 10,000 geocaches", self.input("caches", 10_000), MARKS["caches"], 10_000),
            ("vCard, 50,000 contacts", self.input("contacts", 50_000), MARKS["contacts"], 50_000),
            ("One waypoint", self.waypoint(), b"<wpt ", 1),
        ):
            is_gpx: bool = mark != MARKS["contacts"]
            gpsbabel: list[object] = ["gpsbabel", "-i", "gpx", "-f", source, "-o", "gpx", "-F", self.output]
            peer: list[object] = gpsbabel if is_gpx else [self.work / "evcard_roundtrip", source, self.output]
            jobs = [(self.convert(source, "gpx" if is_gpx else "vcf"), mark, count), (peer, mark, count)]
            if is_gpx and count > 1:
                jobs.append(([self.work / "sax_floor", source], b"", 0))
            ours, theirs, *floor = self.in_turn(jobs, self.runs if count > 1 else 51)
            print(
                f"| {title} | {ours.seconds:.3f} s | {'GPSBabel' if is_gpx else 'EVCard'} {theirs.seconds:.3f} s",
                f"| {ours.seconds / theirs.seconds:.2f} | {ours.mebibytes:.0f} MiB | {theirs.mebibytes:.0f} MiB",
                f"| {f'{ours.seconds / floor[0].seconds:.1f}' if floor else ''} |",
                flush=True,
            )

    def made(self, source: Path, target: str) -> Path:
        """An input as Ferry writes it in another format."""
        path: Path = self.work / f"{source.name}.{target}"
        subprocess.run(list(map(str, [self.ferry, "convert", source, "--to", target, "-q", "-o", path])), check=True)
        return path

    def maps(self) -> None:
        print("\n| Format | From GPX | Of GPSBabel's | Memory | To GPX | Of the faster peer's | Memory |")
        print("|---|---|---|---|---|---|---|")
        count: int = 200_000
        track: Path = self.input("track", count)
        for target, name in (
            ("kml",) * 2,
            ("geojson",) * 2,
            ("tcx", "gtrnctr"),
            ("fit", "garmin_fit"),
            ("csv", "unicsv"),
        ):
            file: Path = self.made(track, target)
            gpsbabel: list[object] = ["gpsbabel", "-t"]
            ogr2ogr: list[object] = ["ogr2ogr", "--config", "OGR_GEOJSON_MAX_OBJ_SIZE", "0", "-f", "GPX"]
            jobs: list[tuple[list[object], bytes, int]] = [
                (self.convert(track, target), b"", 0),
                ([*gpsbabel, "-i", "gpx", "-f", track, "-o", name, "-F", self.output], b"", 0),
                (self.convert(file, "gpx"), MARKS["track"], count),
                (["gpsbabel", "-r", "-t", "-i", name, "-f", file, "-o", "gpx", "-F", self.output], b"pt lat=", count),
            ]
            if target in ("kml", "geojson"):
                jobs.append(
                    (
                        [*ogr2ogr, "-nlt", "MULTILINESTRING", "-dsco", "GPX_USE_EXTENSIONS=YES", self.output, file],
                        b"pt lat=",
                        count,
                    )
                )
            there, peer, back, *peers = self.in_turn(jobs, min(self.runs, 7))
            fastest: float = min(usage.seconds for usage in peers)
            print(
                f"| `{target}` | {there.seconds:.2f} s | {there.seconds / peer.seconds:.2f}",
                f"| {there.mebibytes:.0f} MiB",
                f"| {back.seconds:.2f} s | {back.seconds / fastest:.2f} | {back.mebibytes:.0f} MiB |",
                flush=True,
            )

    def logger(self) -> None:
        print("\n| Work | Ferry | GPSBabel | Ratio | Ferry's memory |\n|---|---|---|---|---|")
        count: int = 200_000
        table: Path = self.work / "logger.csv"
        track: Path = self.input("track", count)
        subprocess.run(["gpsbabel", "-t", "-i", "gpx", "-f", track, "-o", "unicsv", "-F", table], check=True)
        peer: list[object] = ["gpsbabel", "-t", "-i", "unicsv", "-f", table, "-o", "gpx", "-F", self.output]
        jobs = [(self.convert(table, "gpx"), MARKS["track"], count), (peer, MARKS["track"], count)]
        ours, theirs = self.in_turn(jobs, min(self.runs, 7))
        print(
            f"| GPSBabel's `unicsv` table to GPX | {ours.seconds:.2f} s | {theirs.seconds:.2f} s",
            f"| {ours.seconds / theirs.seconds:.2f} | {ours.mebibytes:.0f} MiB |",
            flush=True,
        )

    def beside(self, title: str, work: list[object], name: str, peer: list[object], mark: bytes, count: int) -> None:
        ours, theirs = self.in_turn([(work, mark, count), (peer, mark, count)], min(self.runs, 5))
        print(
            f"| {title} | {ours.seconds:.2f} s | {name} {theirs.seconds:.2f} s",
            f"| {ours.seconds / theirs.seconds:.3f} | {ours.mebibytes:.0f} MiB |",
            flush=True,
        )

    def peer(self, job: str, source: Path) -> list[object]:
        return [PYTHON, PEERS, job, source, self.output]

    def fastest(self) -> None:
        print("\n| Work | Ferry | Peer | Ratio | Ferry's memory |\n|---|---|---|---|---|")
        table: Path = self.made(self.input("contacts", 50_000), "csv")
        book: Path = self.made(table, "xlsx")
        ride: Path = self.made(self.input("track", 200_000), "fit")
        for title, source, target, name, job, mark, count in (
            ("50,000 contacts from `xlsx` to `csv`", book, "csv", "python-calamine", "workbook_to_csv", b"", 0),
            ("The same from `csv` to `xlsx`", table, "xlsx", "rustpy-xlsxwriter", "csv_to_workbook", b"", 0),
            ("200,000 points from `fit` to `gpx`", ride, "gpx", "fit2gpx-lightning", "fit_to_gpx", b"<trkpt ", 200_000),
        ):
            self.beside(title, self.convert(source, target), name, self.peer(job, source), mark, count)
        self.calendars()
        self.run(self.peer("csv_to_workbook", table), b"", 0)
        print(f"\nFerry's workbook is {book.stat().st_size / self.output.stat().st_size:.2f} times as large.")

    def calendars(self) -> None:
        many, few = self.work / "meetings-50000.ics", self.work / "meetings-5000.ics"
        many.write_bytes(make_shapes.make("meetings", 50_000))
        few.write_bytes(make_shapes.make("meetings", 5_000))
        mark: bytes = b"BEGIN:VEVENT"
        libical: list[object] = ["sh", "-c", 'exec "$0" "$1" 0 >"$2"', self.work / "libical_reads", many, self.output]
        self.beside("Rewriting 50,000 events", self.convert(many, "ics"), "libical", libical, mark, 50_000)
        expand: list[object] = [*self.convert(few, "ics"), "--edit", "expand=2015-01-01..2025-12-31"]
        peer: list[object] = self.peer("expand", few)
        self.beside("Expanding 5,000 events to 14,500", expand, "recurring-ical-events", peer, mark, 14_500)

    def pair(self, title: str, work: list[object], measure: str, *yardstick: list[object]) -> None:
        """Print a row that sets some work beside the sum of other work of Ferry's."""
        usage, *others = self.in_turn([(command, b"", 0) for command in (work, *yardstick)], 3)
        ratio: float = usage.seconds / sum(other.seconds for other in others)
        print(f"| {title} | {usage.seconds:.2f} s | {ratio:.1f} times {measure} | {usage.mebibytes:.0f} MiB |")

    def features(self) -> None:
        print("\n| Work | CPU | Compared with other work | Memory |\n|---|---|---|---|")
        book: Path = self.input("contacts", 50_000)
        backwards: Path = self.work / "backwards"
        mark: bytes = MARKS["contacts"]
        backwards.write_bytes(b"".join(mark + card for card in reversed(book.read_bytes().split(mark)[1:])))
        readings: list[list[object]] = [self.convert(file, "vcf") for file in (book, backwards)]
        diff: list[object] = [self.ferry, "diff", book, backwards]
        self.pair("`diff` of 50,000 contacts in another order", diff, "rewriting both files", *readings)
        track: Path = self.input("track", 200_000)
        for title, source, target in (
            ("50,000 contacts", book, "vcf4"),
            ("50,000 contacts", book, "csv"),
            ("200,000 points", track, "kml"),
            ("200,000 points", track, "fit"),
        ):
            plain: list[object] = self.convert(source, target)
            self.pair(f"{title} to `{target}` with `--verify`", [*plain, "--verify"], "the same without", plain)
        self.pair("`info` on 200,000 points", [self.ferry, "info", track], "their rewrite", self.convert(track, "gpx"))
        people: Path = self.input("contacts", 100_000)
        for title, workbook, table in (
            ("to", self.convert(people, "xlsx"), self.convert(people, "csv")),
            ("from", self.convert(self.made(people, "xlsx"), "vcf"), self.convert(self.made(people, "csv"), "vcf")),
        ):
            self.pair(f"100,000 contacts {title} a workbook", workbook, "the same with CSV", table)
        rewrite: list[object] = self.convert(self.input("track", 1_000_000), "gpx")
        self.pair(
            "A million points with `--edit simplify=500`", [*rewrite, "--edit", "simplify=500"], "a rewrite", rewrite
        )

    def start(self) -> None:
        self.output.unlink(missing_ok=True)
        count: int = instructions(list(map(str, self.convert(self.waypoint(), "gpx"))))
        if not self.output.exists():
            sys.exit("the waypoint was not converted")
        print(f"\nOne waypoint takes {count / 1e6:.1f} million instructions.")

    def conversions(self) -> None:
        print("\n| Conversion | CPU | Times a rewrite | Memory |\n|---|---|---|---|")
        for kind, count, own, mark, targets in (
            ("contacts", 50_000, "vcf", MARKS["contacts"], ("txt", "jcard", "csv")),
            ("waypoints", 100_000, "gpx", b"<wpt ", ("txt", "vcf")),
        ):
            source: Path = self.input(kind, count)
            titles: list[str] = []
            jobs: list[tuple[list[object], bytes, int]] = [(self.convert(source, own), mark, count)]
            for target in targets:
                titles += [f"{count:,} {kind} to `{target}`", "and back"]
                jobs.append((self.convert(source, target), b"", 0))
                jobs.append((self.convert(self.made(source, target), own), mark, count))
            rewrite, *usages = self.in_turn(jobs, self.runs)
            for title, usage in zip(titles, usages, strict=True):
                ratio: float = usage.seconds / rewrite.seconds
                print(f"| {title} | {usage.seconds:.2f} s | {ratio:.1f} | {usage.mebibytes:.0f} MiB |", flush=True)
        half: Path = self.input("contacts", 25_000)
        for title, inputs, people in (
            ("50,000 contacts", [self.input("contacts", 50_000)], 50_000),
            ("25,000 contacts twice", [half, half], 25_000),
        ):
            (usage,) = self.in_turn([([*self.convert(inputs[0], "vcf"), *inputs[1:], "--unique"], b"", 0)], 3)
            # Among so many invented people, a few are the same by chance.
            if not people * 0.96 < self.output.read_bytes().count(MARKS["contacts"]) <= people:
                sys.exit("--unique did not leave each contact once")
            print(f"| {title}, with `--unique` | {usage.seconds:.2f} s | | {usage.mebibytes:.0f} MiB |")

    def routes(self, scale: bool) -> None:
        print("\n| Route | Records | CPU | Memory |" + " CPU at ten times | Memory then |" * scale)
        print("|---|---|---|---|" + "---|---|" * scale)
        for kind, count, target, mark in (
            ("track", 50_000, "gpx", MARKS["track"]),
            ("caches", 10_000, "gpx", MARKS["caches"]),
            ("contacts", 50_000, "vcf", MARKS["contacts"]),
            ("caches", 1_000, "vcf", b"\nGEO:"),
            ("caches", 1_000, "geocache", MARKS["caches"]),
            ("contacts", 5_000, "vcf4", b"VERSION:4.0"),
        ):
            # Ten short runs stand around each long one, so that a machine whose speed drifts treats both alike.
            sizes: list[int] = [count] * 5 + [count * 10] + [count] * 5 if scale else [count]
            usages = self.in_turn([(self.convert(self.input(kind, n), target), mark, n) for n in sizes], 3)
            large: list[Usage] = [usages.pop(5)] if scale else []
            small = Usage(statistics.mean(u.seconds for u in usages), max(u.mebibytes for u in usages))
            grown: str = "".join(f" {u.seconds / small.seconds:.1f} times | {u.mebibytes:.0f} MiB |" for u in large)
            print(
                f"| {kind} to `{target}` | {count:,} | {small.seconds:.2f} s | {small.mebibytes:.0f} MiB |{grown}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ferry", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--scale", action="store_true")
    parser.add_argument("--only", help="the name of one table")
    options = parser.parse_args()
    bench = Bench(options.ferry.resolve(), options.work.resolve(), options.runs)
    tables: dict[str, Callable[[], None]] = {
        "peers": bench.compare,
        "start": bench.start,
        "maps": bench.maps,
        "logger": bench.logger,
        "fastest": bench.fastest,
        "conversions": bench.conversions,
        "features": bench.features,
        "growth": lambda: bench.routes(options.scale),
    }
    for name in [options.only] if options.only else tables:
        tables[name]()


if __name__ == "__main__":
    main()
