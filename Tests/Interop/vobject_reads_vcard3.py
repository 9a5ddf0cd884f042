"""Check that vobject reads the vCard 3.0 that ferry makes of each file.

A folder that is called books is also merged into one address book.

Usage: vobject_reads_vcard3.py FERRY FOLDER...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import vobject

# vobject refuses values that these files bring themselves, and that a rewrite must keep.
EXEMPT: set[str] = {"John_Doe_LOTUS_NOTES.vcf", "John_Doe_ANDROID.vcf"}


def problem(ferry: str, source: Path, report: Path) -> str | None:
    command: list[str] = [ferry, "convert", str(source), "--to", "vcf3", "-q", "--report", str(report)]
    command += ["--unique"] if source.is_dir() else []
    text: str = subprocess.run(command, check=True, capture_output=True).stdout.decode()
    try:
        cards = list(vobject.readComponents(text))
    except Exception as error:
        return repr(error)
    if len(cards) < json.loads(report.read_text())["written"]:
        return f"only {len(cards)} cards were read"
    if not all("n" in card.contents and "fn" in card.contents for card in cards):
        return "a card lacks N or FN"
    return None


def main() -> int:
    ferry, *folders = sys.argv[1:]
    files: list[Path] = sorted(f for folder in folders for f in Path(folder).rglob("*.vcf") if f.name not in EXEMPT)
    files += [books for folder in folders for books in Path(folder).glob("books")]
    failed: int = 0
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            if message := problem(ferry, file, Path(scratch) / "report.json"):
                print(f"{file}: {message}")
                failed += 1
    print(f"vobject: {len(files) - failed} passed, {failed} failed")
    return 1 if failed or not files else 0


if __name__ == "__main__":
    sys.exit(main())
