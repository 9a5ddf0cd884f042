"""Do one job with a peer from PyPI. Usage: peers.py JOB INPUT OUTPUT"""

import csv
import sys
from collections.abc import Callable
from pathlib import Path

# Each job imports its own peer, so that none pays for another's start-up.


def workbook_to_csv(source: str, output: str) -> None:
    from python_calamine import CalamineWorkbook

    with open(output, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(CalamineWorkbook.from_path(source).get_sheet_by_index(0).iter_rows())


def csv_to_workbook(source: str, output: str) -> None:
    from rustpy_xlsxwriter import write_worksheet

    with open(source, encoding="utf-8-sig", newline="") as file:
        write_worksheet(list(csv.DictReader(file)), output)


def fit_to_gpx(source: str, output: str) -> None:
    import fit2gpx_lightning

    fit2gpx_lightning.fit_to_gpx(source, output)


def expand(source: str, output: str) -> None:
    import icalendar
    import recurring_ical_events

    events = recurring_ical_events.of(icalendar.Calendar.from_ical(Path(source).read_bytes())).between(2015, 2026)
    Path(output).write_bytes(b"".join(event.to_ical() for event in events))


JOBS: list[Callable[[str, str], None]] = [workbook_to_csv, csv_to_workbook, fit_to_gpx, expand]

if __name__ == "__main__":
    {job.__name__: job for job in JOBS}[sys.argv[1]](*sys.argv[2:])
