/// Something that a record stores besides what it says, such as what it was in its file.
package protocol NoValueOfItsOwn {}

/// Bookkeeping that takes no part in equality.
@_spi(Plugins) public struct Uncompared<Value: Sendable>: Hashable, Sendable, NoValueOfItsOwn {
  /// The value.
  public var value: Value

  /// Wraps a value.
  @inlinable public init(_ value: Value) { self.value = value }

  /// Always `true`.
  @inlinable public static func == (_: Uncompared, _: Uncompared) -> Bool { true }
  /// Hashes nothing.
  @inlinable public func hash(into _: inout Hasher) {}
}
