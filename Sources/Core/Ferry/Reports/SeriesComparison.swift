/// Finds how the values of two series differ that are no columns of a ``SeriesTable``.
struct SeriesComparison {
  private let before: [RecordField]
  private let after: [RecordField]
  private let series: [RecordField.Series]
  private let ignoresOrder: Bool
  private let closeness: Closeness

  /// Takes the fields of one name on either side, of which at least one is a series.
  init(_ before: [RecordField], _ after: [RecordField], ignoresOrder: Bool, closeness: Closeness) {
    self.closeness = closeness
    self.before = before
    self.after = after
    series = (before + after).compactMap(\.value.series)
    self.ignoresOrder = ignoresOrder || series.contains { !$0.isOrdered }
  }

  private var countBefore: Int { before.map(\.valueCount).reduce(0, +) }
  private var countAfter: Int { after.map(\.valueCount).reduce(0, +) }

  var differences: [FieldDifference] {
    guard !before.isEmpty, !after.isEmpty else { return surplus(countBefore - countAfter) }
    let old = Self.values(of: before)
    let new = Self.values(of: after)
    // Points without a position are counted, and have no value.
    let isAlike = old.count == new.count
    let found =
      if isAlike {
        surplus(countBefore - countAfter) + changes(from: old, to: new)
      } else {
        surplus(old.count - new.count) + changesBesidesSurplus(from: old, to: new)
      }
    guard ignoresOrder, !found.isEmpty else { return found }
    let missingCount = Set(old).subtracting(new).count
    let addedCount = Set(new).subtracting(old).count
    // Values that were rounded, and have kept their order, are best told by how far they moved.
    if isAlike, missingCount > 0, addedCount > 0 { return found }
    let blankCount = (countBefore - old.count) - (countAfter - new.count)
    return surplus(missingCount - addedCount + blankCount) + change(count: min(missingCount, addedCount), gap: nil)
  }

  private static func values(of fields: [RecordField]) -> [RecordField.Value] {
    if fields.count == 1, let series = fields[0].value.series { return series.comparableValues }
    return fields.flatMap { $0.value.series?.comparableValues ?? [$0.value] }
  }

  private func changes(from old: [RecordField.Value], to new: [RecordField.Value]) -> [FieldDifference] {
    var count = 0
    var widest: Gap?
    for index in old.indices where !closeness.holds(old[index], new[index]) {
      count += 1
      if let gap = old[index].gap(to: new[index]), gap.amount > widest?.amount ?? 0 { widest = gap }
    }
    return change(count: count, gap: widest)
  }

  /// Nothing has changed if the shorter list stands within the longer one, in its order.
  private func changesBesidesSurplus(from old: [RecordField.Value], to new: [RecordField.Value]) -> [FieldDifference] {
    let (shorter, longer) = old.count < new.count ? (old, new) : (new, old)
    var foundCount = 0
    for value in longer where foundCount < shorter.count && closeness.holds(value, shorter[foundCount]) {
      foundCount += 1
    }
    guard foundCount < shorter.count else { return [] }
    let known = Set(longer)
    return change(count: max(1, shorter.count { !known.contains($0) }), gap: nil)
  }

  /// What is missing or, if `count` is negative, what was added.
  private func surplus(_ count: Int) -> [FieldDifference] {
    guard count != 0 else { return [] }
    guard count > 0 else { return [difference(.added, after[0], count: -count, of: countAfter)] }
    return [difference(.missing, before[0], count: count, of: countBefore)]
  }

  private func change(count: Int, gap: Gap?) -> [FieldDifference] {
    guard count > 0 else { return [] }
    var change = difference(.changed, before[0], count: count, of: countBefore)
    change.gap = gap
    return [change]
  }

  private func difference(_ kind: FieldDifference.Kind, _ field: RecordField, count: Int, of total: Int)
    -> FieldDifference
  {
    FieldDifference(kind: kind, field: field, extent: .init(count: count, total: total, unit: series[0].unit))
  }
}
