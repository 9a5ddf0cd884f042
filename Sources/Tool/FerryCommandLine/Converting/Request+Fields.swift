@_spi(Plugins) import FerryKit

// A misspelled field would pass for one that no record has, and let through what was to go.
extension Request {
  /// Throws unless a record in the items has each field that a test or an edit names.
  ///
  /// For a test and for `keep` it is enough that a record type declares it.
  func checkFields(in items: [ItemProvider]) async throws {
    guard !tests.isEmpty || !edits.isEmpty else { return }
    let declared = resolver.fieldNames.union(FieldTest.ownFields)
    let looselyDeclared = Set(declared.map(\.looseFieldName))
    let ofTests = tests.map(\.field).filter { !declared.contains($0) }.map { (name: $0, isOfTest: true) }
    let ofEdits = resolver.selections(in: edits).flatMap { selection in
      selection.names.filter { !selection.isOfKept || !looselyDeclared.contains($0.looseFieldName) }
    }
    let unmet = Locked(ofTests + ofEdits.map { (name: $0, isOfTest: false) })
    let known = Locked(Set<String>())
    for item in items where !unmet.withLock(\.isEmpty) {
      for reading in resolver.readings(of: item) {
        // What is wrong with a file is the conversion's to say.
        _ = try? await resolver.inspect(item, as: reading, options: options) { record in
          let fields = (record as? any FacetedRecord)?.fields ?? []
          let names = Set((fields.map(\.name) + fields.compactMap(\.topic?.name)).map(\.asciiLowercased))
          known.withLock { $0.formUnion(names) }
          unmet.withLock { unmet in
            unmet.removeAll { name, isOfTest in
              isOfTest ? names.contains(name) : fields.contains { $0.isCalled(oneOf: [name.looseFieldName]) }
            }
          }
          if unmet.withLock(\.isEmpty) { throw CancellationError() }
        }
      }
    }
    try Task.checkCancellation()
    guard let (field, isOfTest) = unmet.withLock(\.first) else { return }
    let candidates = known.withLock(\.self).union(isOfTest ? declared : [])
    let advice = field.suggestion(among: candidates.sorted()) ?? "'\(session.tool) info' lists a file's fields"
    throw UsageError("no record has a field '\(field.excerpt)'; \(advice)", command: "convert")
  }
}
