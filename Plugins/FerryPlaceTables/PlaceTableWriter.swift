@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Writes a row for each point, with the columns that the places need. One table's own rows go back as they were.
final class PlaceTableWriter: OriginalWriter {
  private static let leadingHeadings: [String] = ["name", "latitude", "longitude", "elevation", "time", "description"]
  /// A spreadsheet would round a longer one.
  private static let longestExactNumber: Int = 15

  private let sink: ByteSink
  let context: HandlerContext
  private let table: TableWriter
  private let positionColumns: (latitude: Int, longitude: Int)
  private var mirror: OwnPlaceRows?
  private var titles: [RecordField] = []
  private var isEmpty: Bool = true
  private var shapeCount: Int = 0
  private var cells: [String] = []
  /// The heading of the column for each property of a single point.
  private var headings: [String: String] = [:]

  private init(_ sink: ByteSink, _ context: HandlerContext) throws {
    self.sink = sink
    self.context = context
    table = try TableWriter(sink, context)
    // A table of points without names would read back as a logger's track.
    _ = table.column("name")
    positionColumns = (table.column("latitude"), table.column("longitude"))
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Place> {
    let writer = try PlaceTableWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  /// A place shows each cell of its rows, so hiding has seen them all. Only the head has to be looked at.
  func screen(_ piece: TablePiece, asRead: Place, for areas: [HiddenArea]) -> Place? {
    guard case .head(let head, _) = piece else { return asRead }
    return areas.areMentioned(in: head.titleRows.joined() + head.headings) ? nil : asRead
  }

  func write(_ piece: TablePiece, of place: Place, editedFrom asRead: Place?) throws -> OriginalOutcome {
    if case .head(let head, let understood) = piece {
      titles += place.fields
      try start(head, readAs: understood)
      return .held
    }
    guard try mirror?.add(piece, of: place, editedFrom: asRead) == true else { return .givenUp }
    // The rows are also made anew, since a later place may not fit the mirror.
    try addRows(withChildrenOf: place)
    return .held
  }

  func writeAnew(_ place: Place) throws {
    guard !place.isHeader else { return }
    mirror = nil
    try addRows(withChildrenOf: place)
  }

  private func addRows(withChildrenOf place: Place) throws {
    isEmpty = false
    for part in place.withChildren {
      if mirror != nil || part.fitsTable { try addRows(of: part) } else { try addRows(of: part.fittedToTable(context)) }
    }
  }

  /// A table keeps its own layout only if it is all that is written.
  private func start(_ head: TableHead, readAs understood: [String]) throws {
    guard isEmpty, mirror == nil, !context.isMerging else {
      mirror = nil
      return
    }
    mirror = try OwnPlaceRows(head, readAs: understood, context)
  }

  private func finish() throws {
    releaseHeld(areWritten: mirror != nil)
    if let mirror { return try mirror.write(to: sink) }
    for title in titles { context.report(.dropped, title, "the table was written anew") }
    try table.finish { Self.leadingHeadings.firstIndex(of: $0) ?? .max }
  }

  private func addRows(of place: Place) throws {
    if place.shapes.count > 1 && mirror == nil {
      context.report(.approximated, .placeGeometry, "each shape became a place of its own")
    }
    if place.shapes.allSatisfy(\.hasNoPoints) {
      setDetails(of: place, isLine: false)
      // An empty row would be no place.
      guard !cells.isEmpty || mirror != nil else {
        return context.skip(place, because: "it has no position and no name")
      }
      return try addRow()
    }
    for shape in place.shapes {
      switch shape {
      case .point(let coordinate, let elevation):
        setDetails(of: place, isLine: false)
        set(coordinate)
        set("elevation", elevation?.shortDecimalText)
        try addRow()
      case .route(let run): try addRows(of: [run], kind: "route", place)
      case .track(let runs): try addRows(of: runs, kind: "track", place)
      case .polygon(let rings): try addRows(of: rings, kind: "polygon", place)
      }
    }
  }

  private func addRows(of runs: [Points], kind: String, _ place: Place) throws {
    shapeCount += 1
    setDetails(of: place, isLine: true)
    for (number, run) in zip(1..., runs) {
      var shared = [("shape", kind), ("shape_id", String(shapeCount))].map { (column: table.column($0), text: $1) }
      if runs.count > 1 { shared.append((table.column("segment"), String(number))) }
      if let name = place.name { shared.append((table.column("name"), name.guarded)) }
      var columns = run.namedColumns.map { name, text in
        let isPlain = name == "time" || Points.Reading(named: name) != nil
        return (
          column: table.column(isPlain ? name : Heading.pointMark + name.trimmingPrefix(Heading.propertyMark)),
          isPlain: isPlain, text: text
        )
      }
      if !run[.elevation].isEmpty {
        columns.append((table.column("elevation"), true, { run[.elevation][$0]?.shortDecimalText }))
      }
      for index in 0..<run.count {
        if let coordinate = run.coordinates[index] { set(coordinate) }
        for (column, text) in shared { set(column, text) }
        for (column, isPlain, text) in columns {
          if let text = text(index) { set(column, isPlain || text.isDecimal ? text : text.guarded) }
        }
        try addRow()
      }
    }
  }

  private func setDetails(of place: Place, isLine: Bool) {
    var members = place
    members.properties = []
    for member in members.namedValues {
      if member.name == "time" {
        set(isLine ? "shape_time" : "time", member.text)
      } else {
        set(member.name, member.text.guarded)
      }
    }
    var occurrences: [String: Int] = [:]
    for property in place.properties {
      // Lines are few, and have other headings for readings.
      let known = isLine ? nil : headings[property.name]
      let heading = known ?? Self.heading(ofProperty: property.name, ofLine: isLine)
      if known == nil, !isLine { headings[property.name] = heading }
      var column = table.column(heading)
      // A place may have several properties of one name.
      while column < cells.count, !cells[column].isEmpty {
        occurrences[heading, default: 0] += 1
        column = table.column(heading, occurrence: occurrences[heading, default: 0])
      }
      let isNumber = property.text.isDecimal && (property.isLiteral || JSONValue.Number(spelling: property.text) != nil)
      let staysNumber = isNumber && property.text.utf8.count <= Self.longestExactNumber
      set(column, staysNumber ? property.text : property.text.guarded)
    }
  }

  /// In a line's rows, a reading's own column is that of its points.
  static func heading(ofProperty name: String, ofLine: Bool) -> String {
    let meaning = Heading(name).meaning
    if !ofLine, case .reading(let reading) = meaning, reading != .elevation, reading.name == name { return name }
    let isMarked = name.hasPrefix(Heading.pointMark) || name.hasPrefix(Heading.propertyMark)
    return meaning == .other && !isMarked ? name : Heading.propertyMark + name
  }

  private func set(_ coordinate: Coordinate) {
    set(positionColumns.latitude, coordinate.latitude.decimalText)
    set(positionColumns.longitude, coordinate.longitude.decimalText)
  }

  private func set(_ heading: String, _ text: String?) {
    if let text { set(table.column(heading), text) }
  }

  private func set(_ column: Int, _ text: String) {
    while cells.count <= column { cells.append("") }
    cells[column] = text
  }

  private func addRow() throws {
    try table.add(cells)
    cells.removeAll(keepingCapacity: true)
  }
}
