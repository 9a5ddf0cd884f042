"""Compare `ferry identify --mime` with `gio info` on varied files of this machine. Usage: gio_agrees.py FERRY"""

import os
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

FOLDERS: list[str] = ["/usr/share", "/usr/lib", "/usr/bin", "/usr/include", "/etc"]
FILES_OF_EACH_EXTENSION: int = 2
FILES_WITHOUT_EXTENSION: int = 80
MOST_FILES: int = 500
LEAST_SHARE: float = 0.97


def varied_files() -> list[Path]:
    by_extension: dict[str, list[Path]] = defaultdict(list)
    for folder in FOLDERS:
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                if path.is_file() and not path.is_symlink() and os.access(path, os.R_OK) and path.stat().st_size:
                    by_extension[path.suffix if path.suffix[1:].isalpha() else ""].append(path)
    chance = random.Random(1)
    plain = chance.sample(sorted(by_extension.pop("")), FILES_WITHOUT_EXTENSION)
    named = [
        path
        for _, paths in sorted(by_extension.items())
        for path in chance.sample(sorted(paths), min(len(paths), FILES_OF_EACH_EXTENSION))
    ]
    return plain + chance.sample(named, min(len(named), MOST_FILES - len(plain)))


def last_words(command: list[str], mark: str) -> list[str]:
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [line.split()[-1] for line in output.splitlines() if mark in line]


def main() -> None:
    paths = [str(path) for path in varied_files()]
    ours = last_words([sys.argv[1], "identify", "--mime", *paths], ": ")
    theirs = last_words(["gio", "info", "-a", "standard::content-type", *paths], "standard::content-type:")
    differences = [row for row in zip(paths, ours, theirs, strict=True) if row[1] != row[2]]
    for path, own, other in differences:
        print(f"{path}: {own}, where gio says {other}")
    agreed = len(paths) - len(differences)
    print(f"gio: agrees on {agreed} of {len(paths)} files, of {len(set(theirs))} types")
    sys.exit(agreed < LEAST_SHARE * len(paths))


if __name__ == "__main__":
    main()
