import FerryBasics

/// Finds how two lists of fields differ, in linear time. The order of fields is no difference, and nor is spelling.
package struct FieldComparison {
  /// Up to so many leftover values of one name are each held against all others, to find the nearest.
  private static let mostCompared: Int = 64

  /// A field's text without its spelling, as its record's type sees that.
  var meaning: (RecordField) -> String? = { _ in nil }
  /// Whether either side is of several records, so that a value which stands twice counts once.
  var ignoresRepeats: Bool = false
  /// Whether the result was merged from the sources, and so may say a thing more fully than one of them.
  var isOfMerge: Bool = false

  var tolerance: RecordComparison.Tolerance = RecordComparison.Tolerance()

  package init() {}

  /// Compares as records of a type would be compared.
  package init(for type: (any FacetedRecord.Type)?) {
    if let type = type as? any DetailedRecord.Type { meaning = type.meaning }
  }

  package func differences(from source: [RecordField], to result: [RecordField]) -> [FieldDifference] {
    var before = tolerance.heeded(source)[...]
    var after = tolerance.heeded(result)[...]
    if !ignoresRepeats {
      Self.dropEqualEnds(&before, &after)
      Self.dropEqualPairs(&before, &after)
    }
    guard !before.isEmpty || !after.isEmpty else { return [] }

    let inTables = takeDifferencesInTables(&before, &after)
    var indices: [String: Int] = [:]
    var groups: [(before: [RecordField], after: [RecordField])] = []
    func index(of field: RecordField) -> Int {
      let name = field.name.asciiLowercased
      if let known = indices[name] { return known }
      indices[name] = groups.count
      groups.append(([], []))
      return groups.count - 1
    }
    for field in before { groups[index(of: field)].before.append(field) }
    for field in after { groups[index(of: field)].after.append(field) }

    var found = inTables + groups.flatMap { differences(amongNamesakes: $0.before, $0.after) }
    found += moves(in: groups, besides: found)
    if isOfMerge { found.removeAll { $0.isSaid(in: $0.kind == .added ? source : result) } }
    return found.withoutPartsOfWholes
  }

  /// Compares the series that are columns of one table on both sides, and takes them out of the lists.
  private func takeDifferencesInTables(_ before: inout ArraySlice<RecordField>, _ after: inout ArraySlice<RecordField>)
    -> [FieldDifference]
  {
    let units = before.compactMap { $0.value.series?.rows == nil ? nil : $0.value.series?.unit }
    guard !units.isEmpty else { return [] }
    return units.withoutRepeats.flatMap { unit -> [FieldDifference] in
      guard let old = SeriesTable(of: unit, among: before), let new = SeriesTable(of: unit, among: after) else {
        return []
      }
      let (found, names) = old.differences(to: new, within: tolerance.distance)
      before.removeAll { names.contains($0.name) }
      after.removeAll { names.contains($0.name) }
      return found
    }
  }

  /// Most fields arrive as they were and in their order, which is seen without hashing.
  private static func dropEqualEnds(_ before: inout ArraySlice<RecordField>, _ after: inout ArraySlice<RecordField>) {
    let shorter = min(before.count, after.count)
    let leading = (0..<shorter).prefix { before[before.startIndex + $0].isPlainly(after[after.startIndex + $0]) }.count
    let trailing = (0..<shorter - leading).prefix { offset in
      before[before.endIndex - 1 - offset].isPlainly(after[after.endIndex - 1 - offset])
    }.count
    before = before.dropFirst(leading).dropLast(trailing)
    after = after.dropFirst(leading).dropLast(trailing)
  }

  /// The few fields of most records are found in another order faster by looking than by hashing.
  private static func dropEqualPairs(_ before: inout ArraySlice<RecordField>, _ after: inout ArraySlice<RecordField>) {
    guard !before.isEmpty, !after.isEmpty, before.count <= mostCompared, after.count <= mostCompared else { return }
    // A bit for each of the result's fields.
    var paired: UInt64 = 0
    func bit(of index: Int) -> UInt64 { 1 << (index - after.startIndex) }

    var unpaired: [RecordField] = []
    for own in before.indices {
      let twin = after.indices.first { paired & bit(of: $0) == 0 && before[own].isPlainly(after[$0]) }
      if let twin { paired |= bit(of: twin) } else { unpaired.append(before[own]) }
    }
    guard paired != 0 else { return }
    before = unpaired[...]
    after = after.indices.filter { paired & bit(of: $0) == 0 }.map { after[$0] }[...]
  }

  private func differences(amongNamesakes before: [RecordField], _ after: [RecordField]) -> [FieldDifference] {
    if before.count == 1, after.count == 1, before[0].isPlainly(after[0]) { return [] }
    if before.count + after.count == 1, let lone = before.first ?? after.first, !lone.isSeries {
      return [FieldDifference(kind: after.isEmpty ? .missing : .added, field: lone)]
    }
    let closeness = Closeness(of: before.first ?? after[0], within: tolerance.distance)
    if before.contains(where: \.isSeries) || after.contains(where: \.isSeries) {
      return SeriesComparison(before, after, ignoresOrder: ignoresRepeats, closeness: closeness).differences
    }
    var missing = before
    var added = after
    cancel(&missing, &added) { $0.value }
    cancel(&missing, &added, by: plainValue)
    var changes: [FieldDifference] = []
    var unpaired: [RecordField] = []
    var candidates = added[...]
    for field in missing {
      guard let other = Self.takeNearest(to: field, from: &candidates) else {
        unpaired.append(field)
        continue
      }
      guard !closeness.holds(field.value, other.value) else { continue }
      changes.append(
        FieldDifference(kind: .changed, field: field, replacement: other.value, gap: field.value.gap(to: other.value)))
    }
    return unpaired.map { FieldDifference(kind: .missing, field: $0) } + changes
      + candidates.map { FieldDifference(kind: .added, field: $0) }
  }

  /// A field's value without its spelling.
  func plainValue(of field: RecordField) -> RecordField.Value {
    (meaning(field) ?? field.value.text?.withoutLayout).map { .text($0) } ?? field.value
  }

  /// Takes out of both lists what they have in common by a key.
  private func cancel(
    _ own: inout [RecordField], _ other: inout [RecordField], by key: (RecordField) -> RecordField.Value
  ) {
    guard !own.isEmpty, !other.isEmpty else { return }
    if own.count == 1, other.count == 1 {
      // Most names have one value on either side, which needs no hashing.
      guard key(own[0]) == key(other[0]) else { return }
      own = []
      other = []
      return
    }
    let ownKeys = own.map(key)
    let otherKeys = other.map(key)
    own = remainder(of: own, keyed: ownKeys, without: otherKeys)
    other = remainder(of: other, keyed: otherKeys, without: ownKeys)
  }

  private func remainder(of fields: [RecordField], keyed keys: [RecordField.Value], without others: [RecordField.Value])
    -> [RecordField]
  {
    var supply: [RecordField.Value: Int] = [:]
    for key in others { supply[key, default: 0] += 1 }
    return zip(fields, keys).compactMap { field, key in
      let count = supply[key] ?? 0
      // Where repeats count once, a value that has been met serves for all of its like.
      supply[key] = ignoresRepeats ? 1 : max(0, count - 1)
      return count > 0 ? nil : field
    }
  }

  private static func takeNearest(to field: RecordField, from candidates: inout ArraySlice<RecordField>) -> RecordField?
  {
    guard candidates.count > 1, candidates.count <= mostCompared else { return candidates.popFirst() }
    let gaps = candidates.map { field.value.gap(to: $0.value)?.amount ?? .infinity }
    let nearest = gaps.indices.min { gaps[$0] < gaps[$1] } ?? 0
    return candidates.remove(at: candidates.startIndex + nearest)
  }
}

extension RecordField {
  var isSeries: Bool { if case .series = value { true } else { false } }

  fileprivate func isPlainly(_ other: RecordField) -> Bool {
    name == other.name && !isSeries && value == other.value && anchor == other.anchor
  }
}

extension FieldDifference {
  /// Whether fields of the same facet have all that its text says, as a full name has a given name.
  fileprivate func isSaid(in fields: [RecordField]) -> Bool {
    guard let words = field.value.text?.words, !words.isEmpty else { return false }
    let texts = fields.lazy.filter { $0.facet == field.facet }.compactMap(\.value.text)
    // A number may have gained its country's code, and lost the 0 of its trunk.
    let digits = words.joined().drop { $0 == "0" }
    if digits.allSatisfy(\.isNumber), digits.count >= Self.fewestTellingDigits {
      return texts.contains { $0.words.joined().hasSuffix(digits) }
    }
    return Set(words).isSubset(of: texts.flatMap(\.words))
  }

  private static let fewestTellingDigits: Int = 5
}

extension String {
  /// The runs of letters and digits, in lower case.
  var words: [String] { lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init) }
}

extension [FieldDifference] {
  /// Where laps are missing, it goes without saying that their calories are.
  fileprivate var withoutPartsOfWholes: [FieldDifference] {
    let wholes = filter { $0.kind != .changed && $0.extent != nil && $0.field.facet.whole == nil }
    guard !wholes.isEmpty else { return self }
    return filter { part in
      !wholes.contains { whole in
        let isWithin = whole.isTotal || part.extent?.count ?? .max <= whole.extent?.count ?? 0
        return whole.kind == part.kind && whole.field.facet == part.field.facet.whole && isWithin
      }
    }
  }
}
