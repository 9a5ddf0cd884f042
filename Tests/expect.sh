# What the shell tests share. Source it; it moves into a folder that is removed at the end.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
passed=0

expect() { # NAME EXPECTED ACTUAL
  if [ "$2" != "$3" ]; then
    printf '%s: expected [%s], got [%s]\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  passed=$((passed + 1))
}

status() { "$@" >/dev/null 2>&1 && echo 0 || echo $?; }

finish() { echo "$1: $passed passed, 0 failed"; }
