@_spi(Plugins) import FerryBasics

extension RecordComparison {
  /// Compares records that are at hand. ``Resolver/compare(_:with:allowing:options:)`` compares files of any formats.
  public init<Record: Sendable>(
    _ sources: [Record], with results: [Record], allowing tolerance: Tolerance = Tolerance()
  ) {
    func compared(_ records: [Record]) -> [ComparedRecord] {
      zip(1..., records).map { ComparedRecord(TrackedRecord($1, at: Location(record: $0))) }
    }
    self.init(sources: compared(sources), results: compared(results), tolerance: tolerance)
  }

  /// - Parameters:
  ///   - sources: The records before, with any headers.
  ///   - results: The records after.
  ///   - skippedCount: For the output of one transfer, how many records that has skipped. Nothing was merged then.
  ///   - tolerance: What is passed over.
  init(
    sources: [ComparedRecord], results: [ComparedRecord], skippedCount: Int? = nil, tolerance: Tolerance = Tolerance()
  ) {
    var pairing = Pairing(sources.contents, results.contents, allowsMerges: skippedCount == nil)
    if let skippedCount { pairing.pairRestInOrder(sparing: skippedCount) }
    self.init(sources, results, pairing, tolerance)
  }

  /// Compares each source with the result at its position, which spares all searching, if that looks right.
  init?(inOrder sources: [ComparedRecord], results: [ComparedRecord]) {
    guard let pairing = Pairing(inOrder: sources.contents, results.contents) else { return nil }
    self.init(sources, results, pairing, Tolerance())
  }

  private init(_ sources: [ComparedRecord], _ results: [ComparedRecord], _ pairing: Pairing, _ tolerance: Tolerance) {
    self.init()
    let before = sources.contents
    let after = results.contents
    missing = pairing.loneSources.map { Entry(sources: [before[$0]], results: []) }
    added = pairing.loneResults.map { Entry(sources: [], results: [after[$0]]) }
    for group in pairing.groups.sorted(by: { $0.sources[0] < $1.sources[0] }) {
      guard !group.isEqual || group.isMerge else {
        sameCount += 1
        continue
      }
      let own = group.sources.sorted().map { before[$0] }
      let other = group.results.map { after[$0] }
      let differences = Self.differences(from: own, to: other, tolerance, isMerge: group.isMerge)
      for record in own + other { record.forgetFields() }
      guard !differences.isEmpty else {
        sameCount += own.count
        continue
      }
      var entry = Entry(sources: own, results: other)
      entry.differences = differences
      changed.append(entry)
    }
    compareHeaders(sources.filter(\.isHeader), results.filter(\.isHeader), tolerance)
  }

  /// All that the files of one side say of themselves is one entry.
  private mutating func compareHeaders(_ sources: [ComparedRecord], _ results: [ComparedRecord], _ tolerance: Tolerance)
  {
    let differences = Self.differences(from: sources, to: results, tolerance, ignoresRepeats: true)
    guard !differences.isEmpty else { return }
    let files = (sources + results).filter { !$0.fields.isEmpty }.map { Location(file: $0.location.file) }
    changed.append(Entry(name: nil, kind: Entry.file, locations: files.withoutRepeats, differences: differences))
  }

  /// The fields of both sides in the version of the first source, unless that respells nothing.
  private static func inOneVersion(_ sources: [ComparedRecord], _ results: [ComparedRecord])
    -> (before: [RecordField], after: [RecordField])?
  {
    guard let model = sources.first, model.value is any VersionedRecord else { return nil }
    let records = sources + results
    let respelled = records.map { $0.fields(spelledLike: model) }
    guard respelled.contains(where: { $0 != nil }) else { return nil }
    let fields = zip(records, respelled).map { $1 ?? $0.fields }
    return (Array(fields[..<sources.count].joined()), Array(fields[sources.count...].joined()))
  }

  private static func differences(
    from sources: [ComparedRecord], to results: [ComparedRecord], _ tolerance: Tolerance, isMerge: Bool = false,
    ignoresRepeats: Bool = false
  ) -> [FieldDifference] {
    var comparison = FieldComparison(for: sources.first?.faceted.map { type(of: $0) })
    comparison.ignoresRepeats = ignoresRepeats || sources.count > 1 || results.count > 1
    comparison.isOfMerge = isMerge
    comparison.tolerance = tolerance
    var found = comparison.differences(from: sources.allFields, to: results.allFields)
    if !found.isEmpty, let (before, after) = inOneVersion(sources, results) {
      let fewer = comparison.differences(from: before, to: after)
      if fewer.count <= found.count { found = fewer }
    }
    if !found.isEmpty, sources.count > 1 || results.count > 1, !isMerge {
      // Of a shape that has become a record of its own, or the other way round, the position only says where it starts.
      let shapes = (sources + results).allFields.filter { $0.isSeries && $0.isWhereItIs }
      let starts = Set(shapes.flatMap { $0.value.series?.runs.compactMap(\.first) ?? [] })
      func isNoStart(_ field: RecordField) -> Bool { field.facet != .coordinate || !starts.contains(field.value) }
      let fewer = comparison.differences(
        from: sources.allFields.filter(isNoStart), to: results.allFields.filter(isNoStart))
      if fewer.count < found.count { found = fewer }
    }
    guard !found.isEmpty else { return [] }
    return withoutEffectsOfConversion(found.map { $0.marked(among: sources, results) }, sources, results)
  }

  /// What differs only because a record had to be brought to another type is no difference between the files.
  private static func withoutEffectsOfConversion(
    _ differences: [FieldDifference], _ sources: [ComparedRecord], _ results: [ComparedRecord]
  ) -> [FieldDifference] {
    let records = sources + results
    let blurred = Dictionary(grouping: records.flatMap(\.blurredFields), by: \.name).mapValues { Set($0.map(\.value)) }
    let cutCounts = Dictionary(results.flatMap(\.cutSeries).map { ($0.name, $0.valueCount) }, uniquingKeysWith: max)
    guard !blurred.isEmpty || !cutCounts.isEmpty else { return differences }
    let carriers = Set(records.flatMap(\.carriers))
    return differences.filter { difference in
      let field = difference.field
      let isBlurred = blurred[field.name]?.contains(field.value) == true
      // Samples without a position, which the other type could not take, are still in the file.
      let cutCount = difference.kind == .missing ? cutCounts[field.name] : nil
      let isCut = cutCount.map { $0 >= difference.extent?.count ?? .max } ?? false
      return !isBlurred && !isCut && !(carriers.contains(field.facet) && difference.onlyAdds)
    }
  }
}

extension [ComparedRecord] {
  fileprivate var contents: [ComparedRecord] { filter { !$0.isHeader } }

  /// Nearly always there is one record, whose fields then need no copying.
  fileprivate var allFields: [RecordField] { count == 1 ? self[0].fields : flatMap(\.fields) }
}

extension RecordComparison.Entry {
  fileprivate init(sources: [ComparedRecord], results: [ComparedRecord]) {
    let all = sources + results
    self.init(
      name: all.lazy.compactMap(\.name).first, kind: all[0].kind, locations: all.map(\.location).withoutRepeats,
      sourceCount: sources.count)
    func partCount(_ records: [ComparedRecord]) -> Int {
      records.count + records.flatMap { $0.detailed?.containedRecords.values.map(\.self) ?? [] }.reduce(0, +)
    }
    hasGainedParts = partCount(results) > partCount(sources)
    if sources.isEmpty { addedValues = results.allFields.flatMap(\.value.singleValues) }
  }
}

extension FieldDifference {
  /// Longer lists are not searched, so that the time stays linear.
  private static let mostSearchedFields: Int = 256

  /// The difference, marked if the other side has its text or its time in another field.
  fileprivate func marked(among sources: [ComparedRecord], _ results: [ComparedRecord]) -> FieldDifference {
    let others = kind == .added ? sources : results
    var marked = self
    if field.topic == nil, field.title == field.facet.title, let record = (sources.first ?? results.first)?.faceted {
      marked.needsName = !type(of: record).fieldNames.isEmpty && !type(of: record).fieldNames.contains(field.name)
    }
    guard kind != .changed, others.count == 1, others[0].fields.count <= Self.mostSearchedFields else { return marked }
    marked.isRestated = others[0].fields.contains { other in
      if case .time = field.value { return other.name != field.name && other.value == field.value }
      guard let text = field.value.text else { return false }
      // One format has a colour in an extension, and another in a property of its own.
      if text.isColour, other.name != field.name, other.value.spelling == field.value.spelling { return true }
      guard kind == .added else {
        let mayStandIn = other.facet == field.facet || (other.facet == .name && field.facet == .summary)
        return mayStandIn && other.name != field.name && other.value == field.value
      }
      return other.value.text?.containsBytes(of: text) == true
    }
    return marked
  }

  /// Whether the result has all that the source had, as notes have to which something was appended.
  var onlyAdds: Bool {
    guard kind == .changed else { return kind == .added }
    guard let own = field.value.text, let other = replacement?.text else { return false }
    return Set(own.words).isSubset(of: other.words)
  }
}
