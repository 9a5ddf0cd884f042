/// A record whose fields can be changed by their names, so that code which does not know its type can edit it in place.
///
/// With it, `drop` and `keep` work, and `hide` takes a position out of a record instead of leaving the record out. And what a stage changes in a copy
/// of another type comes back to the record, which keeps all else.
public protocol EditableRecord: RedactableRecord {
  /// Gives the field of that name a value, or takes it out.
  ///
  /// - Returns: `false` if the record has no room for that, and has stayed as it was.
  mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool
}
