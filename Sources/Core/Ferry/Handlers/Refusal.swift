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
}
