import FerryStandard
import TestSupport
import Testing

/// `diff`, `--verify`, and the words of reports.
struct ProofTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func track(latitude: String, rate: String) -> String {
    let points = ["47.0", latitude].enumerated().map { index, latitude in
      "<trkpt lat='\(latitude)' lon='8'><time>2024-05-01T10:0\(index):00Z</time><extensions>\(rate)</extensions></trkpt>"
    }
    return "<gpx version='1.1' xmlns='http://www.topografix.com/GPX/1/1' xmlns:g='http://www.garmin.com/xmlschemas/"
      + "TrackPointExtension/v1'>\n<trk><name>Run</name><trkseg>\(points.joined())</trkseg></trk></gpx>"
  }

  @Test func findsWhatAMergeLeftOut() async throws {
    for name in ["google.csv", "outlook.csv", "book.ldif", "phone.vcf"] { try copy("books/\(name)", to: "in/\(name)") }
    #expect(await ferry("convert @in --unique -o @all.vcf").status == 0)
    let run = await ferry("diff @in @all.vcf")
    #expect(run.status == 3)
    #expect(run.output.contains("  birthdays: missing ('1980-04-21')\n"))
    #expect(!run.output.contains("is missing"))

    #expect(await ferry("convert @all.vcf --where name~Mara -o @fewer.vcf").status == 0)
    #expect(await ferry("diff @in @fewer.vcf -v").output.contains("'Femi Holm' is missing (@in/book.ldif:1)"))
  }

  @Test func tellsDifferencesAcrossFormatsInRealUnits() async throws {
    let rate = "<g:TrackPointExtension><g:hr>120</g:hr></g:TrackPointExtension>"
    try scratch.write(track(latitude: "47.001", rate: rate), to: "ours.gpx")
    try scratch.write(track(latitude: "47.0011", rate: ""), to: "moved.gpx")
    _ = await ferry("convert @moved.gpx -o @theirs.geojson")
    let run = await ferry("diff @ours.gpx @theirs.geojson")
    #expect(run.output.hasPrefix("'Run' differs (@ours.gpx:2; @theirs.geojson:2)\n"))
    #expect(run.output.contains("heart rates: missing at all 2 points"))
    #expect(run.output.contains("up to 11 m apart, at 1 point"))
    #expect(await ferry("diff @moved.gpx @theirs.geojson").status == 0)
  }

  @Test func takesOrderAndSpellingForNoDifference() async throws {
    let cards = ["FN:Ada\r\nTEL:+1 202 555 0101", "FN:Bo\r\nNOTE:a\\, b"].map {
      "BEGIN:VCARD\r\nVERSION:4.0\r\n\($0)\r\nEND:VCARD\r\n"
    }
    try scratch.write(cards.joined(), to: "a.vcf")
    try scratch.write(cards.reversed().joined(), to: "b.vcf")
    _ = await ferry("convert @b.vcf --to jcard -o @b.json")
    let run = await ferry("diff @a.vcf @b.json --json")
    #expect(run.status == 0)
    #expect(run.output.filter { !$0.isWhitespace }.contains(#""same":2"#))
  }

  @Test func verifiesOnlyWhatCanBeReadBack() async throws {
    try copy("maps/laps.fit", to: "laps.fit")
    let run = await ferry("convert @laps.fit -o @laps.gpx --verify")
    #expect(
      run.error.contains("  verified 1 record with 23 values: Ferry reads the same from the output as"))
    let picture = await ferry("convert @laps.fit -o @laps.svg --verify")
    #expect(picture.status == 2)
    #expect(picture.error.contains("no plugin reads it back"))
  }

  @Test func putsMeasurementsFirstAndAFilesOwnDetailsLast() async throws {
    try copy("maps/laps.fit", to: "laps.fit")
    let lines = await ferry("convert @laps.fit -o @laps.gpx").error.split(separator: "\n")
    #expect(lines[1].hasPrefix("  dropped distances from 1 track (2 points; "))
    #expect(lines.last == "  dropped the file's own details: further totals")
    #expect(await ferry("convert @laps.fit -o @laps.gpx -v").error.contains("    fields: points.distance\n"))
    #expect(await ferry("convert @laps.fit -o @laps.svg").error.split(separator: "\n").count == 2)
  }

  @Test(arguments: ["gpx", "geojson", "tcx", "fit", "csv", "svg"])
  func failsWhenNothingOfAFileCanBeCarried(to target: String) async throws {
    let overlay = "<GroundOverlay><name>Old map</name><Icon><href>map.png</href></Icon></GroundOverlay>"
    try scratch.write(
      "<kml xmlns='http://www.opengis.net/kml/2.2'><Document>\(overlay)</Document></kml>", to: "map.kml")
    #expect(await ferry("convert @map.kml -o @out.\(target)").status == 1)
    #expect(try scratch.names() == ["map.kml"])
  }

  @Test func leavesNoOldReportAfterAFailure() async throws {
    try scratch.write("{}", to: "report.json")
    try scratch.write("<gpx><wpt lat=", to: "cut.gpx")
    #expect(await ferry("convert @cut.gpx -o @out.kml --report @report.json").status == 1)
    #expect(try scratch.names() == ["cut.gpx"])
  }

  @Test(arguments: [
    "<styleUrl>#%</styleUrl>", "<Style><LineStyle><width>%</width></LineStyle></Style>",
    "<atom:link xmlns:atom='http://www.w3.org/2005/Atom' href='https://example.org' title='%'/>",
  ])
  func keepsPlacemarksApartThatDifferOnlyInTheirRest(rest: String) async throws {
    let marks = ["1", "2", "1"].map {
      "<Placemark><name>Oak</name>\(rest.replacing("%", with: $0))<Point><coordinates>8,47</coordinates></Point></Placemark>"
    }
    try scratch.write(
      "<kml xmlns='http://www.opengis.net/kml/2.2'><Document>\(marks.joined())</Document></kml>", to: "a.kml")
    #expect(await ferry("convert @a.kml --unique --strict -o @b.kml").error.contains("merged 1 duplicate, and wrote 2"))
  }
}
