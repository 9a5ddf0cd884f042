/// A value that takes no part in the equality of what holds it.
struct Uncompared<Value: Sendable>: Hashable, Sendable {
  let value: Value

  init(_ value: Value) { self.value = value }

  static func == (_: Uncompared, _: Uncompared) -> Bool { true }
  func hash(into _: inout Hasher) {}
}
