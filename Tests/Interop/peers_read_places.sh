#!/usr/bin/env bash
# GPSBabel, GDAL and fitdecode read the maps and activities that Ferry writes.
# Usage: Tests/Interop/peers_read_places.sh FERRY PYTHON
ferry=$(realpath "$1") python=$(realpath -s "$2")
source "$(dirname "$0")/../expect.sh"

has() { # NAME FILE FACT...
  for fact in "${@:3}"; do expect "$1: $fact" "0" "$(status grep -F -- "$fact" "$2")"; done
}

for type in kml kmz geojson csv; do
  "$ferry" convert "$root/Samples/walk.gpx" -qo "walk.$type"
  ogrinfo -al -oo X_POSSIBLE_NAMES=longitude -oo Y_POSSIBLE_NAMES=latitude "walk.$type" >seen 2>/dev/null
  has "ogrinfo on $type" seen '(String) = Salt & Slate' '(-122.339318 47.602632' '-122.332051 47.601714'
done

for pair in kml:kml geojson:geojson csv:unicsv; do
  gpsbabel -i "${pair#*:}" -f "walk.${pair%:*}" -o gpx -F seen 2>/dev/null
  has "GPSBabel on ${pair%:*}" seen '<name>Salt &amp; Slate</name>' 'lat="47.601714000" lon="-122.332051000"'
done

for pair in kml:kml tcx:gtrnctr fit:garmin_fit; do
  "$ferry" convert "$root/Samples/ride.gpx" -qo "ride.${pair%:*}"
  gpsbabel -i "${pair#*:}" -f "ride.${pair%:*}" -o gpx,garminextensions -F seen
  expect "GPSBabel's points of ${pair%:*}" "$(grep -c '<trkpt' "$root/Samples/ride.gpx")" "$(grep -c '<trkpt' seen)"
  has "GPSBabel on ${pair%:*}" seen '<time>2024-06-08T07:30:00Z</time>'
  # GPSBabel reads no sensor from KML, not even from its own.
  [ "$pair" = kml:kml ] || has "GPSBabel on ${pair%:*}" seen '<gpxtpx:hr>118</gpxtpx:hr>'
done

# A speed needs the second version of Garmin's extension, which must not hide the other sensors.
cat >sensors.csv <<'CSV'
time,latitude,longitude,heart_rate,cadence,power,temperature,speed_mps
2024-05-01T10:00:00Z,1.5,2.5,140,85,200,21,5.25
2024-05-01T10:00:01Z,1.50005,2.5,141,86,210,21,5.5
CSV
"$ferry" convert sensors.csv -qo sensors.gpx
gpsbabel -t -i gpx -f sensors.gpx -o unicsv -F seen
has "GPSBabel's sensors in GPX" seen Heartrate Cadence Temperature ',140' ',85' ',21'
"$ferry" convert sensors.csv -qo sensors.tcx
# GPSBabel looks for a speed only without the prefix that Garmin's devices write, so it sees none in theirs either.
gpsbabel -t -i gtrnctr -f sensors.tcx -o unicsv -F seen
has "GPSBabel's sensors in TCX" seen Heartrate Cadence Power ',140' ',85' ',200'

cat >route.gpx <<'GPX'
<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">
<rte><name>Loop</name><rtept lat="1.5" lon="2.5"/><rtept lat="1.6" lon="2.5"/></rte></gpx>
GPX
"$ferry" convert route.gpx -qo route.fit
messages() { # FILE
  "$python" - "$1" <<'PYTHON'
import sys, fitdecode
strict = {"check_crc": fitdecode.CrcCheck.RAISE, "error_handling": fitdecode.ErrorHandling.RAISE}
frames = [f for f in fitdecode.FitReader(sys.argv[1], **strict) if f.frame_type == fitdecode.FIT_FRAME_DATA]
print(frames[0].get_value("type"), *sorted({frame.name for frame in frames}))
PYTHON
}
expect "an activity" "activity activity event file_id lap record session" "$(messages ride.fit)"
expect "a course" "course course event file_id lap record" "$(messages route.fit)"
finish places
