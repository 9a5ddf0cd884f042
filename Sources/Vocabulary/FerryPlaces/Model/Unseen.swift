/// Bookkeeping that takes no part in equality.
struct Unseen<Value: Sendable>: Hashable, Sendable {
  var value: Value

  init(_ value: Value) { self.value = value }

  static func == (_: Unseen, _: Unseen) -> Bool { true }
  func hash(into _: inout Hasher) {}
}
