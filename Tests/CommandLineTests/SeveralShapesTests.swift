import FerryStandard
import TestSupport
import Testing

/// A place of several shapes is known again in a format that has one shape for each.
struct SeveralShapesTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: ["tcx", "fit", "loc"])
  func aPlacemarkOfSeveralShapesIsVerified(as format: String) async throws {
    let point = "<Point><coordinates>11.03,47.03</coordinates></Point>"
    let line = "<LineString><coordinates>11.02,47.03 11.02,47.01 11.02,47.02</coordinates></LineString>"
    let lone = "<Placemark><Point><coordinates>11.01,47</coordinates></Point></Placemark>"
    let several = "<Placemark><MultiGeometry>\(point)\(line)</MultiGeometry></Placemark>"
    let kml = #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document>\#(lone)\#(several)</Document></kml>"#
    _ = try scratch.write(kml, to: "in.kml")
    let run = await ferry("convert @in.kml --to \(format) -o @out --verify")
    #expect(run.status == 0, "\(run.error)")
    #expect(run.error.contains("invented names"))
  }
}
