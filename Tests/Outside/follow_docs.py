"""Follow the plugin guide word for word in an empty folder, and compile the Swift of every other page.

The scratch package gets Ferry from a clone, by its path and then by its git URL, so this sees what is committed.

Usage: follow_docs.py [FOLDER]

FOLDER holds the README.md and docs/ of a release, to follow instead of today's.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]
PAGES: Path = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT
GUIDE: Path = PAGES / "docs/writing-a-plugin.md"
# The clone and its build are kept, so that today's pages and a release's share one compilation of Ferry.
CLONE: Path = ROOT / ".build/follow-docs/ferry"
BUILD: Path = ROOT / ".build/follow-docs/build"


def blocks(page: Path) -> list[tuple[str, str]]:
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)


def run(command: str, folder: Path) -> str:
    result = subprocess.run(
        ["bash", "-ec", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"{command}\n{result.stdout}")
    return result.stdout


def save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def follow_guide(folder: Path) -> None:
    output: str = ""
    for language, text in blocks(GUIDE):
        if name := re.search(r"^// File: (\S+)", text, re.M):
            save(folder / name[1], text.replace("/path/to/ferry", str(CLONE)))
        elif name := re.search(r"^// Add to: (\S+)", text, re.M):
            save(folder / name[1], (folder / name[1]).read_text() + text)
        elif language == "sh":
            output = run(text, folder)
        elif not output.endswith(text):
            sys.exit(f"The guide shows\n{text}\nbut the commands printed\n{output}")


def add_program(folder: Path, name: str, source: str) -> None:
    """Add an executable that depends on the Ferry products that it imports."""
    save(folder / f"Sources/{name}/main.swift", source)
    imports: list[str] = sorted(set(re.findall(r"^import (Ferry\w*)", source, re.M)))
    products: str = ", ".join(f'.product(name: "{product}", package: "ferry")' for product in imports)
    with (folder / "Package.swift").open("a") as manifest:
        manifest.write(f'package.targets.append(.executableTarget(name: "{name}", dependencies: [{products}]))\n')


def update_clone() -> None:
    CLONE.mkdir(parents=True, exist_ok=True)
    run(f"git init -q && git fetch -q --update-shallow '{ROOT}' HEAD && git checkout -q -B main FETCH_HEAD", CLONE)


def check_pages(folder: Path) -> None:
    for page in [PAGES / "README.md", *sorted((PAGES / "docs").glob("*.md"))]:
        source: str = "\n".join(text for language, text in blocks(page) if language == "swift")
        if source and page != GUIDE:
            add_program(folder, "page-" + page.stem.lower(), source)
    run("swift build", folder)
    assert "Old Oak" in run(f"'{BUILD}/debug/page-readme'", ROOT)


def check_core(folder: Path, programs: Path) -> None:
    source: str = 'import Ferry\nprint(try await Resolver().data(from: ItemProvider("é"), as: .text).value)'
    add_program(folder, "core", source)
    run("swift build --product core", folder)
    assert run(f"'{programs}/core'", folder) == "2 bytes\n"
    libraries: str = run(f"readelf -d '{programs}/core'", folder)
    assert not re.search(r"libxml2|libz\.", libraries), "the core links a C library"


def main() -> None:
    update_clone()
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = Path(scratch) / "trees"
        os.environ["SWIFTPM_BUILD_DIR"] = str(BUILD)
        follow_guide(folder)
        check_pages(folder)
        if PAGES == ROOT:
            del os.environ["SWIFTPM_BUILD_DIR"]
            with (folder / "Package.swift").open("a") as manifest:
                manifest.write(f'package.dependencies = [.package(url: "{CLONE.as_uri()}", branch: "main")]\n')
            check_core(folder, folder / ".build/debug")
        else:
            check_core(folder, BUILD / "debug")
    print("docs: 4 passed, 0 failed")


if __name__ == "__main__":
    main()
