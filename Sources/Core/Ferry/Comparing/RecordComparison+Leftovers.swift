import FerryBasics

// What the readers of a comparison have left out is in no record, and may differ all the same.
extension RecordComparison {
  /// Adds what was skipped and could hold records, and what was dropped on only one side.
  ///
  /// - Parameters:
  ///   - sources: What the readers of the sources have left out.
  ///   - results: The same of the result.
  ///   - types: The types, by which a photo in an archive is known.
  ///   - tolerance: What is passed over.
  mutating func add(
    leftovers sources: [LossTally.Leftover], _ results: [LossTally.Leftover], _ types: TypeTree, _ tolerance: Tolerance
  ) {
    for leftover in sources where leftover.mayHoldRecords(types) {
      let words =
        leftover.example.detail.nonBlank ?? "it is " + (leftover.facet.countedThings?.singular ?? "unread").withArticle
      addUnread(at: leftover.example.location, because: words)
    }
    var comparison = FieldComparison()
    comparison.ignoresRepeats = true
    comparison.tolerance = tolerance
    let differences = comparison.differences(from: sources.flatMap(\.values), to: results.flatMap(\.values))
    guard !differences.isEmpty else { return }
    let files = (sources + results).filter { !$0.values.isEmpty }.map { Location(file: $0.example.location.file) }
    changed.append(Entry(name: nil, kind: Entry.file, locations: files.withoutRepeats, differences: differences))
  }
}

extension LossTally.Leftover {
  /// Whether it was skipped unseen. A reader that knows what it skips, such as a row of sums, gives its text.
  fileprivate func mayHoldRecords(_ types: TypeTree) -> Bool {
    guard kind == .skipped, fields.isEmpty else { return false }
    let name = FileName(String((example.location.file ?? "").prefix { $0 != ")" }.split(separator: "(").last ?? ""))
    return name.extension.map { !types.type(extension: $0).conforms(to: .image) } ?? true
  }

  /// Its fields or, where those do not say what was there, its words.
  fileprivate var values: [RecordField] {
    guard kind == .dropped || !fields.isEmpty, facet != .unknown else { return [] }
    guard !fields.isEmpty else { return [RecordField(facet.name, facet, .text(example.detail))] }
    return fields.map { $0.value == .text("") ? $0.holding(.text(example.detail)) : $0 }
  }
}
