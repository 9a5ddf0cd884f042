#!/usr/bin/env bash
# Runs the main job from the unpacked tarball. Usage: Tests/Outside/tarball.sh TARBALL
tarball=$(realpath "$1")
source "$(dirname "$0")/../expect.sh"

tar -xzf "$tarball" --strip-components 1
expect "Swift's libraries" "0" "$(ldd bin/ferry | grep -ciE 'swift|foundation|dispatch' || true)"
expect "the main job" "2" "$(env -i bin/ferry convert "$root/Samples/caches.geocache" --to vcf -q | grep -c '^FN:')"

# A root with nothing but the tarball, glibc's own libraries, a temporary folder and /proc, which Swift's runtime reads.
mkdir -p bare/tmp bare/proc
cp -r bin lib "$root/Samples" bare
for library in $(ldd bin/ferry | grep -oE '/[^ ]*/(ld-linux[^/ ]*|libc|libm)\.so[.0-9]*'); do install -D "$library" "bare$library"; done
bare() {
  local namespaces=(--mount)
  [ "$(id -u)" -eq 0 ] || namespaces+=(--map-root-user)
  PATH=$PATH:/usr/sbin unshare "${namespaces[@]}" sh -c 'mount --rbind /proc bare/proc && chroot bare /bin/ferry "$@"' - "$@"
}
expect "XML and zip in a bare root" "PK" "$(bare convert Samples/ride.gpx --to kmz -q >ride.kmz; head -c 2 ride.kmz)"
expect "zones in a bare root" "1" \
  "$(bare convert Samples/work.ics --to txt --option zone=Asia/Tokyo -q | grep -c '2023-12-01 08:00')"
expect "the licences" "yes" "$([ "$(ls share/ferry/licences | grep -cE 'xml2|zlib|icu|lzma|stdc|swift|GPL-3')" -ge 7 ] && echo yes)"

expect "the man page" "1" "$(grep -c '^\.TH FERRY 1' share/man/man1/ferry.1)"
source share/bash-completion/completions/ferry
COMP_WORDS=(ferry convert a --to vcf2) COMP_CWORD=4
_ferry
expect "bash completion" "vcf21" "${COMPREPLY[*]}"
expect "zsh completion" "0" "$(status zsh -n share/zsh/site-functions/_ferry)"
finish tarball
