import FerryKit
import FerryXMLKit

/// A place that is being read from a placemark.
struct Placemark {
  /// Where to report what the place has only inexactly. It is `nil` if the placemark itself goes on.
  let context: HandlerContext?
  /// What the place has no room for.
  var rest: [RecordField] = []
  var place: Place = Place()
  /// The runs of its lines and tracks.
  var lines: [Points] = []
  /// Whether it has a line or a track, even one without points.
  var hasLine: Bool = false
  /// Values for the points of all the lines, in order.
  private var arrays: [(name: String, values: [String])] = []

  init(context: HandlerContext?) { self.context = context }

  mutating func read(_ xml: inout XMLReader) throws {
    while try next(&xml) {
      switch xml.name.local {
      case "name" where place.name == nil: place.name = try xml.readText(trimmed: true).nonBlank
      case "description" where place.summary == nil: take(description: try xml.readElement())
      case "address", "phoneNumber": try add(xml.name.local, xml.readText(trimmed: true))
      case "link" where place.link == nil:
        let element = try xml.readElement()
        place.link = element.attributes.first { $0.name.local == "href" }?.value ?? element.text.nonBlank
      case "TimeStamp": take(time: try xml.readText(trimmed: true))
      case "TimeSpan":
        while try next(&xml) { try add(xml.name.local, xml.readText(trimmed: true)) }
      case "ExtendedData": arrays += try readData(&xml)
      case "snippet", "Snippet":
        if try xml.readText().nonBlank != nil { KML.note("snippet", in: &rest) }
      case "Style":
        // The style that Ferry gives every line says nothing of the place.
        let values = try xml.readElement().elements.flatMap(\.elements).map(\.text)
        if values != [KML.lineColour, KML.lineWidth, KML.fillColour] { KML.note("Style", in: &rest) }
      default: try readGeometry(&xml)
      }
    }
  }

  mutating func finish(in folder: [String]) -> Place {
    for (name, values) in arrays {
      var remaining = values[...]
      for run in lines.indices {
        lines[run].fill(name) { [remaining] index in remaining.dropFirst(index).first }
        remaining = remaining.dropFirst(lines[run].count)
      }
      if !remaining.isEmpty { noteSurplus(of: name) }
    }
    if lines.count == 1, let mark = place.properties.firstIndex(of: KML.routeMark) {
      place.properties.remove(at: mark)
      place.shapes.append(.route(lines[0]))
    } else if !lines.isEmpty || (hasLine && place.shapes.isEmpty) {
      place.shapes.append(.track(lines))
    }
    place.folder = folder
    place.adoptProperties()
    return place
  }

  /// Moves to the next child.
  mutating func next(_ xml: inout XMLReader) throws -> Bool {
    try xml.nextElement { _ in rest.note("xml-comment", .kmlOther, title: "XML comments") }
  }

  mutating func pass(_ xml: inout XMLReader) throws {
    KML.note(xml.name.local, in: &rest)
    try xml.skipElement()
  }

  mutating func noteSurplus(of array: String) {
    rest.note("surplus.\(array)", .kmlOther, title: "'\(array.excerpt)' values of no point")
  }

  /// Takes the single values of some extended data as properties, and returns its arrays.
  mutating func readData(_ xml: inout XMLReader) throws -> [(name: String, values: [String])] {
    var arrays: [(name: String, values: [String])] = []
    while try next(&xml) {
      let name = xml.startTag.attributes.first { $0.name.local == "name" }?.value ?? xml.name.local
      switch xml.name.local {
      case "SchemaData": arrays += try readData(&xml)
      case "SimpleArrayData":
        var values: [String] = []
        while try next(&xml) { values.append(try xml.readText(trimmed: true)) }
        arrays.append((name, values))
      case "Data":
        while try next(&xml) { try xml.name.local == "value" ? add(name, xml.readText()) : pass(&xml) }
      default:
        let element = try xml.readElement()
        if element.elements.isEmpty { add(name, element.text) } else { KML.note(name, in: &rest) }
      }
    }
    return arrays
  }

  mutating func add(_ name: String, _ text: String) {
    if text.nonBlank != nil || name == Place.cacheCodeProperty { place.properties.append(Place.Property(name, text)) }
  }

  private mutating func take(description: Markup.Element) {
    var html = description.text
    if let listing = html.firstRange(of: KML.listingStart) { html = String(html[..<listing.lowerBound]) }
    // People type `a < b` and `R&B` into descriptions, which viewers show as they are.
    let isHTML = html.utf8.contains { $0 == .lessThan || $0 == .ampersand }
    place.summary = (isHTML ? html.textOfHTML : html.trimmed).nonBlank
    let hasTags =
      isHTML
      && html.replacing("<br/>", with: "").split(separator: "<").dropFirst(html.hasPrefix("<") ? 0 : 1)
        .contains { $0.first?.isLetter == true }
    if hasTags || !description.elements.isEmpty {
      rest.note("description.html", .kmlStyles, title: "the formatting, links and pictures of descriptions")
    }
  }

  private mutating func take(time text: String) {
    place.time = date(text, facet: .gpxTime)
    if place.time == nil { add("when", text) }
  }

  /// A time, or the start of a day.
  func date(_ text: String, facet: Facet) -> Date? {
    if let date = Date(spelled: text) { return date }
    guard let day = Timestamp(text + "T00:00:00Z") else { return nil }
    context?.report(.approximated, facet, "the day \(text) became its midnight in UTC")
    return day.date
  }
}
