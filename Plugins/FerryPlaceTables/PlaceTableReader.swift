import FerryKit

/// What a header or a place was in its table.
enum TablePiece: Sendable {
  case head(TableHead)
  case rows([[String]], under: [String])
}

/// Reads a place from each row, or a line from the rows that belong together.
struct PlaceTableReader {
  /// A track, a route or a polygon whose rows are being read.
  private struct Line {
    let kind: String
    let id: String?
    let line: Int?
    var place: Place
    var segment: String?
    var runs: [Points] = []
    var rows: [[String]] = []
  }

  private let headings: [String]
  private let layout: RowLayout
  private let context: HandlerContext
  private let keepsOriginals: Bool
  /// Whether all rows are one track, as those of a logger are: they have times, and no names.
  private let isLog: Bool
  private var open: Line?

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var table = try TableReader(
      source, context, wanting: "a latitude and a longitude, or a position", score: Heading.score)
    var reader = PlaceTableReader(table.headings, context)
    var fields: [RecordField] = []
    for row in table.head.titleRows {
      fields.add("title", .placeTableMargins, text: row.joined(separator: " ").trimmed, title: "rows above the header")
    }
    try emit(.header(TablePiece.head(table.head), holding: fields))
    while let cells = try table.nextRow() { try reader.add(cells, emit) }
    try reader.closeLine(emit)
  }

  /// The places of rows that are at hand.
  static func places(in rows: [[String]], under headings: [String], _ context: HandlerContext) throws -> [Place] {
    var reader = PlaceTableReader(headings, context)
    var places: [Place] = []
    for row in rows { try reader.add(row) { places.append($0) } }
    try reader.closeLine { places.append($0) }
    return places
  }

  private init(_ headings: [String], _ context: HandlerContext) {
    let layout = RowLayout(headings, dayOrder: context.value(of: .csvDates))
    self.headings = headings
    self.layout = layout
    self.context = context
    keepsOriginals = context.mayArrive(.placeTableMargins)
    isLog = layout.column(of: .time) != nil && [.name, .summary, .shape].allSatisfy { layout.column(of: $0) == nil }
  }

  private mutating func add(_ row: [String], _ emit: (Place) throws -> Void) throws {
    var cells = RowClaims(row)
    let kind = cells.take(layout.column(of: .shape)) {
      ["track", "route", "polygon"].contains($0) ? $0 : nil
    }
    let isOwnLayout = layout.column(of: .shape) != nil
    let id = kind != nil || !isOwnLayout ? cells.take(layout.column(of: .shapeID)) : nil
    guard let kind = kind ?? (isLog || id != nil ? "track" : nil) else {
      try closeLine(emit)
      return try emit(point(of: row))
    }
    if open?.kind != kind || open?.id != id {
      try closeLine(emit)
      let place = isOwnLayout ? details(takenFrom: &cells, ofLine: true) : Place(name: id)
      open = Line(kind: kind, id: id, line: context.location.line, place: place)
    }
    if keepsOriginals { open?.rows.append(row) }
    try addPoint(&cells, isOwnLayout: isOwnLayout)
  }

  private func point(of row: [String]) throws -> Place {
    var cells = RowClaims(row)
    let position = try layout.takePosition(from: &cells) { kind, detail in note(kind, .coordinate, detail) }
    let time = layout.takeTime(from: &cells) { kind, detail in note(kind, .gpxTime, detail) }
    var elevation: Double?
    var sensors: [Place.Property] = []
    for (reading, column) in layout.readings where position != nil {
      guard let value = layout.takeReading(reading, at: column, from: &cells) else { continue }
      if reading == .elevation {
        elevation = value
      } else {
        sensors.append(Place.Property(reading.name, value.shortDecimalText, isLiteral: true))
      }
    }
    let shapes =
      position.map { [Place.Shape.point($0, elevation: elevation)] }
      ?? cells.take(layout.column(of: .wellKnownText), WellKnownText.shapes)
    if shapes == nil, let text = layout.positionText(in: cells) {
      note(.approximated, .coordinate, "'\(text.excerpt)' is no position, and was kept as text")
    }
    var place = details(takenFrom: &cells, ofLine: false)
    place.shapes = shapes ?? []
    place.time = time
    place.properties += sensors
    place.remember(keepsOriginals ? TablePiece.rows([row], under: headings) : nil, holding: [])
    return place
  }

  /// What a row says of a whole place. Of a line's first row, it leaves what is said of that point.
  private func details(takenFrom cells: inout RowClaims, ofLine: Bool) -> Place {
    var place = Place(name: cells.take(layout.column(of: .name)))
    place.summary = cells.take(layout.column(of: .summary))
    place.link = cells.take(layout.column(of: .link))?.trimmed
    place.symbol = cells.take(layout.column(of: .symbol))
    place.folder = cells.take(layout.column(of: .folder)).map(Place.folders) ?? []
    if ofLine { place.time = cells.take(layout.column(of: .shapeTime), Date.init(spelled:)) }
    cells.takeEach { column, text in
      let name = name(ofColumn: column)
      if ofLine && (name.hasPrefix(Heading.pointMark) || layout.isOfPoints(column)) { return false }
      place.properties.append(Place.Property(name, text, isLiteral: JSONValue.Number(spelling: text) != nil))
      return true
    }
    return place
  }

  private mutating func addPoint(_ cells: inout RowClaims, isOwnLayout: Bool) throws {
    guard var line = open.take() else { return }
    let segment = cells.take(layout.column(of: .segment))
    if line.runs.isEmpty || (segment != line.segment && line.kind != "route") { line.runs.append(Points()) }
    line.segment = segment
    let run = line.runs.count - 1
    let position = try layout.takePosition(from: &cells) { kind, detail in note(kind, .gpxPoints, detail) }
    let index = line.runs[run].append(position)
    line.runs[run].times[index] = layout.takeTime(from: &cells) { kind, detail in
      if index == 0 { note(kind, .gpxPointTimes, detail) }
    }
    for (reading, column) in layout.readings {
      line.runs[run][reading][index] = layout.takeReading(reading, at: column, from: &cells)
    }
    // Each row repeats its line's name.
    if isOwnLayout { _ = cells.take(layout.column(of: .name)) { $0 == line.place.name ? $0 : nil } }
    line.runs[run].names[index] = cells.take(layout.column(of: .pointName)) ?? cells.take(layout.column(of: .name))
    cells.takeEach { column, text in
      let name = String(name(ofColumn: column).trimmingPrefix(Heading.pointMark))
      // Two columns may have one heading.
      var key = name
      while line.runs[run].properties[key]?[index] != nil { key += "_" }
      line.runs[run].properties[key, default: Points.Column()][index] = text
      return true
    }
    open = line
  }

  private mutating func closeLine(_ emit: (Place) throws -> Void) throws {
    guard var line = open.take() else { return }
    switch line.kind {
    case "route": line.place.shapes = [.route(line.runs[0])]
    case "polygon": line.place.shapes = [.polygon(line.runs)]
    default: line.place.shapes = [.track(line.runs)]
    }
    line.place.remember(keepsOriginals ? TablePiece.rows(line.rows, under: headings) : nil, holding: [])
    let current = context.location.line
    context.location.line = line.line
    try emit(line.place)
    context.location.line = current
  }

  private func name(ofColumn column: Int) -> String {
    column < layout.propertyNames.count ? layout.propertyNames[column] : "column \(column + 1)"
  }

  /// Reports a doubt about a value, unless the cell itself goes on.
  private func note(_ kind: Loss.Kind, _ facet: Facet, _ detail: String) {
    if !keepsOriginals { context.report(kind, facet, detail) }
  }
}
