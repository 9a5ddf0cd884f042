"""Fail if a public declaration of a release is gone or has changed. Usage: api_check.py COMMIT..., after `swift build`

`swift package diagnose-api-breaking-changes` also lists `package` declarations, which no program sees, and passes
over the modules that are only re-exported. So this runs the same digester itself.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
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


def search_flags(package: Path, built: Path) -> list[object]:
    flags: list[object] = ["-I", built]
    for include in run("pkg-config", "--cflags-only-I", "libxml-2.0").split():
        flags += ["-Xcc", include]
    for library in package.glob("Sources/**/module.modulemap"):
        flags += ["-I", library.parent]
    return flags


def emit_modules(package: Path, built: Path) -> list[str]:
    """Compile only the declarations of a package's libraries, which takes a fraction of a build, and name them."""
    described: dict[str, Any] = json.loads(
        run("swift", "package", "--package-path", package, "describe", "--type=json")
    )
    targets: dict[str, Any] = {
        target["name"]: target
        for target in described["targets"]
        if target["name"].startswith("Ferry") and target["type"] == "library" and target["name"] not in SKIPPED
    }
    needs: dict[str, list[str]] = {name: target.get("target_dependencies", []) for name, target in targets.items()}
    built.mkdir(parents=True, exist_ok=True)
    for name in filter(targets.__contains__, TopologicalSorter(needs).static_order()):
        run(
            *(
                "swiftc",
                "-swift-version",
                "6",
                "-package-name",
                "ferry",
                "-parse-as-library",
                "-wmo",
                "-module-name",
                name,
            ),
            *(
                "-emit-module",
                "-o",
                built / f"{name}.swiftmodule",
                "-Xfrontend",
                "-experimental-skip-all-function-bodies",
            ),
            *search_flags(package, built),
            *(package / targets[name]["path"] / source for source in targets[name]["sources"]),
        )
    return sorted(targets)


def dump(package: Path, built: Path, module: str, folder: Path) -> None:
    """Write the public API of a module into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    path: Path = folder / f"{module}.json"
    flags: list[object] = search_flags(package, built)
    run("swift-api-digester", "-dump-sdk", "-abort-on-module-fail", "-module", module, "-o", path, *flags)
    api: dict[str, Any] = json.loads(path.read_text())
    path.write_text(json.dumps({"ABIRoot": public_part(api["ABIRoot"])}))


def dump_release(commit: str) -> list[str]:
    """Write the API of a release into its folder, and name its modules."""
    folder: Path = WORK / commit
    if not (folder / "source").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run("git", "-C", ROOT, "archive", "-o", folder / "source.tar", commit)
        shutil.unpack_archive(folder / "source.tar", folder / "source")
    modules: list[str] = emit_modules(folder / "source", folder / "modules")
    for module in modules:
        dump(folder / "source", folder / "modules", module, folder)
    return modules


def breaks(commit: str, module: str) -> list[str]:
    report: Path = WORK / commit / f"{module}.txt"
    old, new = (WORK / name / f"{module}.json" for name in (commit, "today"))
    run("swift-api-digester", "-diagnose-sdk", "-input-paths", old, "-input-paths", new, "-o", report)
    lines: list[str] = report.read_text().splitlines()
    return [f"{commit[:7]}, {module}: {line}" for line in lines if line and not line.startswith("/*")]


def main() -> None:
    commits: list[str] = run("git", "-C", ROOT, "rev-parse", *sys.argv[1:]).split()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        releases: dict[str, list[str]] = dict(zip(commits, pool.map(dump_release, commits), strict=True))
        modules: set[str] = {module for names in releases.values() for module in names}
        list(pool.map(lambda module: dump(ROOT, ROOT / ".build/debug/Modules", module, WORK / "today"), modules))
    found: list[str] = [line for commit, names in releases.items() for name in names for line in breaks(commit, name)]
    if found:
        sys.exit("\n".join(found))
    print(f"api: {len(modules)} modules keep the API of {len(commits)} releases")


if __name__ == "__main__":
    main()
