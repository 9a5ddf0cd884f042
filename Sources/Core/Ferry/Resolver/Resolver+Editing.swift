@_spi(Plugins) import FerryBasics

extension Resolver {
  /// The items with edits that plugins have registered, which run in their order once the items are loaded or written.
  ///
  /// Each edit is spelled as on the command line, such as `course` or `crop=1km..9km`. Unlike a `map`, an edit can reach
  /// a file's headers too. See ``RecordEdit``.
  ///
  /// - Throws: ``TransferError/Code/invalidOption`` for an edit that no plugin has, or a value that it does not take.
  public func editing(_ items: [ItemProvider], with edits: [String]) throws -> [ItemProvider] {
    var sequences: [EditSequence] = []
    for spelling in edits {
      let (name, value) = spelling.parted(at: "=") ?? (spelling, "")
      let edit = try edit(named: name.trimmed)
      if sequences.last?.canAppend(edit) == true {
        try sequences[sequences.count - 1].append(edit, with: value)
      } else {
        sequences.append(try EditSequence(edit, with: value, in: catalog))
      }
    }
    return sequences.reduce(items) { $0.adding(Stage(taking: $1.recordType, others: .keep, .edit($1))) }
  }

  /// The fields that these edits name, which records of the input should have.
  package func selections(in edits: [String]) -> [FieldSelection] {
    edits.compactMap { spelling in
      guard let (name, value) = spelling.parted(at: "="), let isOfKept = try? edit(named: name.trimmed).keepsNamedFields
      else { return nil }
      return FieldSelection(value, isOfKept: isOfKept)
    }
  }

  private func edit(named name: String) throws -> RecordEdit {
    if let edit = catalog.edits.first(where: { $0.name.asciiLowercased == name.asciiLowercased }) { return edit }
    let known = catalog.edits.map(\.usage).listed.nonBlank
    throw TransferError(.invalidOption, "there is no edit '\(name.excerpt)'", advice: known.map { "there are \($0)" })
  }
}
