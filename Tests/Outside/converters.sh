#!/usr/bin/env bash
# Runs the programs of Examples/Converters. Usage: Tests/Outside/converters.sh FOLDER-WITH-THE-PROGRAMS
programs=$(realpath "$1")
source "$(dirname "$0")/../expect.sh"
cards=$root/Tests/Fixtures/vcard

"$programs/cache-cards" "$root/Samples/caches.geocache" 2 easy >/dev/null
expect "cache-cards" "Otter Bend.vcf" "$(ls easy)"

cat "$cards/geo-semicolon.vcf" "$cards/bom.vcf" >book.vcf
expect "contact-waypoints" "Wrote 1 of 2 contacts
Left out 'Ylva Ødegård': it has no coordinate" "$("$programs/contact-waypoints" book.vcf book.gpx)"

"$programs/merge-contacts" all.vcf "$cards"/{qp-soft-break,apple-labels,pref-ranks}.vcf >/dev/null
expect "merge-contacts" "3" "$(grep -c '^VERSION:4.0' all.vcf)"
expect "its refusal" "1 no" "$(status "$programs/merge-contacts" none.vcf "$cards/one-card-without-fn.vcf") $([ -e none.vcf ] || echo no)"
finish converters
