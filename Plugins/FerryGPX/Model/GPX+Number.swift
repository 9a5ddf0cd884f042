import FerryKit

extension GPX {
  /// A number as the file spells it, so that it keeps every digit, and an odd value stays as it was.
  public struct Number: Hashable, Sendable, CustomStringConvertible, ExpressibleByFloatLiteral,
    ExpressibleByIntegerLiteral
  {
    /// The spelling.
    public let description: String

    /// Makes a number of this spelling.
    public init(spelling: String) { description = spelling }
    /// Makes a number with the fewest digits that read back as `value`.
    public init(_ value: Double) { description = value.decimalText }
    /// Makes a whole number.
    public init(_ value: Int) { description = String(value) }
    /// Makes a number from a literal.
    public init(floatLiteral value: Double) { self.init(value) }
    /// Makes a whole number from a literal.
    public init(integerLiteral value: Int) { self.init(value) }

    /// The value, or `nil` if the spelling is no number.
    public var value: Double? { description.decimalValue }
  }

  /// The kind of a satellite fix. Files hold others besides these.
  public struct Fix: Hashable, Sendable, RawRepresentable {
    /// The spelling.
    public let rawValue: String

    /// Makes a fix of this spelling.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The receiver had no fix.
    public static let noFix: Fix = Fix(rawValue: "none")
    /// A position without elevation.
    public static let twoDimensional: Fix = Fix(rawValue: "2d")
    /// A position with elevation.
    public static let threeDimensional: Fix = Fix(rawValue: "3d")
    /// Differential GPS.
    public static let differential: Fix = Fix(rawValue: "dgps")
    /// The military signal.
    public static let precise: Fix = Fix(rawValue: "pps")
  }
}
