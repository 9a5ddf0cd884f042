@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// What a header or a place was in its table.
enum TablePiece: PlainPiece {
  /// The start of the table, and the headings as they were understood.
  case head(TableHead, readAs: [String])
  case rows([[String]], under: [String], TableSpelling)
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

  private enum RowsAre {
    /// Each is a place, unless a column ties it to others.
    case asMarked
    /// They have times and no names, as a logger's do, and so do earthquakes.
    case undecided
    case oneTrack
  }

  private static let decidingRows: Int = 1000

  private let headings: [String]
  private let layout: RowLayout
  /// The name of the property that each column's cells become at the points of a line.
  private let pointNames: [String]
  private let context: HandlerContext
  private let keepsOriginals: Bool
  private var rowsAre: RowsAre
  private var open: Line?
  /// The rows that wait until it is known whether they are a track.
  private var waiting: [(cells: [String], line: Int?)] = []
  private var latestTime: Date?

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var table = try TableReader(
      source, context, wanting: "a latitude and a longitude, or a position", score: Heading.score)
    let headings = table.head.clarifying(table.headings)
    try table.settle(RowLayout.valueColumns(under: headings))
    var reader = PlaceTableReader(headings, table.spelling, context)
    var fields: [RecordField] = []
    for row in table.head.titleRows {
      fields.add("title", .placeTableMargins, text: row.joined(separator: " ").trimmed, title: "rows above the header")
    }
    try emit(.header(TablePiece.head(table.head, readAs: headings), holding: fields))
    while let cells = try table.nextRow() {
      reader.layout.spelling = table.spelling
      try reader.take(cells, emit)
    }
    try reader.settle(emit)
    try reader.closeLine(emit)
  }

  /// The places of rows that are at hand, which were a line or a point.
  static func places(
    in rows: [[String]], under headings: [String], _ spelling: TableSpelling, ofLine: Bool, _ context: HandlerContext
  ) throws
    -> [Place]
  {
    var reader = PlaceTableReader(headings, spelling, context)
    if reader.rowsAre == .undecided { reader.rowsAre = ofLine ? .oneTrack : .asMarked }
    var places: [Place] = []
    for row in rows { try reader.add(row) { places.append($0) } }
    try reader.closeLine { places.append($0) }
    return places
  }

  private init(_ headings: [String], _ spelling: TableSpelling, _ context: HandlerContext) {
    let layout = RowLayout(headings, spelling: spelling, context)
    self.headings = headings
    self.layout = layout
    pointNames = layout.propertyNames.map { String($0.trimmingPrefix(Heading.pointMark)) }
    self.context = context
    keepsOriginals = context.mayArrive(.placeTableMargins)
    let marks: [Heading.Meaning] = [.name, .summary, .shape, .shapeID, .rowType]
    let mayBeLog = layout.column(of: .time) != nil && marks.allSatisfy { layout.column(of: $0) == nil }
    rowsAre = mayBeLog ? .undecided : .asMarked
  }

  private mutating func take(_ row: [String], _ emit: (Place) throws -> Void) throws {
    guard rowsAre == .undecided else { return try add(row, emit) }
    waiting.append((row, context.location.line))
    if waiting.count == Self.decidingRows { try settle(emit) }
  }

  /// Decides by the rows that wait whether they are a track, and reads them.
  private mutating func settle(_ emit: (Place) throws -> Void) throws {
    guard rowsAre == .undecided else { return }
    var journey = Journey()
    for row in waiting {
      var cells = RowClaims(row.cells)
      let position = try? layout.takePosition(from: &cells) { _, _ in }
      journey.add(position, at: layout.takeTime(from: &cells) { _, _ in })
    }
    rowsAre = journey.isPossible ? .oneTrack : .asMarked
    for row in waiting {
      context.location.line = row.line
      try add(row.cells, emit)
    }
    waiting = []
  }

  private mutating func add(_ row: [String], _ emit: (Place) throws -> Void) throws {
    var cells = RowClaims(row)
    let kind = cells.take(layout.column(of: .shape)) {
      ["track", "route", "polygon"].contains($0) ? $0 : nil
    }
    let isOwnLayout = layout.column(of: .shape) != nil
    // In Ferry's own layout, only the rows of a line have an id.
    let mayHaveID = kind != nil || !isOwnLayout
    let id = mayHaveID ? cells.take(layout.column(of: .shapeID)) : nil
    let isTrackPoint = cells.take(layout.column(of: .rowType)) {
      TableHead.trackRowTypes.contains($0.trimmed.asciiLowercased) ? true : nil
    }
    let isMarked = layout.column(of: .rowType) == nil ? id != nil : isTrackPoint != nil
    guard let kind = kind ?? (rowsAre == .oneTrack || isMarked ? "track" : nil) else {
      // A logger notes a waypoint in the middle of its track.
      if layout.column(of: .rowType) == nil { try closeLine(emit) }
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
    if shapes == nil, let fault = layout.faultOfPosition(in: cells) { note(.approximated, .coordinate, fault) }
    for (facet, detail) in layout.ruinedCells(in: cells) { note(.approximated, facet, detail) }
    _ = cells.take(layout.column(of: .rowType)) { ["w", "waypoint"].contains($0.trimmed.asciiLowercased) ? $0 : nil }
    var place = details(takenFrom: &cells, ofLine: false)
    place.shapes = shapes ?? []
    place.time = time
    place.properties += sensors
    place.remember(keepsOriginals ? TablePiece.rows([row], under: headings, layout.spelling) : nil, holding: [])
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
      if ofLine && layout.isOfPoints(column) { return false }
      place.properties.append(
        Place.Property(name(ofColumn: column), text, isLiteral: JSONValue.Number(spelling: text) != nil))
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
    if position == nil, let fault = layout.faultOfPosition(in: cells) { note(.approximated, .gpxPoints, fault) }
    let time = layout.takeTime(from: &cells) { kind, detail in
      if index == 0 { note(kind, .gpxPointTimes, detail) }
    }
    line.runs[run].times[index] = time
    if rowsAre == .oneTrack, let time, let latestTime, time < latestTime {
      note(.approximated, .gpxPoints, "the time runs backwards here, so the rows may be more than one track")
    }
    latestTime = time ?? latestTime
    for (reading, column) in layout.readings {
      line.runs[run][reading][index] = layout.takeReading(reading, at: column, from: &cells)
    }
    for (_, detail) in layout.ruinedCells(in: cells) { note(.approximated, .gpxPoints, detail) }
    // Each row repeats its line's name.
    if isOwnLayout { _ = cells.take(layout.column(of: .name)) { $0 == line.place.name ? $0 : nil } }
    line.runs[run].names[index] = cells.take(layout.column(of: .pointName)) ?? cells.take(layout.column(of: .name))
    cells.takeEach { column, text in
      var key = column < pointNames.count ? pointNames[column] : name(ofColumn: column)
      // Several columns may have one heading. The second gets a mark, and any further one its number too.
      if line.runs[run].properties[key]?[index] != nil {
        key += "_"
        while line.runs[run].properties[key]?[index] != nil { key += String(column + 1) }
      }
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
    line.place.remember(
      keepsOriginals ? TablePiece.rows(line.rows, under: headings, layout.spelling) : nil, holding: [])
    let current = context.location.line
    context.location.line = line.line
    try emit(line.place)
    context.location.line = current
  }

  private func name(ofColumn column: Int) -> String {
    column < layout.propertyNames.count ? layout.propertyNames[column] : "column \(column + 1)"
  }

  /// Reports a doubt about a value, which counts unless the cell itself is written.
  private func note(_ kind: Loss.Kind, _ facet: Facet, _ detail: String) {
    context.doubting { context.report(kind, facet, detail) }
  }
}
