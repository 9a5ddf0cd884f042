@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// The rows that a place had in its table, in which an edit replaces only the cells that have changed.
struct RowPatch {
  private static let memberMeanings: [String: Heading.Meaning] = [
    "name": .name, "description": .summary, "link": .link, "symbol": .symbol, "folder": .folder,
  ]

  /// The table's headings, with any that the edit has needed besides.
  private(set) var headings: [String]
  private(set) var rows: [[String]]
  private var layout: RowLayout
  private let context: HandlerContext
  /// Whether the table's numbers have a decimal comma.
  private var hasDecimalCommas: Bool = false

  /// - Returns: `nil` if the rows would not read back as the edited place, as when a point has become a line.
  init?(
    _ rows: [[String]], under headings: [String], _ spelling: TableSpelling, of old: Place, editedTo new: Place,
    _ context: HandlerContext
  )
    throws
  {
    self.rows = rows
    self.headings = headings
    self.context = context
    layout = RowLayout(headings, spelling: spelling, context)
    hasDecimalCommas = layout.column(of: .latitude).map(spelling.hasDecimalCommas) ?? false
    let isLine = !old.runs.isEmpty
    if isLine, new.shapes != old.shapes { replacePoints(of: old, with: new) }
    guard !self.rows.isEmpty else { return nil }
    if !isLine, new.coordinate != old.coordinate { set(new.coordinate, in: 0) }
    for edit in new.valueEdits(since: old) { apply(edit, to: new, isLine: isLine) }

    // Only their times tell a logger's rows from a list of places.
    let isLog = new.runs.contains { !$0.times.isEmpty }
    let reread = try PlaceTableReader.places(
      in: self.rows, under: self.headings, spelling, ofLine: isLog, context.muted)
    guard RecordComparison([new], with: reread).isSame else { return nil }
  }

  private subscript(row: Int, column: Int) -> String {
    get { rows[row].dropFirst(column).first ?? "" }
    set {
      while rows[row].count <= column { rows[row].append("") }
      rows[row][column] = newValue
    }
  }

  private mutating func apply(_ edit: Place.ValueEdit, to place: Place, isLine: Bool) {
    let text = edit.new?.text ?? ""
    if edit.isMember, let meaning = Self.memberMeanings[edit.name] {
      // Another program's track is called by what its rows share.
      let isShared = isLine && meaning == .name && layout.column(of: .shape) == nil
      let column = isShared ? column(of: .shapeID, called: "track") : column(of: meaning, called: edit.name)
      // Each row repeats the name, and only the first has the other members.
      let changed = meaning == .name ? rows.indices : 0..<1
      for row in changed { self[row, column] = text }
    } else if edit.isMember, edit.name == "time" {
      if isLine { self[0, column(of: .shapeTime, called: "shape_time")] = text } else { set(place.time, in: 0) }
    } else if !isLine, let reading = Points.Reading(named: edit.name),
      edit.isMember || layout.column(of: .reading(reading)) != nil
    {
      set(text.decimalValue, as: reading, in: 0)
    } else {
      let known = layout.propertyNames.indices.first {
        let isOfPlace = !isLine || !layout.isOfPoints($0)
        return isOfPlace && layout.propertyNames[$0] == edit.name && self[0, $0].nonBlank == edit.old?.text
      }
      self[0, known ?? addColumn(PlaceTableWriter.heading(ofProperty: edit.name, ofLine: isLine))] = text
    }
  }

  /// Gives each point the row that it came from, with the cells that have changed.
  private mutating func replacePoints(of old: Place, with new: Place) {
    let before = old.runs
    let originals = rows
    rows = []
    for run in new.runs {
      for (index, origin) in (run.originalIndices ?? []).enumerated() {
        guard origin < originals.count, let source = before.position(ofOriginal: origin) else { continue }
        let (was, oldIndex) = (before[source.run], source.index)
        let row = rows.count
        rows.append(originals[origin])
        if run.coordinates[index] != was.coordinates[oldIndex] { set(run.coordinates[index], in: row) }
        if run.times[index] != was.times[oldIndex] { set(run.times[index], in: row) }
        for reading in Points.Reading.allCases where run[reading][index] != was[reading][oldIndex] {
          set(run[reading][index], as: reading, in: row)
        }
      }
    }
    guard layout.column(of: .shape) != nil, !rows.isEmpty, let first = originals.first else { return }
    // In Ferry's own layout, the first row has what is said of the whole line.
    let ofWhole = [Heading.Meaning.summary, .link, .symbol, .folder, .shapeTime].compactMap(layout.column)
    for column in first.indices where column < headings.count && self[0, column].isEmpty {
      let isProperty = !layout.isOfPoints(column) && !headings[column].hasPrefix(Heading.pointMark)
      if isProperty || ofWhole.contains(column) { self[0, column] = first[column] }
    }
  }

  private mutating func set(_ coordinate: Coordinate?, in row: Int) {
    guard let north = layout.column(of: .latitude), let east = layout.column(of: .longitude) else {
      guard let column = layout.column(of: .position) ?? layout.column(of: .wellKnownText) else { return }
      let point = coordinate.map { "POINT (\($0.longitude.decimalText) \($0.latitude.decimalText))" }
      self[row, column] = (layout.column(of: .position) == nil ? point : coordinate?.description) ?? ""
      return
    }
    // The degrees get decimals in the place of any minutes and seconds.
    for column in layout.partColumns { self[row, column] = "" }
    set(angle: coordinate?.latitude, at: north, letters: ("N", "S"), in: layout.column(of: .northSouth), row: row)
    set(angle: coordinate?.longitude, at: east, letters: ("E", "W"), in: layout.column(of: .eastWest), row: row)
  }

  private mutating func set(angle: Double?, at column: Int, letters: (String, String), in letterColumn: Int?, row: Int)
  {
    var value = angle.map { $0 * Heading(headings[column]).divisor }
    // The letter stands for the sign.
    if letterColumn != nil { value = value.map(abs) }
    self[row, column] = spelling(of: value?.decimalText)
    if let letterColumn { self[row, letterColumn] = angle.map { $0 < 0 ? letters.1 : letters.0 } ?? "" }
  }

  private mutating func set(_ value: Double?, as reading: Points.Reading, in row: Int) {
    let column = column(of: .reading(reading), called: reading.name)
    let factor = RowLayout.factor(of: Heading(headings[column]).unit ?? "", for: reading) ?? 1
    self[row, column] = spelling(of: value.map { ($0 / factor).shortDecimalText })
  }

  private mutating func set(_ time: Date?, in row: Int) {
    let text = time.map(Timestamp.exactText) ?? ""
    if let day = layout.column(of: .date), let clock = layout.column(of: .time) {
      self[row, day] = String(text.prefix { $0 != "T" })
      self[row, clock] = String(text.drop { $0 != "T" }.dropFirst())
    } else {
      let column = layout.column(of: .date) ?? column(of: .time, called: "time")
      self[row, column] = time?.spelled(like: self[row, column]) ?? ""
    }
  }

  private func spelling(of number: String?) -> String {
    hasDecimalCommas ? number?.replacing(".", with: ",") ?? "" : number ?? ""
  }

  private mutating func column(of meaning: Heading.Meaning, called heading: String) -> Int {
    layout.column(of: meaning) ?? addColumn(heading)
  }

  private mutating func addColumn(_ heading: String) -> Int {
    headings.append(heading)
    layout = RowLayout(headings, spelling: layout.spelling, context)
    return headings.count - 1
  }
}
