import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// Writes places as one file.
final class DatabaseWriter: OriginalWriter {
  let context: HandlerContext
  private let sections: Sections
  private let keys: UniqueKeys = UniqueKeys()
  private let assembler: ActivityAssembler
  /// The names of the elements in the root, of which a file has one each.
  private var singles: Set<String> = []
  /// Folders list the activities and courses, so they wait to see whether those stay as they are.
  private var folders: (markup: Markup, fields: [RecordField])?
  /// The legs of an element that have come so far.
  private var open: (source: TCX.Source, legs: [(index: Int, place: Place, location: Location)])?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.context = context
    sections = Sections(sink, context)
    assembler = ActivityAssembler(.tcx, context) { [sections, keys] activities in
      for activity in activities {
        guard activity.isActivity else {
          return try sections.add(to: .courses) { try $0.writeCourse(activity, to: $1, context) }
        }
        let id = keys.id(
          ofActivityAt: activity.laps[0].start ?? activity.start, zoneOffset: activity.details.activity.zoneOffset)
        try sections.add(to: .activities) { try $0.writeActivity(activity, id: id, to: $1, context) }
      }
    }
    assembler.uniqueName = keys.name
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = DatabaseWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  /// Laps and extensions may hold positions that no place shows, so hiding keeps only the frame of a file.
  func screen(_ piece: TCX.Piece, asRead: Place, for areas: [HiddenArea]) -> Place? {
    switch piece {
    case .root(let attributes, _): areas.areMentioned(in: attributes.map(\.value)) ? nil : asRead
    case .markup(let markup, _): markup.isEmpty ? asRead : nil
    case .leg: nil
    }
  }

  func write(_ piece: TCX.Piece, of place: Place, editedFrom _: Place?) throws -> OriginalOutcome {
    switch piece {
    case .root(let attributes, let namespace):
      if !sections.takeRoot(attributes, namespace: namespace) { drop(place, because: "a file has one root") }
    case .markup(let markup, let section):
      try write(markup, of: place, in: section)
    case .leg(let index, let source):
      if open?.source !== source || open?.legs.last.map({ $0.index >= index }) == true { try closeElement() }
      open = (source, (open?.legs ?? []) + [(index, place, context.location)])
      guard open?.legs.count == source.legCount else { return .held }
      // The last leg's doubts go the way of the others'.
      context.holdDoubts()
      try closeElement()
    }
    return .written
  }

  func writeAnew(_ place: Place) throws {
    guard !place.isHeader else { return }
    try closeElement()
    try assembler.add(place)
  }

  private func write(_ markup: Markup, of header: Place, in section: TCX.Section) throws {
    let name = markup.topNames.first?.local ?? ""
    guard section.container != nil || singles.insert(name).inserted else {
      return drop(header, because: "a file has room for one <\(name)>")
    }
    guard name != "Folders" || !context.mayBeAbridged else {
      folders = (markup, header.fields)
      return
    }
    try sections.add(to: section) { xml, _ in try xml.write(markup) }
  }

  private func drop(_ header: Place, because reason: String) {
    for field in header.fields { context.report(.dropped, field, reason) }
  }

  private func closeElement() throws {
    guard let (source, legs) = open.take() else { return }
    let current = context.location
    defer { context.location = current }
    context.location = legs[0].location
    let places = legs.map(\.place)
    let isUnedited = places.count == source.legCount && places.allSatisfy { $0.original(TCX.Piece.self) != nil }
    let markup = isUnedited ? source.markup : try source.markup(editedTo: places, keys: keys, context)
    releaseHeld(areWritten: markup != nil)
    if let markup { return try sections.add(to: source.section) { xml, _ in try xml.write(markup) } }
    for leg in legs {
      context.location = leg.location
      try assembler.add(leg.place)
    }
  }

  private func finish() throws {
    try closeElement()
    // The first course has waited for the waypoints, and still comes first.
    let waypoints = try sections.prepending(to: .courses, assembler.finish)
    let reason = "TCX has waypoints only on a course"
    guard waypoints.isEmpty || !sections.isEmpty else {
      throw TransferError(.noRecords, reason + ", and the input has no route or track", advice: "FIT can hold them")
    }
    for (place, location) in waypoints { context.skip(place, because: reason, at: location) }
    if let folders, context.isAbridged {
      for field in folders.fields { context.report(.dropped, field, "they list records that have gone or changed") }
    } else if let folders {
      try sections.add(to: .folders) { xml, _ in try xml.write(folders.markup) }
    }
    try sections.finish()
  }
}
