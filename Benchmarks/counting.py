"""Counts the instructions of a command, which do not depend on what else the machine is doing."""

import re
import subprocess
import sys

# The tool's status where nothing of an input fits the target, as with waypoints in TCX.
REFUSED: int = 1
CACHEGRIND: list[str] = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]


def instructions(command: list[str]) -> int:
    run = subprocess.run([*CACHEGRIND, *command], capture_output=True, text=True, errors="replace")
    if run.returncode not in (0, REFUSED):
        sys.exit(f"{' '.join(command)}: {run.stderr}")
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", run.stderr)[0].replace(",", ""))
