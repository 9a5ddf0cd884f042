import FerryKit
import FerryXMLKit

/// A place that is being read from a placemark.
struct Placemark {
  /// What the place has no room for.
  let rest: RecordRest
  /// Where to report what the place has only inexactly. It is `nil` if the placemark itself goes on.
  let context: HandlerContext?
  var place: Place = Place()
  /// The runs of its lines and tracks.
  var lines: [Points] = []
  /// Whether it has a line or a track, even one without points.
  var hasLine: Bool = false
  /// Values for the points of all the lines, in order.
  private var arrays: [(name: String, values: [String])] = []

  init(rest: RecordRest, context: HandlerContext?) {
    self.rest = rest
    self.context = context
  }

  mutating func read(_ xml: inout XMLClaims) throws {
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "name" where place.name == nil: place.name = try xml.text().nonBlank
      case "description" where place.summary == nil: try readDescription(&xml)
      case "address", "phoneNumber": try add(xml.name, xml.text())
      case "link" where place.link == nil:
        let address = xml.attribute("href", \.nonBlank)
        place.link = try xml.take { address == nil ? $0.nonBlank : nil } ?? address
      case "TimeStamp" where place.time == nil: take(time: try xml.text())
      case "TimeSpan":
        xml.enter()
        while try xml.next() { try add(xml.name, xml.text()) }
      case "ExtendedData": arrays += try readData(&xml)
      case "snippet", "Snippet":
        // Without a text, it only keeps a viewer from showing the description in its list.
        _ = xml.attribute("maxLines", \.self)
        _ = try xml.take { $0.isEmpty ? $0 : nil }
      case "Style":
        // The style that Ferry gives every line says nothing of the place.
        let style = try xml.element()
        let values = style.elements.flatMap(\.elements).map(\.text)
        if values != [KML.lineColour, KML.lineWidth, KML.fillColour] { xml.leave(style) }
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
      leaveSurplus(remaining, of: name)
    }
    if hasLine, lines.count <= 1, let mark = place.properties.firstIndex(of: KML.routeMark) {
      place.properties.remove(at: mark)
      place.shapes.append(.route(lines.first ?? Points()))
    } else if !lines.isEmpty || (hasLine && place.shapes.isEmpty) {
      place.shapes.append(.track(lines))
    }
    place.folder = folder
    place.adoptProperties()
    return place
  }

  func leaveSurplus(_ values: ArraySlice<String>, of array: String) {
    for value in values { rest.add(.text(value), at: "Placemark/ExtendedData/\(array)", of: KML.surplusMark + array) }
  }

  /// Takes the single values of some extended data as properties, and returns its arrays.
  mutating func readData(_ xml: inout XMLClaims) throws -> [(name: String, values: [String])] {
    var arrays: [(name: String, values: [String])] = []
    _ = xml.attribute("schemaUrl", \.self)
    xml.enter()
    while try xml.next() {
      let name = xml.attribute("name", \.self) ?? xml.name
      switch xml.name {
      case "SchemaData": arrays += try readData(&xml)
      case "SimpleData": add(name, try xml.text(trimmed: false))
      case "SimpleArrayData":
        var values: [String] = []
        xml.enter()
        while try xml.next() { values.append(try xml.text()) }
        arrays.append((name, values))
      case "Data":
        xml.enter()
        while try xml.next() {
          if xml.name == "value" { add(name, try xml.text(trimmed: false)) }
        }
      default:
        var foreign = try xml.element()
        if foreign.elements.isEmpty {
          add(name, foreign.text)
          foreign.children.removeAll { !$0.isRemark }
          foreign[attribute: "name"] = nil
        }
        xml.leave(foreign)
      }
    }
    return arrays
  }

  mutating func add(_ name: String, _ text: String) {
    if text.nonBlank != nil || name == Place.cacheCodeProperty { place.properties.append(Place.Property(name, text)) }
  }

  private mutating func readDescription(_ xml: inout XMLClaims) throws {
    var description = try xml.element()
    var html = description.text
    if let listing = html.firstRange(of: KML.listingStart) { html = String(html[..<listing.lowerBound]) }
    // People type `a < b` and `R&B` into descriptions, which viewers show as they are.
    let isHTML = html.mayBeHTML
    place.summary = (isHTML ? html.textOfHTML : html.trimmed).nonBlank
    let hasTags =
      isHTML
      && html.replacing("<br/>", with: "").split(separator: "<").dropFirst(html.hasPrefix("<") ? 0 : 1)
        .contains { $0.first?.isLetter == true }
    // Plain text is all in the summary.
    if !hasTags && description.elements.isEmpty { description.children.removeAll { !$0.isRemark } }
    xml.leave(description)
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
