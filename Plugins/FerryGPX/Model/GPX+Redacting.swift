@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension GPX.Record {
  /// Takes out the fields, with the extensions that repeat or sum up a reading which goes.
  @_spi(Plugins) public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    let redaction = Redaction(of: fields, selection)
    switch self {
    case .header(var header):
      redaction.apply(to: &header)
      self = .header(header)
    case .waypoint(var point):
      point.removeFields(selection)
      self = .waypoint(point)
    case .route(var route):
      if redaction.names.contains(where: { $0.hasPrefix("points") }) { route = route.followingRoads }
      redaction.apply(to: &route.content)
      redaction.apply(to: &route.parts)
      self = .route(route)
    case .track(var track):
      redaction.apply(to: &track.content)
      for index in track.parts.indices {
        redaction.apply(to: &track.parts[index].content)
        redaction.apply(to: &track.parts[index].points)
      }
      self = .track(track)
    }
    return true
  }
}

extension GPX.Point {
  /// Takes fields out of a waypoint.
  @_spi(Plugins) public mutating func removeFields(_ selection: FieldSelection) {
    let redaction = Redaction(of: fields, selection)
    redaction.apply(to: &content)
    if selection.removesPosition { coordinate = nil }
    if redaction.names.contains("elevation") { elevation = nil }
    if redaction.names.contains("time") { time = nil }
  }
}

/// What goes from one record.
private struct Redaction {
  let names: Set<String>
  private let selection: FieldSelection
  private let readings: [Points.Reading]

  init(of fields: [RecordField], _ selection: FieldSelection) {
    let going = fields.filter(selection.removes)
    self.selection = selection
    names = Set(going.map(\.name))
    readings = Points.Reading.allCases.filter { reading in going.contains { $0.facet == reading.facet } }
  }

  func apply(to header: inout GPX.Header) {
    func isGoing(_ name: String) -> Bool { names.contains { $0.hasPrefix("file." + name) } }
    let losesTimes = ["time", "points.time"].contains(where: selection.removesField)
    if isGoing("name") { header.metadata.name = nil }
    if isGoing("summary") { header.metadata.description = nil }
    if isGoing("author") || isGoing("email") || isGoing("link") { header.metadata.author = nil }
    if isGoing("copyright") { header.metadata.copyright = nil }
    if isGoing("keywords") { header.metadata.keywords = nil }
    if isGoing("link") { header.metadata.links = [] }
    if isGoing("time") || losesTimes { header.metadata.time = nil }
    if isGoing("bounds") || selection.removesPosition { header.metadata.bounds = nil }
    // The records come later, so a total of any reading goes if that is named.
    let named = Points.Reading.allCases.filter { selection.removesField(named: $0.fieldName) }
    func isGoing(_ name: Markup.Name, _: String) -> Bool {
      names.contains(name.local) || named.contains { $0.isMentioned(in: name.local) }
    }
    header.metadata.extensions = header.metadata.extensions.removingValues(where: isGoing)
    header.extensions = header.extensions.removingValues(where: isGoing)
    if !names.isEmpty { (header.extras, header.metadata.extras) = (Extras(), Extras()) }
  }

  func apply(to content: inout Content) { apply(to: &content, isGoing: names.contains, isOfReading: isOfGoingReading) }

  func apply(to points: inout [GPX.Point]) {
    // GPX has no point without a position.
    guard !selection.removesPosition else {
      points = []
      return
    }
    let details = names.filter { $0.hasPrefix("points.") }
    guard !details.isEmpty else { return }
    var verdicts: [String: Bool] = [:]
    func isGoing(_ name: String) -> Bool {
      if let known = verdicts[name] { return known }
      let reading = GPX.Sensor(elementNamed: name).map(Points.Reading.init)
      let verdict =
        reading.map(readings.contains)
        ?? (details.contains(GPX.Record.fieldName(ofPointDetail: name))
          || (name == "name" && details.contains("points.name")))
      verdicts[name] = verdict
      return verdict
    }
    // A track has the same few names at each point.
    var mentions: [String: Bool] = [:]
    func isOfReading(_ name: String) -> Bool {
      let verdict = mentions[name] ?? isOfGoingReading(name)
      mentions[name] = verdict
      return verdict
    }
    for index in points.indices {
      if details.contains("points.time") { points[index].time = nil }
      if readings.contains(.elevation) { points[index].elevation = nil }
      apply(to: &points[index].content, isGoing: isGoing, isOfReading: isOfReading)
    }
  }

  private func isOfGoingReading(_ name: String) -> Bool {
    selection.dropsByName && readings.contains { $0.isMentioned(in: name) }
  }

  private func apply(to content: inout Content, isGoing: (String) -> Bool, isOfReading: (String) -> Bool) {
    // A receiver repeats the name as the comment.
    if isGoing("name"), content[.cmt]?.trimmed == content[.name]?.trimmed { content[.cmt] = nil }
    for entry in content.entries where isGoing(entry.field.publicName) { content[entry.field] = nil }
    func isValueGoing(_ name: Markup.Name, _ text: String) -> Bool { isGoing(name.local) || isOfReading(name.local) }
    content.extensions = content.extensions.removingValues(where: isValueGoing)
    guard !content.isOrdinary else { return }
    if isGoing("link") { content.links = [] }
    for index in content.links.indices {
      if isGoing("link.text") { content.links[index].text = nil }
      if isGoing("link.type") { content.links[index].mimeType = nil }
    }
    content.extras.originals = content.extras.originals.filter { content[$0.key] != nil }
    content.extras.attributes.removeAll { isValueGoing($0.name, $0.value) }
    content.extras.nodes = Markup(content.extras.nodes).removingValues(where: isValueGoing).nodes
    if isGoing("xml-comment") {
      content.extras.leading = []
      content.extras.nodes.removeAll(where: \.isRemark)
    }
  }
}

extension Points.Reading {
  fileprivate var fieldName: String { RecordField(ofPoints: facet, .number(0)).name }
}
