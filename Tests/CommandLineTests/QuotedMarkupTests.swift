import Foundation
import TestSupport
import Testing

struct QuotedMarkupTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: [
    #"<!--c--><gpx version="1.1">"#,
    #"<?xml version="1.0"?><gpx version="1.1"><wpt lat="5" lon="6"/></gpx>"#,
    #"<p><kml xmlns="http://www.opengis.net/kml/2.2"><Document/></kml>"#,
    #"<p><TrainingCenterDatabase xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2"/>"#,
  ])
  func aNoteThatQuotesAFileStaysANote(_ quoted: String) async throws {
    try scratch.write("Oak\nN 01° 00.000 E 002° 00.000\n> Files start like this:\n> \(quoted)\n", to: "in.txt")
    let run = await ferry("convert @in.txt -o @out.gpx")
    try #require(run.status == 0, "\(run.error)")
    #expect(try scratch.read("out.gpx").contains("<name>Oak</name>"))
  }

  private static let quotedFiles: [String] = [
    #"<gpx version="1.1"><wpt lat="5" lon="6"/></gpx>"#,
    "<gpx version='1.1'><wpt lat='5' lon='6'/></gpx>",
    #"<p><gpx version="1.1"><wpt lat="5" lon="6"/></gpx>"#,
    #"see <b><?xml version="1.0"?><gpx version="1.1">"#,
    #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document/></kml>"#,
    #"see\n<?xml version="1.0"?>\n<gpx version="1.1">"#,
    #"see\nBEGIN:VCARD\nVERSION:3.0\nFN:Bo\nEND:VCARD\n"#,
    #"see\nBEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n"#,
  ]

  @Test(arguments: quotedFiles, [0, 1, 40])
  func aPlaceWhoseNameQuotesAFileReadsBack(_ quoted: String, placesBefore: Int) async throws {
    let names = Array(repeating: "Oak", count: placesBefore) + [quoted.replacing("\"", with: #"\""#), "Elm"]
    let features = names.map {
      #"{"type":"Feature","geometry":{"type":"Point","coordinates":[2,1]},"properties":{"name":"\#($0)"}}"#
    }
    try scratch.write(#"{"type":"FeatureCollection","features":[\#(features.joined(separator: ","))]}"#, to: "in.json")
    for format in ["txt", "csv"] {
      try #require(await ferry("convert @in.json -o @out.\(format)").status == 0)
      let run = await ferry("convert @out.\(format) -o @\(format).gpx")
      try #require(run.status == 0, "\(format): \(run.error)")
      #expect(
        try scratch.read("\(format).gpx").ranges(of: #"<wpt lat="1.0" lon="2.0">"#).count == names.count, "\(format)")
    }
  }

  @Test(arguments: quotedFiles, ["csv", "ldif"])
  func aContactWhoseNoteQuotesAFileReadsBack(_ quoted: String, format: String) async throws {
    try scratch.write(
      "BEGIN:VCARD\nVERSION:3.0\nFN:Ann Lee\nNOTE:\(quoted)\nEMAIL:ann@example.org\nEND:VCARD\n", to: "in.vcf")
    try #require(await ferry("convert @in.vcf -o @out.\(format)").status == 0)
    let run = await ferry("convert @out.\(format) -o @back.vcf")
    try #require(run.status == 0, "\(run.error)")
    #expect(try scratch.read("back.vcf").contains("FN:Ann Lee"))
  }

  @Test(arguments: ["", "Warning: no such variable\n", "<br />\n<b>Warning</b>: x<br />", "xy", "\0\0\0\0\0\0\0\0\0"])
  func aDocumentAfterJunkIsStillKnownByItsContent(_ junk: String) async throws {
    let document = #"<?xml version="1.0"?><gpx version="1.1"><wpt lat="5" lon="6"><name>Oak</name></wpt></gpx>"#
    try scratch.write(junk + document, to: "download")
    let run = await ferry("convert @download -o @out.gpx")
    try #require(run.status == 0, "\(run.error)")
    #expect(try scratch.read("out.gpx").contains(#"<wpt lat="5" lon="6">"#))
  }
}
