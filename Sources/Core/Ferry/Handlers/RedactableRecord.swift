/// A record that can be without some of its fields, which gives it the edits `drop` and `keep`.
public protocol RedactableRecord: FacetedRecord {
  /// Takes out the fields that the selection removes, and all that could still tell their values.
  ///
  /// What it gives up only to be sure, it reports to the context.
  ///
  /// - Returns: `false` if it cannot be without one of them. The transfer then fails, unless it is a header, which is left out.
  mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool
}

extension EditableRecord {
  /// Sets each of the fields to `nil`.
  public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    for field in fields where selection.removes(field) { _ = setField(field.name, to: nil) }
    return !fields.contains(where: selection.removes)
  }
}
