"""Print each line of a vCard 2.1 file for which Android's importer would give up. Usage: android_rules.py FILE"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

KNOWN_PARAMETERS = {"TYPE", "VALUE", "ENCODING", "CHARSET", "LANGUAGE"}


def first_lines(text: str) -> Iterator[str]:
    """The first physical line of each property."""
    is_continued = False
    is_quoted_printable = False
    for line in text.split("\r\n"):
        if line and not is_continued and line[0] not in " \t":
            is_quoted_printable = "QUOTED-PRINTABLE" in line.partition(":")[0].upper()
            yield line
        is_continued = is_quoted_printable and line.endswith("=")


def faults(line: str) -> Iterator[str]:
    head, colon, _ = re.sub(r'"[^"]*"', "", line).partition(":")
    if not colon:
        yield "a fold before the colon"
    for parameter in head.split(";")[1:]:
        name, equals, value = parameter.upper().partition("=")
        if equals and name not in KNOWN_PARAMETERS and not name.startswith("X-"):
            yield f"the parameter {name}"
        if name == "LANGUAGE" and not re.fullmatch(r"[A-Z]+-[A-Z]+", value):
            yield "a language that is not of two parts"


def main() -> None:
    for line in first_lines(Path(sys.argv[1]).read_bytes().decode(errors="replace")):
        for fault in faults(line):
            print(f"{fault}: {line[:60]}")


if __name__ == "__main__":
    main()
