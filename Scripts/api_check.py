"""Fail if a public declaration of a commit is gone or has changed. Usage: api_check.py COMMIT, after `swift build`

`swift package diagnose-api-breaking-changes` also lists `package` declarations, which no program sees, and passes
over the modules that are only re-exported. So this runs the same digester itself.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT: Path = Path(__file__).resolve().parents[1]
WORK: Path = ROOT / ".build/api-check"
# The tool has no API, and the bridge to GTK is empty without its trait.
SKIPPED: set[str] = {"FerryTool", "FerryGTK"}


def run(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout


def public_part(node: dict[str, Any]) -> dict[str, Any]:
    if "children" in node:
        node["children"] = [public_part(child) for child in node["children"] if not child.get("isInternal")]
    return node


def dump(package: Path, modules: list[str], folder: Path) -> None:
    """Write the public API of each module of a package that has been built into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    flags: list[object] = ["-I", package / ".build/debug/Modules"]
    for include in run("pkg-config", "--cflags-only-I", "libxml-2.0").split():
        flags += ["-Xcc", include]
    for library in package.glob("Sources/C*/module.modulemap"):
        flags += ["-I", library.parent]
    for module in modules:
        path: Path = folder / f"{module}.json"
        run("swift-api-digester", "-dump-sdk", "-abort-on-module-fail", "-module", module, "-o", path, *flags)
        api: dict[str, Any] = json.loads(path.read_text())
        path.write_text(json.dumps({"ABIRoot": public_part(api["ABIRoot"])}))


def main() -> None:
    commit: str = run("git", "-C", ROOT, "rev-parse", sys.argv[1]).strip()
    old, new = WORK / commit, WORK / "today"
    source: Path = old / "source"
    if not source.exists():
        old.mkdir(parents=True, exist_ok=True)
        run("git", "-C", ROOT, "archive", "-o", old / "source.tar", commit)
        shutil.unpack_archive(old / "source.tar", source)
    modules: list[str] = sorted({path.name for path in source.glob("[SP]*/Ferry*")} - SKIPPED)
    run("swift", "build", "--package-path", source)
    dump(source, modules, old)
    dump(ROOT, modules, new)
    breaks: list[str] = []
    for module in modules:
        report: Path = new / f"{module}.txt"
        inputs: list[object] = ["-input-paths", old / f"{module}.json", "-input-paths", new / f"{module}.json"]
        run("swift-api-digester", "-diagnose-sdk", *inputs, "-o", report)
        lines: list[str] = report.read_text().splitlines()
        breaks += [f"{module}: {line}" for line in lines if line and not line.startswith("/*")]
    if breaks:
        sys.exit("\n".join(breaks))
    print(f"api: {len(modules)} modules keep their API")


if __name__ == "__main__":
    main()
