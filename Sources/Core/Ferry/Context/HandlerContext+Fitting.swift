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
    let fittedFields = fields(of: fitted)
    let differences = FieldComparison(for: Record.self).differences(from: fields(of: record), to: fittedFields)
    guard !differences.isEmpty else { return }
    var own = RecordAccount(
      location: shown(location ?? self.location), name: record.recordName, kind: record.recordKind)
    for entry in FittingLosses(differences, leaving: fittedFields).entries(because: reason) { own.note(entry) }
    // A record that was held back has an account of its own, since another may be in hand.
    guard location == nil, account.openRecord != nil else { return account.transfer.settle(own) }
    for entry in own.entries { account.openRecord?.note(entry) }
  }
}
