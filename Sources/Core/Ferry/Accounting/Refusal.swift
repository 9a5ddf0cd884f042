import FerryBasics

/// The conditions under which a step declines a record.
struct Refusal: Sendable {
  /// Why the record is declined, or `nil` if it is not.
  let reason: @Sendable (any Sendable) -> String?

  init<Record>(_ text: String, when condition: @escaping @Sendable (Record) -> Bool, after earlier: Refusal?) {
    reason = { value in
      if let first = earlier?.reason(value) { return first }
      return lending(value, as: Record.self, to: condition) ? text : nil
    }
  }

  /// A reason in other words, if the record does have what it is said to lack, but in no valid spelling.
  static func clarifying(_ reason: String, of record: (any FacetedRecord)?) -> String {
    let opening = "it has no "
    guard reason.hasPrefix(opening), case let lacking = reason.dropFirst(opening.count),
      let field = record?.fields.first(where: { $0.name == lacking || $0.facet.name == lacking }),
      let text = field.value.text
    else { return reason }
    return "its \(field.name) '\(text.excerpt)' is not valid"
  }
}
