import FerryTesting
import Testing

/// Faults that a plugin's author could make, each of which `FerryTesting` must find.
struct PlantedFaultTests {
  /// A plugin's own record, which does not list its fields.
  struct Trail: Sendable {
    var points: [GPX.Point]
  }

  static let track: GPX.Record = .track(GPX.Track(segments: [GPX.Segment(points: (1...4).map(point))]))

  private static func point(_ number: Int) -> GPX.Point {
    GPX.Point(
      Coordinate(latitude: 47, longitude: Double(number)), elevation: GPX.Number(400 + number),
      time: GPX.Time(spelling: "2024-03-09T14:05:0\(number)Z"))
  }

  private func findings(
    keeps fidelity: Fidelity = [.coordinate, .gpxPoints], sample: GPX.Record = track,
    planting fault: @escaping @Sendable (inout [GPX.Point]) -> Void = { _ in }
  ) -> [String] {
    let plugin = AdHocPlugin {
      $0.add(
        Converter(keeps: fidelity) { (record: GPX.Record) -> Trail? in
          guard case .track(let track) = record else { return nil }
          var trail = Trail(points: track.segments.flatMap(\.points))
          fault(&trail.points)
          return trail
        })
      $0.add(
        Converter(keeps: fidelity) { (trail: Trail) in
          GPX.Record.track(GPX.Track(segments: [GPX.Segment(points: trail.points)]))
        })
    }
    let all = plugin.check(samples: [sample], alongside: [GPXPlugin()])
    return all.filter { $0.promise == .fidelity }.map { String($0.message.drop { $0 != "," }.dropFirst(2)) }
  }

  private func fault(_ facet: String, _ fate: String) -> String {
    "'\(facet)' is declared kept, but \(fate); declare the loss, or report it"
  }

  @Test func passesAConverterWithoutAFault() { #expect(findings() == []) }

  @Test func findsDroppedTimes() {
    let found = findings { points in for index in points.indices { points[index].time = nil } }
    #expect(found == [fault("gpx.points.time", "does not arrive")])
  }

  @Test func passesDroppedTimesThatAreDeclared() {
    let found = findings(keeps: Fidelity([.coordinate, .gpxPoints]).dropping(.gpxPointTimes)) { points in
      for index in points.indices { points[index].time = nil }
    }
    #expect(found == [])
  }

  @Test func findsPointsCutShort() {
    #expect(findings { $0.removeLast() }.first == fault("gpx.points", "has 3 points where it had 4"))
  }

  @Test func findsElevationsInFeet() {
    let found = findings { points in
      for index in points.indices { points[index].elevation = points[index].elevation?.value.map { .init($0 * 3.28) } }
    }
    #expect(found == [fault("gpx.points.elevation", "changes")])
  }

  @Test func findsAFalseClaimOfEverything() {
    let named = GPX.Record.track(GPX.Track(name: "Ride", segments: [GPX.Segment(points: [Self.point(1)])]))
    #expect(
      findings(keeps: .everything, sample: named)
        .contains("it promises to keep everything, but nothing shows that 'name' arrives"))
  }

  @Test func findsAWriterThatKeepsOnePhoneOfTwo() {
    let type = ContentType("test.phone", conformingTo: [.data])
    let plugin = AdHocPlugin {
      $0.add(Writer<Contact>(type, keeps: [.contactPhones]) { Data(($0.phones.first?.value ?? "").utf8) })
      $0.add(Reader(type, keeps: [.contactPhones]) { Contact(properties: [Contact.Property("TEL", text: $0.text)]) })
    }
    let sample = Contact(properties: [Contact.Property("TEL", text: "1"), Contact.Property("TEL", text: "2")])
    #expect(
      plugin.check(samples: [sample]).map(\.message) == [
        "with sample 1 ('1'), " + fault("contact.phones", "only 1 of its 2 'phone' arrive")
      ])
  }
}
