"""Hold Ferry's calendars against libical: no errors, the same instants in its zones, and the same seeded random rules.

Usage: libical_agrees.py FERRY LIBICAL_READS
"""

import random
import re
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

SAMPLES: Path = Path(__file__).parents[2] / "Samples"
SEED: int = 5545
RULE_COUNT: int = 600
STARTS: int = 12
WEEKDAYS: list[str] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
ZONES: list[str] = [
    *("Europe/London", "Europe/Moscow", "America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe"),
    *("Asia/Kolkata", "Asia/Jerusalem", "Africa/Cairo", "Pacific/Auckland"),
]
STAMP: str = "%Y%m%dT%H%M%S"


class Tools:
    def __init__(self, ferry: str, libical: str, scratch: Path) -> None:
        self.ferry: str = ferry
        self.libical: str = libical
        self.scratch: Path = scratch

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def convert(self, source: Path, *flags: str) -> Path:
        output: Path = self.scratch / "output.ics"
        subprocess.run([self.ferry, "convert", source, "-q", "-o", output, *flags], check=True)
        return output

    def read(self, file: Path, count: int = 1) -> tuple[int, list[list[str]]]:
        """libical's count of errors, and for each event its title and its starts."""
        run = subprocess.run([self.libical, file, str(count)], check=True, capture_output=True, text=True)
        errors, *events = run.stdout.splitlines()
        return int(errors), [line.split() for line in events]


def faults_in_writing(tools: Tools) -> list[str]:
    cards: Path = tools.write("cards.vcf", "BEGIN:VCARD\nVERSION:4.0\nFN:A; B\nBDAY:--0229\nEND:VCARD\n")
    work: Path = SAMPLES / "work.ics"
    table: Path = tools.scratch / "work.csv"
    subprocess.run([tools.ferry, "convert", work, "-q", "-o", table], check=True)
    jobs: list[tuple[Path, list[str]]] = [
        *((source, []) for source in (cards, work, table, SAMPLES / "ride.gpx")),
        (work, ["--edit", "expand=2025-01-01..2025-12-31"]),
        (work, ["--edit", "keep=name"]),
    ]
    results = ((source, flags, *tools.read(tools.convert(source, *flags))) for source, flags in jobs)
    return [
        f"{source.name} {flags}: {errors} errors" for source, flags, errors, events in results if errors or not events
    ]


def faults_in_zones(tools: Tools) -> list[str]:
    faults: list[str] = []
    noons: list[datetime] = [datetime(1996, 1, 1, 12) + timedelta(days) for days in range(0, 28 * 365, 5)]
    table: Path = tools.write("noons.csv", "Event,Start\n" + "".join(f"noon,{noon}\n" for noon in noons))
    for name in ZONES:
        errors, events = tools.read(tools.convert(table, "--option", f"zone={name}"))
        right: list[str] = [noon.replace(tzinfo=ZoneInfo(name)).astimezone(UTC).strftime(STAMP) for noon in noons]
        wrong: list[str] = [want for want, (_, found) in zip(right, events, strict=True) if want != found]
        faults += [f"{name}: {errors} errors, and other instants than {wrong[:3]}"] * bool(errors or wrong)
    return faults


def random_rule(dice: random.Random) -> str:
    def some(name: str, values: list[object], most: int = 3) -> str:
        return f"{name}={','.join(map(str, dice.sample(values, dice.randint(1, most))))}"

    def ordered(name: str, end: int) -> str:
        return f"{name}={','.join(map(str, sorted(dice.sample(range(end), dice.randint(1, 3)))))}"

    months: str = f"BYMONTH={','.join(map(str, sorted(dice.sample(range(1, 13), 3))))}"
    days: str = some("BYDAY", [*WEEKDAYS], 4)
    counted: str = some("BYDAY", [f"{number}{day}" for number in (1, 2, 4, -1, -2) for day in WEEKDAYS])
    dates: str = some("BYMONTHDAY", [*range(1, 32), -1, -2, -15])
    shapes: dict[str, list[list[str]]] = {
        "YEARLY": [
            [],
            [months],
            [months, counted],
            [counted],
            [months, dates],
            [some("BYYEARDAY", [1, 60, 366, -1, -100])],
        ],
        "MONTHLY": [[], [dates], [counted], [days], [days, dates], [days, some("BYSETPOS", [1, 2, 3, -1, -2])]],
        "WEEKLY": [[], [days], [days, months]],
        "DAILY": [[], [days], [months], [ordered("BYHOUR", 24), ordered("BYMINUTE", 60)]],
        "HOURLY": [[], [days], [ordered("BYMINUTE", 60)]],
        "MINUTELY": [[], [ordered("BYSECOND", 60)]],
    }
    frequency: str = dice.choice([*shapes, "YEARLY", "MONTHLY", "WEEKLY"])
    steps: list[str] = [f"FREQ={frequency}", f"INTERVAL={dice.randint(1, 3)}", f"WKST={dice.choice(['MO', 'SU'])}"]
    return ";".join([*steps, *dice.choice(shapes[frequency])])


def calendar(series: list[tuple[str, str]]) -> str:
    events = (
        f"BEGIN:VEVENT\nUID:{number}\nSUMMARY:{number}\nDTSTART:{start}\nRRULE:{rule};COUNT={STARTS}\nEND:VEVENT\n"
        for number, (start, rule) in enumerate(series)
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(events)}END:VCALENDAR\n"


def faults_in_rules(tools: Tools) -> list[str]:
    dice = random.Random(SEED)
    series: list[tuple[str, str]] = [
        ((datetime(2000, 1, 1) + timedelta(minutes=dice.randrange(10**7))).strftime(STAMP), random_rule(dice))
        for _ in range(RULE_COUNT)
    ]
    # What a start means that does not fit its rule is undefined, so each series starts on its first time.
    _, firsts = tools.read(tools.write("rules.ics", calendar(series)))
    series = [(first[1], rule) for first, (_, rule) in zip(firsts, series, strict=True) if len(first) > 1]
    rules: Path = tools.write("rules.ics", calendar(series))
    ours: list[list[str]] = [[] for _ in series]
    expanded: str = tools.convert(rules, "--edit", "expand=2000-01-01..2500-01-01").read_text()
    for number, start in re.findall(r"SUMMARY:(\d+)\nDTSTART:(\w+)", expanded):
        ours[int(number)].append(start)
    print(f"libical: {len(series)} random rules")
    return [
        f"{rule} from {start}: Ferry has {own}, and libical {theirs}"
        for (start, rule), own, (_, *theirs) in zip(series, ours, tools.read(rules, STARTS)[1], strict=True)
        if own != theirs
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(sys.argv[1], sys.argv[2], Path(scratch))
        faults: list[str] = faults_in_writing(tools) + faults_in_zones(tools) + faults_in_rules(tools)
    print(*faults, f"libical: {len(faults)} disagreements", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
