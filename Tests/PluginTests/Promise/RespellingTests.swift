import FerryFIT
import FerryKML
import FerryTCX
import Testing

/// Verifying knows a reported value again, although it had another spelling where it was dropped.
struct RespellingTests {
  private static let points: String = #"<trkpt lat="1" lon="2"/><trkpt lat="1.001" lon="2"/>"#
  private static let line: String = "<LineString><coordinates>2,1 2,1.001</coordinates></LineString>"

  private func verified(_ text: String, as name: String) async throws -> TransferReport {
    var options = TransferOptions(rewrites: true)
    options.verifies = true
    let type = try #require(resolver.types.type(named: name))
    return try await resolver.data(from: item(text), as: type, options: options).report
  }

  @Test(arguments: ["32cd32", "893380", "001122"]) func aColourOfGPX(_ digits: String) async throws {
    let style = #"<line xmlns="http://www.topografix.com/GPX/gpx_style/0/2"><color>\#(digits)</color></line>"#
    let track = gpx("<trk><extensions>\(style)</extensions><trkseg>\(Self.points)</trkseg></trk>")
    #expect(try await verified(track, as: "tcx").losses.flatMap(\.fields).contains("stroke"))
  }

  @Test(arguments: [
    "<Style><LineStyle><color>ff0000ff</color></LineStyle></Style>",
    "<TimeStamp><when>2015-08-01T09:16:56.610Z</when></TimeStamp>",
    "<TimeStamp><when>2013-05-13T14:39:35.110667Z</when></TimeStamp>",
  ])
  func aValueOfKMLThatNoCacheHas(_ element: String) async throws {
    let placemark = "<kml><Placemark><name>Way</name>\(element)\(Self.line)</Placemark></kml>"
    let facet: Facet = element.contains("Style") ? .placeProperties : .gpxTime
    #expect(try await verified(placemark, as: "loc")[.dropped, facet]?.count == 1)
  }

  @Test(arguments: ["", #"<trkpt lat="91" lon="1"/>"#])
  func aLineThatStartsPast180(after impossible: String) async throws {
    let track = gpx(#"<trk><trkseg>\#(impossible)<trkpt lat="1" lon="180.5"/>\#(Self.points)</trkseg></trk>"#)
    #expect(try await verified(track, as: "kml")[.repaired, .coordinate]?.count == 1)
  }

  @Test func ridesThatShareASecondStayApart() async throws {
    func ride(_ seconds: Int...) -> String {
      let points = seconds.map { #"<trkpt lat="1.00\#($0)" lon="2"><time>2024-05-01T10:00:0\#($0)Z</time></trkpt>"# }
      return "<trk><trkseg>\(points.joined())</trkseg></trk>"
    }
    #expect(try await verified(gpx(ride(0, 1) + ride(1, 2)), as: "fit").recordsWritten == 2)
  }
}
