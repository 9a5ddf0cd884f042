#!/usr/bin/env bash
# Runs the main job from the unpacked tarball. Usage: Tests/Outside/tarball.sh TARBALL
tarball=$(realpath "$1")
source "$(dirname "$0")/../expect.sh"

tar -xzf "$tarball" --strip-components 1
expect "Swift's libraries" "0" "$(ldd bin/ferry | grep -ciE 'swift|foundation|dispatch' || true)"
expect "the main job" "2" "$(env -i bin/ferry convert "$root/Samples/caches.geocache" --to vcf -q | grep -c '^FN:')"
expect "the man page" "1" "$(grep -c '^\.TH FERRY 1' share/man/man1/ferry.1)"
source share/bash-completion/completions/ferry
COMP_WORDS=(ferry convert a --to vcf2) COMP_CWORD=4
_ferry
expect "bash completion" "vcf21" "${COMPREPLY[*]}"
expect "zsh completion" "0" "$(status zsh -n share/zsh/site-functions/_ferry)"
finish tarball
