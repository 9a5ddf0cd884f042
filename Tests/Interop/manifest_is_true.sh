#!/usr/bin/env bash
# Runs the shipped manifest with the real GPSBabel, and checks each facet that it claims to keep.
# Usage: Tests/Interop/manifest_is_true.sh FERRY
ferry=$(realpath "$1")
source "$(dirname "$0")/../expect.sh"
export FERRY_PLUGIN_PATH=$root/Manifests

# Prints columns of a file as a table, with positions to a tenth of a metre.
columns() { # FILE HEADING...
  "$ferry" convert "$1" --to csv -q | python3 -c '
import csv, io, sys
for row in csv.DictReader(io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")):
    cells = {heading.lower(): cell for heading, cell in row.items()}
    print("|".join(f"{float(cells[h]):.6f}" if h.endswith("itude") else cells[h] for h in sys.argv[1:]))' "${@:2}"
}

cat >points.gpx <<'GPX'
<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">
<wpt lat="47.602051" lon="-122.324267"><name>Möwe und Ольга</name><desc>Ten steps north</desc></wpt>
<wpt lat="-33.5" lon="151.25"><name>Möwe und Ольга</name><desc>The same name</desc></wpt>
</gpx>
GPX
"$ferry" convert points.gpx -o points.gpi 2>report
expect "what a command may drop" "1" "$(grep -c 'may have dropped' report)"
expect "GPI there and back" "$(columns points.gpx name description latitude longitude | sort)" \
  "$(columns points.gpi name description latitude longitude | sort)"
expect "--strict" "3" "$(status "$ferry" convert points.gpi --to gpx --strict)"
expect "a track, for which GPI has no room" "1" "$("$ferry" convert "$root/Samples/walk.gpx" -o walk.gpi 2>&1 | grep -c 'skipped')"

cat >log.nmea <<'NMEA'
$GPWPL,4736.123,N,12219.456,W,Old Ok*12
$GPRMC,090000.000,A,4736.123,N,12219.456,W,0.00,0.00,040524,,*17
$GPRMC,090930.000,A,4736.103,N,12219.923,W,0.00,0.00,040524,,*10
NMEA
expect "NMEA" "Old Ok|47.602050|-122.324267| |47.602050|-122.324267|2024-05-04T09:00:00Z |47.601717|-122.332050|2024-05-04T09:09:30Z" \
  "$(columns log.nmea name latitude longitude time | paste -sd ' ')"

echo 'not GPI' >bad.gpi
expect "a failure" "1" "$({ "$ferry" convert bad.gpi --from gpi --to gpx 2>&1 || true; } | grep -c "'gpsbabel' failed with exit status 1; it said: ")"
finish manifest
