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
}
