#!/usr/bin/env bash
# Makes input far past each limit, and checks that it is refused by name within 256 MiB. Each line shows the time
# that the refusal took. Usage: Tests/limits.sh FERRY STREAM-FILTER
ferry=$(realpath "$1") stream_filter=$(realpath "$2")
source "$(dirname "$0")/expect.sh"

refused() { # FILE LIMIT [ARGUMENT...]
  local seconds kibibytes
  /usr/bin/time -qf '%e %M' -o used "$ferry" convert "$1" "${@:3}" -o out.vcf 2>said && result=0 || result=$?
  read -r seconds kibibytes <used
  echo "$1: $seconds s, $((kibibytes / 1024)) MiB"
  expect "$1" "1 limit '$2' yes" "$result $(grep -o "limit '[a-z-]*'" said) $([ "$kibibytes" -le 262144 ] && [ ! -e out.vcf ] && echo yes)"
  rm "$1"
}
repeat() { python3 -c 'import sys; sys.stdout.write(sys.argv[1] * int(sys.argv[2]))' "$1" "$2"; }
point='<gpx version="1.1"><wpt lat="1" lon="2">'

{ echo "$point" && repeat '<a>' 100000; } >nested.gpx
refused nested.gpx depth
{ echo "$point<a" && seq 100000 | sed 's/.*/a&=""/' && echo '/></wpt></gpx>'; } >attributes.gpx
refused attributes.gpx attributes
{ echo "$point<name>" && repeat x 200000000; } >text.gpx
refused text.gpx value-size
{ echo "$point<name><![CDATA[" && repeat x 200000000; } >cdata.gpx
refused cdata.gpx value-size
{ printf 'BEGIN:VCARD\nNOTE:' && repeat x 100000000; } >line.vcf
refused line.vcf value-size
{ repeat $'BEGIN:VCARD\nVERSION:2.1\n' 100000 && repeat $'END:VCARD\n' 100000; } >nested.vcf
refused nested.vcf depth
{ printf '["vcard",' && repeat '[' 100000; } >nested.jcard
refused nested.jcard depth
{ printf '\211PNG\r\n\032\n' && repeat x 200000000; } >large.png
refused large.png buffer-size

python3 - <<'PYTHON'
import gzip, plistlib, struct, zipfile
block = b"<!--" + b" " * (1 << 20) + b"-->"
open("bomb.gpx.gz", "wb").write(gzip.compress(b"<gpx>") + gzip.compress(b"<wpt/>" + b" " * (1 << 20)) * 4000)
with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
    with archive.open("1.gpx", "w", force_zip64=True) as entry:
        for _ in range(2100):
            entry.write(block)
with zipfile.ZipFile("entries.zip", "w") as archive:
    for number in range(100001):
        archive.writestr(f"{number}.gpx", "")
with zipfile.ZipFile("cards.zip", "w") as archive:
    for number in range(100001):
        archive.writestr(f"{number}.vcf", "BEGIN:VCARD\nFN:A\nEND:VCARD\n")
def workbook(path, sheet, styles):
    def relations(*kinds):
        return "<Relationships>%s</Relationships>" % "".join(f'<Relationship Id="{k}" Type="a/{k}" Target="{k}"/>' for k in kinds)
    parts = {
        "[Content_Types].xml": "spreadsheetml.sheet.main", "_rels/.rels": relations("officeDocument"),
        "_rels/officeDocument.rels": relations("worksheet", "styles"),
        "officeDocument": '<workbook><sheets><sheet name="A" id="worksheet"/></sheets></workbook>',
        "worksheet": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        "styles": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
names = "".join(f'<row><c t="str"><v>{a}</v></c><c t="str"><v>{b}</v></c></row>' for a, b in [("Name", "Phone"), ("A", "5550100")])
workbook("styles.xlsx", names, "".join(f'<xf numFmtId="0" fontId="{n}"/>' for n in range(2000000)))
workbook("wide.xlsx", '<row><c r="XFD1"><v>1</v></c></row>' + "<row><c><v>1</v></c></row>" * 1000, "")
open("entry.ldif.gz", "wb").write(gzip.compress(b"dn: cn=A\nobjectclass: person\ncn: A\n" + b"a: b\n" * 3000000))
feature = b'{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}, "properties": {"a": ['
open("array.geojson.gz", "wb").write(gzip.compress(feature + b"0," * 8000000 + b"0]}}"))
open("row.csv.gz", "wb").write(gzip.compress(b"name,lat,lon\nA,1,2\nB,1,2" + b",a" * 8000000))
# A definition of samples without fields, and then a byte for each.
samples = bytes([0x40, 0, 0, 20, 0, 0]) + bytes(15000000)
open("empty.fit.gz", "wb").write(gzip.compress(struct.pack("<BBHI4s", 12, 16, 100, len(samples), b".FIT") + samples + bytes(2)))
uid = plistlib.UID
cache = {"NS.keys": [uid(n) for n in (3, 4, 5, 6)], "NS.objects": [uid(3), uid(3), uid(7), uid(7)]}
objects = ["$null", {"NS.objects": [uid(2)] * 3000000}, cache, "name", "summary", "latitude", "longitude", 1.5]
plistlib.dump({"$top": {"root": uid(1)}, "$objects": objects}, open("shared.geocache", "wb"), fmt=plistlib.FMT_BINARY)
PYTHON
refused bomb.gpx.gz unpacked-ratio
refused bomb.zip unpacked-size
refused entries.zip archive-entries
refused cards.zip archive-entries
refused styles.xlsx record-values
/usr/bin/time -qf %M -o used "$ferry" convert wide.xlsx -qo narrow.xlsx
expect "a cell in the last column" "yes" "$([ "$(cat used)" -le 131072 ] && echo yes)"
refused shared.geocache archive-objects
refused entry.ldif.gz record-values
refused row.csv.gz record-values
refused array.geojson.gz line-points
refused empty.fit.gz line-points
mkfifo endless
yes 'BEGIN:VCARD' >endless &
refused endless stream-size --limit stream-size=20M
{ echo "$point" && repeat '<a>' 1000000; } >deep.gpx
refused deep.gpx depth --limit depth=1G

{
  echo '<!DOCTYPE gpx [<!ENTITY e0 "aaaaaaaaaa">'
  for n in $(seq 12); do echo "<!ENTITY e$n \"$(repeat "&e$((n - 1));" 10)\">"; done
  echo "]>$point<name>&e12;</name></wpt></gpx>"
} >entities.gpx
expect "nested entities" "&e12;" "$("$ferry" convert entities.gpx --to txt -q | sed -n 1p)"

# The default limits let through whatever Ferry writes.
reads_back() { # FILE TYPE COUNT
  "$ferry" convert "$1" --to "$2" -qo written
  "$ferry" convert written --to "${1##*.}" -qo back --report report.json
  expect "$1 as $2" "\"read\" : $3" "$(grep -o '"read" : [0-9]*' report.json)"
}
{ echo '<gpx version="1.1">' && seq 100000 | sed 's|.*|<wpt lat="1" lon="2"><name>&</name></wpt>|' && echo '</gpx>'; } >waypoints.gpx
reads_back waypoints.gpx geocache 100000
python3 - "$root/Tests/Fixtures/geo/corrected-coords.gpx" >caches.gpx <<'PYTHON'
import sys
text = open(sys.argv[1], encoding="utf-8").read()
start, end = text.index("<wpt"), text.rindex("</wpt>") + len("</wpt>")
print(text[:start], *(text[start:end].replace("ZZ12A", f"{n:05}") for n in range(25000)), text[end:], sep="")
PYTHON
reads_back caches.gpx geocache 25000
repeat "$(printf 'BEGIN:VCARD\nVERSION:3.0\nFN:A\nPHOTO;ENCODING=b;TYPE=JPEG:/9j/%s\nEND:VCARD' "$(repeat A 8000)")"$'\n' 17000 >photos.vcf
reads_back photos.vcf jcard 17000

# What the defaults would refuse is announced, and the announced limit is enough.
announces() { # FILE TYPE LIMIT
  local needed
  needed=$("$ferry" convert "$1" --to "$2" -o written 2>&1 | sed -n "s/.*raise the limit '$3' to //p")
  expect "$1 as $2, by default" "1" "$(status "$ferry" info written 2>/dev/null)"
  expect "$1 as $2, with $3=$needed" "0" "$(status "$ferry" info written --limit "$3=$needed")"
}
{
  echo '<gpx version="1.1"><trk><trkseg>'
  seq 1600000 | awk '{ printf "<trkpt lat=\"47.%07d\" lon=\"-122.%07d\"/>\n", $1, $1 }'
  echo '</trkseg></trk></gpx>'
} >long.gpx
announces long.gpx kml value-size
announces long.gpx geojson line-points
announces long.gpx fit line-points
{ printf 'name,lat,lon' && seq 17000 | sed 's/^/,k/' | tr -d '\n' && printf '\nA,1,2' && repeat ,v 17000; } >wide.csv
"$ferry" convert wide.csv -qo wide.geojson
reads_back wide.geojson csv 1

expect "a million waypoints from a stream to a stream" \
  "read 1,000,000 waypoints, left out 500,000 waypoints, and wrote 500,000 waypoints" \
  "$(/usr/bin/time -qf %M -o used "$stream_filter")"
echo "stream-filter: $(($(cat used) / 1024)) MiB"
expect "their memory" "yes" "$([ "$(cat used)" -le 32768 ] && echo yes)"

fits() { # NAME MEBIBYTES ARGUMENT...
  local seconds kibibytes
  /usr/bin/time -qf '%e %M' -o used "$ferry" convert -q "${@:3}"
  read -r seconds kibibytes <used
  echo "$1: $seconds s, $((kibibytes / 1024)) MiB"
  expect "$1" "yes" "$([ "$kibibytes" -le $(($2 * 1024)) ] && echo yes)"
}
{
  echo '{"locations": ['
  seq 1000000 | awk '{ printf "{\"latitudeE7\": %d, \"longitudeE7\": 82000000, \"accuracy\": %d, \"timestampMs\": \"%d000\"},\n", 471000000 + $1, $1 % 90, 1400000000 + $1 * 60 }'
  echo '{}]}'
} >Records.json
fits "a Timeline of a million records" 64 Records.json -o history.gpx
expect "its points" "1000000" "$(grep -c '<trkpt' history.gpx)"

{
  echo 'No,Latitude,Longitude,Altitude,Satellites,Date,Time'
  seq 200000 | awk '{ printf "%d,47.%06d,8.5,400.0,7,2024/05/%02d,%02d:%02d:%02d\n", $1, $1, 1 + $1 / 86400, $1 / 3600 % 24, $1 / 60 % 60, $1 % 60 }'
} >logger.csv
fits "a logger's table of 200,000 points" 96 logger.csv -o logger.gpx
seq 100000 | awk 'BEGIN { print "Name,Phone,E-mail" } { printf "Ann B%d,+1 202 5%06d,a%d@example.org\n", $1, $1, $1 }' >people.csv
fits "100,000 rows into a workbook" 96 people.csv -o people.xlsx
fits "100,000 rows from a workbook" 96 people.xlsx -o people.vcf
finish limits
