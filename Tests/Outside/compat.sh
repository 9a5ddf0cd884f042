#!/usr/bin/env bash
# Builds the examples of a release with today's Ferry, and follows its guides.
# Usage: Tests/Outside/compat.sh RELEASE BUILD-FOLDER GTK-BUILD-FOLDER [SWIFT-FLAG...]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
release=$1 build=$(realpath -m "$2") gtk_build=$(realpath -m "$3") flags=("${@:4}")
released=$root/.build/compat/released

in_package() { # FOLDER BUILD-FOLDER COMMAND
  swift "$3" --package-path "$1" --scratch-path "$2" "${flags[@]}"
}

rm -rf "$released"
mkdir -p "$released"
git -C "$root" archive "$release" Examples Samples Tests README.md docs | tar -xm -C "$released"
sed -i "s|path: \"../..\"|path: \"$root\"|" "$released"/Examples/*/Package.swift

for plugin in "$released"/Examples/*Plugin; do in_package "$plugin" "$build" test; done
in_package "$released/Examples/Converters" "$build" build
"$released/Tests/Outside/converters.sh" "$build/debug"
in_package "$released/Examples/Desktop" "$gtk_build" build
python3 "$root/Tests/Outside/follow_docs.py" "$released"
