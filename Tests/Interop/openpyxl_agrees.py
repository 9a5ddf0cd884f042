#!/usr/bin/env python3
"""openpyxl reads the workbooks that Ferry writes, and Ferry those that openpyxl writes.

Usage: openpyxl_agrees.py FERRY
"""

import datetime
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl

SAMPLES = Path(__file__).resolve().parents[2] / "Samples"
CARD = """BEGIN:VCARD
VERSION:3.0
FN:Ann Abbot
N:Abbot;Ann;;;
TEL:5550100
TEL:+44 20 7946 0001
ADR:;;1 Quay;Eastby;;01067;
BDAY:1980-04-03
NOTE:=1+1 & <b>
END:VCARD
"""


def convert(source: Path, target: Path) -> None:
    subprocess.run([sys.argv[1], "convert", str(source), "-qo", str(target)], check=True)


def first_record(path: Path) -> dict[str, object]:
    heading, row, *_ = openpyxl.load_workbook(path).active.iter_rows(values_only=True)
    return dict(zip(heading, row, strict=True))


def checks(folder: Path) -> list[tuple[str, object, object]]:
    (folder / "ann.vcf").write_text(CARD)
    convert(folder / "ann.vcf", folder / "ann.xlsx")
    convert(SAMPLES / "walk.gpx", folder / "walk.xlsx")
    ann = first_record(folder / "ann.xlsx")
    sheet = openpyxl.load_workbook(folder / "ann.xlsx").active
    too_narrow = [
        cell.value for cell in sheet[1] if sheet.column_dimensions[cell.column_letter].width < len(cell.value)
    ]

    theirs = openpyxl.Workbook()
    theirs.active.append(["Name", "Birthday", "Postcode", "Mobile"])
    theirs.active.append(["Ivo Brandt", datetime.date(1975, 12, 31), 6083, "0171 5550100"])
    theirs.active["C2"].number_format = "00000"
    theirs.save(folder / "theirs.xlsx")
    convert(folder / "theirs.xlsx", folder / "ivo.vcf")
    ivo = (folder / "ivo.vcf").read_text()
    return [
        ("a phone of digits", ann["Phone 1"], "5550100"),
        ("a phone with a plus", ann["Phone 2"], "+44 20 7946 0001"),
        ("a postcode", ann["Address 1 postal code"], "01067"),
        ("a birthday", ann["Birthday"], datetime.datetime(1980, 4, 3)),
        ("a note", ann["Notes"], "=1+1 & <b>"),
        ("formulas", [cell.value for cell in sheet[2] if cell.data_type == "f"], []),
        ("the frozen header", sheet.freeze_panes, "A2"),
        ("the bold header", sheet["A1"].font.b, True),
        ("columns that are too narrow", too_narrow, []),
        ("a latitude", type(first_record(folder / "walk.xlsx")["latitude"]), float),
        ("their birthday", "BDAY:1975-12-31" in ivo, True),
        ("their postcode", ";06083;" in ivo, True),
    ]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        results = checks(Path(folder))
    failures = [f"{name}: expected {wanted!r}, got {found!r}" for name, found, wanted in results if found != wanted]
    print("\n".join([*failures, f"openpyxl: {len(results) - len(failures)} passed, {len(failures)} failed"]))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
