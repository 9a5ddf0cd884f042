/// Any JSON. Numbers keep their digits, and objects the order of their members, so a rewrite changes nothing.
public enum JSONValue: Hashable, Sendable {
  /// `null`.
  case null
  /// `true` or `false`.
  case boolean(Bool)
  /// A number.
  case number(Number)
  /// A string, without its escapes.
  case string(String)
  /// An array.
  case array([JSONValue])
  /// An object. A key may occur more than once.
  case object([Member])

  /// A number as it is spelled. `1` and `1.0` are not equal.
  public struct Number: Hashable, Sendable, CustomStringConvertible {
    /// The spelling, which is always one that JSON allows.
    public let description: String

    /// Makes a number of this spelling, unless JSON has no such.
    public init?(spelling: String) {
      guard spelling.isJSONNumber else { return nil }
      description = spelling
    }

    /// Makes a number with the fewest digits that read back as `value`, unless that is infinite or no number.
    public init?(_ value: Double) { self.init(spelling: value.decimalText) }

    /// Makes a whole number.
    public init(_ value: Int) { description = String(value) }

    init(checked spelling: String) { description = spelling }

    /// The nearest `Double`, or `nil` if the number is too large for one.
    public var value: Double? { description.decimalValue ?? Double(description).flatMap { $0.isFinite ? $0 : nil } }
  }

  /// A key of an object, with its value.
  public struct Member: Hashable, Sendable {
    /// The key.
    public var key: String
    /// The value.
    public var value: JSONValue

    /// Makes a member.
    public init(_ key: String, _ value: JSONValue) {
      self.key = key
      self.value = value
    }
  }

  /// The text, if this is a string.
  public var string: String? { if case .string(let text) = self { text } else { nil } }

  /// The elements, if this is an array.
  public var elements: [JSONValue]? { if case .array(let elements) = self { elements } else { nil } }

  /// The members, if this is an object.
  public var members: [Member]? { if case .object(let members) = self { members } else { nil } }

  /// The value of the first member with this key, if this is an object that has one.
  public subscript(key: String) -> JSONValue? { members?.first { $0.key == key }?.value }
}
