extension HandlerContext {
  /// Reports all that fitting a record to a format has changed: what was left out, rounded or cut, and made up.
  ///
  /// A writer first makes a record that its format can hold exactly, calls this, and then encodes that record with no
  /// further decisions. So no change can go unreported.
  ///
  /// - Parameters:
  ///   - record: The record as the writer got it.
  ///   - fitted: The record as it will be written.
  ///   - location: The ``location`` that it had, if the writer has held it back.
  ///   - reason: Why a field had to change, such as "FIT has whole seconds". The report adds by how much it did.
  public func reportChanges<Record: FacetedRecord>(
    from record: Record, to fitted: Record, at location: Location? = nil,
    because reason: (FieldDifference) -> String? = { _ in nil }
  ) {
    // What the handler declares that it drops has been reported already.
    func fields(of record: Record) -> [RecordField] { record.fields.filter { fidelity.fate(of: $0.facet) != .dropped } }
    let differences = FieldComparison(for: Record.self).differences(from: fields(of: record), to: fields(of: fitted))
    guard !differences.isEmpty else { return }
    var own = RecordAccount(
      location: shown(location ?? self.location), name: record.recordName, kind: record.recordKind)
    for entry in differences.entries(because: reason) { own.note(entry) }
    // A record that was held back has an account of its own, since another may be in hand.
    guard location == nil, account.openRecord != nil else { return account.transfer.settle(own) }
    for entry in own.entries { account.openRecord?.note(entry) }
  }
}

extension [FieldDifference] {
  fileprivate func entries(because reason: (FieldDifference) -> String?) -> [RecordAccount.Entry] {
    let missing = filter { $0.kind == .missing && !$0.field.isSeries }
    let added = filter { $0.kind == .added && !$0.field.isSeries }
    return compactMap { difference in
      let field = difference.harmedField
      var entry = RecordAccount.Entry(kind: difference.lossKind, facet: field.facet, fields: [field])
      let measure = difference.kind == .changed ? difference.detail : nil
      entry.detail = [reason(difference), measure].compactMap(\.self).joined(separator: ": ")
      // A value that has only gone into another place, as a name into the notes, is neither lost nor made up.
      if difference.kind == .added, missing.contains(where: { $0.field.value == field.value }) { return nil }
      if difference.kind == .missing, let home = added.first(where: { $0.field.value == field.value }) {
        entry.kind = .approximated
        entry.detail =
          home.field.facet == field.facet ? "it became \(home.field.title)" : "put into the \(home.field.title)"
      }
      return entry
    }
  }
}
