@_spi(Plugins) import FerryBasics

// The edits that take fields out of records of any type. They fail closed.
extension RecordEdit {
  static var drop: RecordEdit {
    selecting(
      "drop", isOfKept: false, help: "Remove these fields, by the names that 'info' lists", example: "summary,email")
  }

  static var keep: RecordEdit {
    selecting("keep", isOfKept: true, help: "Remove all fields but these", example: "name,phone")
  }

  private static func selecting(_ name: String, isOfKept: Bool, help: String, example: String) -> RecordEdit {
    var edit = RecordEdit(
      ofEveryRecord: name, help: help, example: example, parse: { FieldSelection($0, isOfKept: isOfKept) },
      apply: removing)
    edit.keepsNamedFields = isOfKept
    return edit
  }

  @Sendable private static func removing(from value: any Sendable, _ general: FieldSelection, _ context: HandlerContext)
    throws -> [any Sendable]
  {
    context.account.transfer.hasRemovedFields = true
    let faceted = value as? any FacetedRecord
    // A record that lists no fields may hold anything.
    let fields = faceted?.fields ?? [RecordField("value", .unknown, .text(String(describing: value)))]
    let selection = general.applied(to: fields)
    let going = fields.filter(selection.removes)
    if var record = value as? any RedactableRecord, record.removeFields(selection, context) {
      for field in going where !selection.isAskedToRemove(field) {
        context.report(.dropped, field, "it repeats a value that was to go")
      }
      return [record]
    }
    if faceted?.isHeader == true { return going.isEmpty && !(value is any RedactableRecord) ? [value] : [] }
    guard !going.isEmpty else { return [value] }
    let subject = (faceted?.recordKind ?? .record).singular.withArticle
    let names = going.map { "'\($0.name.excerpt)'" }.withoutRepeats
    throw TransferError(
      .invalidOption, "\(subject) cannot be without \(names.count > 1 ? "all of " : "")\(names.abridged)")
  }
}
