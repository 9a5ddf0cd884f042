import FerryStandard
import FerryZipKit
import TestSupport
import Testing

/// What stands around the placemarks of a KML file.
struct KMLRootTests: ToolSuite {
  private static let oak: String =
    "<Placemark><name>Oak</name><Point><coordinates>8,47</coordinates></Point></Placemark>"

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: ["Document", "Folder"]) func aFileMayLackItsRoot(_ container: String) async throws {
    let styles = String(repeating: "<Style><IconStyle><scale>2</scale></IconStyle></Style>", count: 2000)
    let comment = "<!-- Made with <b>care</b> -->"
    try scratch.write("\(comment)\n<\(container)>\(styles)\(Self.oak)</\(container)>", to: "bare.kml")
    #expect(try await names(in: "bare.kml") == ["Oak"])
  }

  @Test func anArchiveWithPicturesKeepsItsDocument() async throws {
    let file = try ByteSink(creating: scratch["trees.kmz"])
    let zip = ZipWriter(file)
    let document =
      "<kml xmlns='http://www.opengis.net/kml/2.2'><Document><name>Trees</name>\(Self.oak)</Document></kml>"
    for (name, content) in [("doc.kml", document), ("oak.png", "a picture")] {
      let entry = try zip.entry(named: name)
      try entry.write(content)
      try entry.close()
    }
    try zip.finish()
    try file.close()
    #expect(await ferry("convert @trees.kmz --verify -o @trees.kml").status == 0)
    #expect(try scratch.read("trees.kml").ranges(of: "<Document>").count == 1)
  }
}
