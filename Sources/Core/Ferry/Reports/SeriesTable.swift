import FerryBasics

/// The series of one record whose values belong to the same things, as positions, times and readings do to points.
struct SeriesTable {
  /// One series, with its values under their rows.
  private struct Column {
    private let values: [RecordField.Value]
    /// The index of each row's value, unless every row has one.
    private var indices: [Int?]?
    /// The rows at which a run starts, but for the first.
    private(set) var breaks: [Int] = []

    init(_ series: RecordField.Series, rowCount: Int) {
      let runs = series.runs
      values = runs.count == 1 ? runs[0] : Array(runs.joined())
      let filled = values.count == rowCount ? nil : series.rows?.filled()
      if let filled {
        var indices = [Int?](repeating: nil, count: rowCount)
        for (index, row) in zip(values.indices, filled) where row < rowCount { indices[row] = index }
        self.indices = indices
      }
      var start = 0
      for run in runs where !run.isEmpty {
        if start > 0 { breaks.append(filled?.dropFirst(start).first ?? start) }
        start += run.count
      }
    }

    subscript(row: Int) -> RecordField.Value? {
      guard let indices else { return values[row] }
      return indices[row].map { values[$0] }
    }
  }

  let unit: Noun
  private let rowCount: Int
  private var fields: [RecordField] = []
  /// The columns by which rows are known, which are made only once.
  private var positions: (name: String, column: Column)?
  private var times: (name: String, column: Column)?

  /// Takes those of the fields that are in rows of a unit, unless they are of several records.
  init?(of unit: Noun, among all: ArraySlice<RecordField>) {
    let own = all.filter { $0.value.series?.rows != nil && $0.value.series?.unit == unit }
    let names = Dictionary(grouping: all.lazy.map(\.name), by: \.self)
    guard let count = own.first?.value.series?.rows?.count, Set(own.map(\.name)).count == own.count,
      own.allSatisfy({ $0.value.series?.rows?.count == count && $0.value.series?.isOrdered == true })
    else { return nil }
    self.unit = unit
    rowCount = count
    fields = own.filter { names[$0.name]?.count == 1 }
  }

  /// The differences in the columns that both have, and the names of those.
  func differences(to other: SeriesTable, within metres: Double) -> (found: [FieldDifference], names: Set<String>) {
    var (old, new) = (self, other)
    let partners = RowAlignment(old.makeSide(), new.makeSide()).partners
    var found: [FieldDifference] = []
    var names: Set<String> = []
    for field in fields {
      guard let counterpart = other.fields.first(where: { $0.name == field.name }) else { continue }
      names.insert(field.name)
      found += old.differences(in: field, to: counterpart, of: new, partners, Closeness(of: field, within: metres))
    }
    return (found + old.movedBreaks(in: new, partners), names)
  }

  private mutating func makeSide() -> RowAlignment.Side {
    func key(_ sort: RecordField.Sort) -> (name: String, column: Column)? {
      fields.first { $0.statedSort == sort }.flatMap { field in column(of: field).map { (field.name, $0) } }
    }
    (positions, times) = (key(.position), key(.time))
    var side = RowAlignment.Side(count: rowCount)
    if let column = positions?.column { side.spots = (0..<rowCount).map { RowAlignment.Spot(column[$0]) } }
    if let column = times?.column { side.seconds = (0..<rowCount).map { column[$0]?.time?.timeIntervalSince1970 } }
    return side
  }

  private func column(of field: RecordField) -> Column? {
    if let positions, positions.name == field.name { return positions.column }
    if let times, times.name == field.name { return times.column }
    return field.value.series.map { Column($0, rowCount: rowCount) }
  }

  private func differences(
    in field: RecordField, to counterpart: RecordField, of other: SeriesTable, _ partners: [Int?],
    _ closeness: Closeness
  ) -> [FieldDifference] {
    guard let old = column(of: field), let new = other.column(of: counterpart) else { return [] }
    var (keptCount, changedCount) = (0, 0)
    var widest: (gap: Gap, row: Int)?
    for case (let row, let partner?) in partners.enumerated() {
      guard let own = old[row], let theirs = new[partner] else {
        // Points without a position are counted, and have no value.
        if field.name == positions?.name, old[row] == nil, new[partner] == nil { keptCount += 1 }
        continue
      }
      keptCount += 1
      guard !closeness.holds(own, theirs) else { continue }
      changedCount += 1
      if let gap = own.gap(to: theirs), gap.amount > widest?.gap.amount ?? 0 { widest = (gap, row) }
    }
    var change = difference(.changed, field, count: changedCount)
    change?.gap = widest.map { Gap(amount: $0.gap.amount, unit: $0.gap.unit, spot: spot(of: $0.row)) }
    let missing = difference(.missing, field, count: field.valueCount - keptCount)
    let added = difference(.added, counterpart, count: counterpart.valueCount - keptCount)
    return [missing, added, change].compactMap(\.self)
  }

  /// The breaks between segments that stand elsewhere. How many there are is a field of its own.
  private func movedBreaks(in other: SeriesTable, _ partners: [Int?]) -> [FieldDifference] {
    guard let old = positions?.column.breaks, let new = other.positions?.column.breaks, !old.isEmpty,
      old.count == new.count, let line = fields.first(where: { $0.name == positions?.name })
    else { return [] }
    var (oldRun, newRun, movedCount) = (0, 0, 0)
    for case (let row, let partner?) in partners.enumerated() where positions?.column[row] != nil {
      while oldRun < old.count, old[oldRun] <= row { oldRun += 1 }
      while newRun < new.count, new[newRun] <= partner { newRun += 1 }
      if oldRun != newRun { movedCount += 1 }
    }
    let field = RecordField(line.name, line.facet, line.value, title: "which segment a \(unit.singular) is in")
    return [difference(.changed, field, count: movedCount)].compactMap(\.self)
  }

  private func spot(of row: Int) -> String {
    let number = "\(unit.singular) \((row + 1).withDigitGroups)"
    return times?.column[row].map { "\(number), \($0.quoted(in: nil))" } ?? number
  }

  private func difference(_ kind: FieldDifference.Kind, _ field: RecordField, count: Int) -> FieldDifference? {
    guard count > 0 else { return nil }
    return FieldDifference(kind: kind, field: field, extent: .init(count: count, total: field.valueCount, unit: unit))
  }
}
