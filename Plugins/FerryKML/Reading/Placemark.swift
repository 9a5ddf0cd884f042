@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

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
  /// Whether a longitude past 180° has been brought round.
  var hasWrapped: Bool = false
  /// Where its shared style and its schemas are.
  private(set) var addresses: [String] = []
  private var inlineStyles: [Markup.Element] = []
  /// The names of the properties that are JSON.
  private var literals: Set<String> = []
  private var id: String?
  /// Values for the points of all the lines, in order.
  private var arrays: [(name: String, values: [String])] = []

  init(rest: RecordRest, context: HandlerContext?) {
    self.rest = rest
    self.context = context
  }

  mutating func read(_ xml: inout XMLClaims) throws {
    id = xml.attribute("id", \.nonBlank)
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "name" where place.name == nil: place.name = try xml.text().withoutTextMark.nonBlank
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
      case "styleUrl":
        addresses.insert(try xml.text(), at: 0)
        xml.leave(addresses[0])
      case "Style": inlineStyles.append(try xml.element())
      default: try readGeometry(&xml)
      }
    }
  }

  /// Completes the place.
  ///
  /// - Parameters:
  ///   - folder: The folders that it stands in.
  ///   - shared: The style that it refers to.
  mutating func finish(in folder: [String], styled shared: PlacemarkStyle?) -> Place {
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
    for index in place.properties.indices where literals.contains(place.properties[index].name) {
      place.properties[index].isLiteral = true
    }
    if let id, !place.properties.contains(where: { $0.name == "id" && $0.text == id }) { add("id", id) }
    place.adoptProperties()
    if place.time == nil, let begin = place[property: "begin"] { place.time = Timestamp(begin)?.date }
    takeColours(shared: shared)
    if hasWrapped {
      let isLine = place.shapes.contains { !$0.runs.isEmpty }
      doubt(.repaired, isLine ? .gpxPoints : .coordinate, "a longitude past 180° was brought round")
    }
    return place
  }

  private mutating func takeColours(shared: PlacemarkStyle?) {
    // The style that Ferry writes only shows what the data says.
    let own = inlineStyles.isEmpty ? nil : PlacemarkStyle(of: place)
    shared?.colour(&place)
    for element in inlineStyles {
      let style = PlacemarkStyle(element)
      if style != own, !style.colour(&place) { rest.add(element, at: "Placemark") }
    }
  }

  func doubt(_ kind: Loss.Kind, _ facet: Facet, _ detail: String) {
    context?.doubting { context?.report(kind, facet, detail) }
  }

  func leaveSurplus(_ values: ArraySlice<String>, of array: String) {
    for value in values { rest.add(.text(value), at: "Placemark/ExtendedData/\(array)", of: KML.surplusMark + array) }
  }

  /// Takes the single values of some extended data as properties, and returns its arrays.
  mutating func readData(_ xml: inout XMLClaims) throws -> [(name: String, values: [String])] {
    var arrays: [(name: String, values: [String])] = []
    if let address = xml.attribute("schemaUrl", \.self) { addresses.append(address) }
    xml.enter()
    while try xml.next() {
      let name = xml.attribute("name", \.self) ?? xml.name
      switch xml.name {
      case "SchemaData": arrays += try readData(&xml)
      case "SimpleData": add(name, try xml.text(trimmed: false))
      case KML.literalsElement.local where xml.startTag.name == KML.literalsElement:
        literals = Set(try xml.take { try? JSONReader.decode([String].self, from: Data($0.utf8)) } ?? [])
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
    if text.nonBlank != nil || name == Place.cacheCodeProperty {
      place.properties.append(Place.Property(name, text.withoutTextMark))
    }
  }

  private mutating func readDescription(_ xml: inout XMLClaims) throws {
    var description = try xml.element()
    var html = description.text
    if let listing = html.firstRange(of: KML.listingStart) {
      // Somebody may have added a note after it.
      let after = String(html[listing.upperBound...]).parted(at: "</div>")?.after.nonBlank
      html = [String(html[..<listing.lowerBound]).nonBlank, after].compactMap(\.self).joined(separator: "<br/>")
    }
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
    doubt(.approximated, facet, "the day \(text) became its midnight in UTC")
    return day.date
  }
}
