#!/usr/bin/env bash
# Runs the shipped manifest with the real GPSBabel, and has GDAL read the GeoJSON example's output.
# Usage: Tests/Interop/gpsbabel_and_gdal.sh FERRY GEOCONVERT
ferry=$(realpath "$1") geoconvert=$(realpath "$2")
source "$(dirname "$0")/../expect.sh"
export FERRY_PLUGIN_PATH=$root/Manifests

"$ferry" convert "$root/Samples/caches.geocache" "$root/Tests/Fixtures/vcard/geo-semicolon.vcf" -o all.kml 2>report
expect "the report" "1" "$(grep -c 'may have dropped' report)"
expect "KML to vCard" "FN:Asa Fenwick" "$("$ferry" convert all.kml --to vcf -q | tr -d '\r' | grep 'FN:Asa')"
expect "--strict" "3" "$(status "$ferry" convert all.kml --to gpx --strict)"
"$ferry" convert "$root/Samples/walk.gpx" -qo walk.gpx
"$ferry" convert walk.gpx -qo walk.fit
expect "FIT to text" "1" "$("$ferry" convert walk.fit --to txt -q | grep -c 'Track of 3 points')"
echo 'not FIT' >bad.fit
expect "a failure" "1" "$({ "$ferry" convert bad.fit --from fit --to gpx 2>&1 || true; } | grep -c "'gpsbabel' failed with exit status 1; it said: ")"

echo '{"type": "LineString", "coordinates": [[1.5, 2.5], [3.5, 4.5]]}' >line.json
"$geoconvert" convert "$root/Samples/walk.gpx" line.json -qo all.geojson
ogrinfo -al all.geojson >seen
for fact in 'Feature Count: 4' 'name (String) = Salt & Slate' 'POINT (-122.324267 47.60205)' 'LINESTRING (1.5 2.5,3.5 4.5)'; do
  expect "ogrinfo: $fact" "0" "$(status grep -F "$fact" seen)"
done
finish peers
