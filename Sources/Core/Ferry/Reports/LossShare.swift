@_spi(Plugins) import FerryBasics

/// How many records have lost some fields, and how much of their series.
struct LossShare: Sendable {
  /// How often it happened, which is to a record or at a spot in a file.
  private(set) var count: Int = 0
  private(set) var records: Census = Census()
  /// The points, or whatever else the lost series are made of.
  private var amounts: Census = Census()
  /// The latest file whose header was counted.
  private var latestFile: Location?

  mutating func add(_ fields: [RecordField], from record: Noun?, headerOf file: Location?) {
    if file == nil || file != latestFile {
      count += 1
      if let record { records.add(record) }
    }
    if let file { latestFile = file }
    var longest: RecordField.Series?
    for index in fields.indices {
      if case .series(let series) = fields[index].value, series.count > longest?.count ?? 0 { longest = series }
    }
    if let longest { amounts.add(longest.unit, count: longest.count) }
  }

  /// How many values that is, as far as is known.
  var valueCount: Int { max(count, amounts.total) }

  mutating func add(_ other: LossShare) {
    count += other.count
    records.add(other.records)
    amounts.add(other.amounts)
  }

  /// A phrase such as "dropped laps from 1 track (4 laps)".
  func phrase(_ kind: Loss.Kind, _ subject: String) -> String {
    let amount = amounts.total > 0 && kind != .repaired ? "(\(amounts))" : nil
    return ["\(kind) \(subject)", scope(of: kind), amount].compactMap(\.self).joined(separator: " ")
  }

  /// Where, such as "from 3 contacts", or else how often.
  private func scope(of kind: Loss.Kind) -> String? {
    guard records.total == count, kind != .repaired else {
      return count == 1 || (amounts.total > 0 && kind != .repaired) ? nil : Noun("time").counting(count)
    }
    switch kind {
    case .dropped: return "from \(records)"
    case .invented: return "for \(records)"
    default: return "in \(records)"
    }
  }
}
