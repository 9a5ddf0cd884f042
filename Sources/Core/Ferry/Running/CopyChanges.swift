/// What a stage has changed in a copy of a record, to be put into the record itself.
struct CopyChanges {
  /// The record with the changes that it has room for.
  private(set) var value: any Sendable
  private(set) var isChanged: Bool = false
  /// The fields of the changes that it has no room for.
  private(set) var misfits: [RecordField] = []

  init(to original: any Sendable) { value = original }

  /// Takes what differs between a copy and what the stage has made of it.
  ///
  /// - Parameters:
  ///   - copy: The copy.
  ///   - results: What the stage has made of it.
  ///   - isOfWhole: Whether the copy stands for the record, and not for something in it, such as a cache's child.
  mutating func add(from copy: any Sendable, to results: [any Sendable], isOfWhole: Bool) {
    // An extension may have a value that is called as one of the record's own is.
    func key(of field: RecordField) -> String { "\(field.facet) \(field.name)" }
    let before = Dictionary(grouping: FieldComparison.fields(of: copy), by: key)
    let after = Dictionary(grouping: results.flatMap(FieldComparison.fields(of:)), by: key)
    for key in Set(before.keys).union(after.keys).sorted() where before[key] != after[key] {
      let (old, new) = (before[key] ?? [], after[key] ?? [])
      if isOfWhole, old.count <= 1, new.count <= 1, let field = (old + new).first, set(field, to: new.first?.value) {
        continue
      }
      misfits += new.isEmpty ? old : new
    }
  }

  private mutating func set(_ field: RecordField, to new: RecordField.Value?) -> Bool {
    guard var record = value as? any EditableRecord, Self.mayHold(field, in: record),
      record.setField(field.name, to: new)
    else { return false }
    value = record
    isChanged = true
    return true
  }

  /// A property of a place that happens to be called "name" is not the record's name.
  private static func mayHold(_ field: RecordField, in record: any EditableRecord) -> Bool {
    let isCommon = [.name, .summary, .coordinate, .link, .image].contains(field.facet)
    return isCommon || record.fields.contains { $0.name == field.name && $0.facet == field.facet }
  }
}
