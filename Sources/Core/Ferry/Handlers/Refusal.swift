/// The conditions under which a step declines a record.
struct Refusal: Sendable {
  /// Why the record is declined, or `nil` if it is not.
  let reason: @Sendable (any Sendable) -> String?

  init<Record>(_ text: String, when condition: @escaping @Sendable (Record) -> Bool, after earlier: Refusal?) {
    reason = { value in
      if let first = earlier?.reason(value) { return first }
      guard let record = value as? Record, condition(record) else { return nil }
      return text
    }
  }
}
