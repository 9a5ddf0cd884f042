// Names for bytes, so that a parser can say `case .lineFeed`. For a letter, use `UInt8(ascii:)`.
extension UInt8 {
  /// The byte zero.
  @_spi(Plugins) @inlinable public static var null: UInt8 { 0x00 }
  /// A tab.
  @_spi(Plugins) @inlinable public static var tab: UInt8 { UInt8(ascii: "\t") }
  /// A line feed.
  @_spi(Plugins) @inlinable public static var lineFeed: UInt8 { UInt8(ascii: "\n") }
  /// A carriage return.
  @_spi(Plugins) @inlinable public static var carriageReturn: UInt8 { UInt8(ascii: "\r") }
  /// A space. All bytes below it are control characters.
  @_spi(Plugins) @inlinable public static var space: UInt8 { UInt8(ascii: " ") }
  /// `!`
  @_spi(Plugins) @inlinable public static var exclamationMark: UInt8 { UInt8(ascii: "!") }
  /// `"`
  @_spi(Plugins) @inlinable public static var quote: UInt8 { UInt8(ascii: "\"") }
  /// `#`
  @_spi(Plugins) @inlinable public static var numberSign: UInt8 { UInt8(ascii: "#") }
  /// `%`
  @_spi(Plugins) @inlinable public static var percent: UInt8 { UInt8(ascii: "%") }
  /// `&`
  @_spi(Plugins) @inlinable public static var ampersand: UInt8 { UInt8(ascii: "&") }
  /// `'`
  @_spi(Plugins) @inlinable public static var apostrophe: UInt8 { UInt8(ascii: "'") }
  /// `+`
  @_spi(Plugins) @inlinable public static var plus: UInt8 { UInt8(ascii: "+") }
  /// `,`
  @_spi(Plugins) @inlinable public static var comma: UInt8 { UInt8(ascii: ",") }
  /// `-`
  @inlinable public static var hyphen: UInt8 { UInt8(ascii: "-") }
  /// `.`
  @_spi(Plugins) @inlinable public static var period: UInt8 { UInt8(ascii: ".") }
  /// `/`
  @_spi(Plugins) @inlinable public static var slash: UInt8 { UInt8(ascii: "/") }
  /// `:`
  @_spi(Plugins) @inlinable public static var colon: UInt8 { UInt8(ascii: ":") }
  /// `;`
  @_spi(Plugins) @inlinable public static var semicolon: UInt8 { UInt8(ascii: ";") }
  /// `<`
  @_spi(Plugins) @inlinable public static var lessThan: UInt8 { UInt8(ascii: "<") }
  /// `=`
  @_spi(Plugins) @inlinable public static var equalsSign: UInt8 { UInt8(ascii: "=") }
  /// `>`
  @_spi(Plugins) @inlinable public static var greaterThan: UInt8 { UInt8(ascii: ">") }
  /// `?`
  @_spi(Plugins) @inlinable public static var questionMark: UInt8 { UInt8(ascii: "?") }
  /// `[`
  @_spi(Plugins) @inlinable public static var leftBracket: UInt8 { UInt8(ascii: "[") }
  /// `\`
  @_spi(Plugins) @inlinable public static var backslash: UInt8 { UInt8(ascii: "\\") }
  /// `]`
  @_spi(Plugins) @inlinable public static var rightBracket: UInt8 { UInt8(ascii: "]") }
  /// `^`
  @_spi(Plugins) @inlinable public static var caret: UInt8 { UInt8(ascii: "^") }
  /// `_`
  @inlinable public static var underscore: UInt8 { UInt8(ascii: "_") }
  /// `{`
  @_spi(Plugins) @inlinable public static var leftBrace: UInt8 { UInt8(ascii: "{") }
  /// `}`
  @_spi(Plugins) @inlinable public static var rightBrace: UInt8 { UInt8(ascii: "}") }
  /// The last byte of ASCII, which is a control character.
  @_spi(Plugins) @inlinable public static var delete: UInt8 { 0x7F }
}

extension UInt8 {
  /// The bit in which the two cases of an ASCII letter differ.
  @inlinable static var caseBit: UInt8 { 0x20 }

  /// Whether this is a whole character in UTF-8.
  @_spi(Plugins) @inlinable public var isASCII: Bool { self <= .delete }
  /// Whether this is one of 0 to 9.
  @inlinable public var isASCIIDigit: Bool { self &- UInt8(ascii: "0") < 10 }
  /// Whether this is one of A to Z.
  @_spi(Plugins) @inlinable public var isASCIIUppercase: Bool { self &- UInt8(ascii: "A") < 26 }
  /// Whether this is one of A to Z, in either case.
  @inlinable public var isASCIILetter: Bool { (self | .caseBit) &- UInt8(ascii: "a") < 26 }
  /// Whether this is a line feed or a carriage return.
  @_spi(Plugins) @inlinable public var isLineEnd: Bool { self == .lineFeed || self == .carriageReturn }
  /// Whether this is a space, a tab or a line end.
  @_spi(Plugins) @inlinable public var isBlank: Bool { self == .space || self == .tab || isLineEnd }
  /// Whether this byte of UTF-8 follows the first of its character.
  @_spi(Plugins) @inlinable public var continuesUTF8Character: Bool { self & 0xC0 == 0x80 }

  /// The byte with A to Z in lower case.
  @_spi(Plugins) @inlinable public var asciiLowercased: UInt8 { isASCIIUppercase ? self | .caseBit : self }

  /// The value of a hexadecimal digit in either case.
  @_spi(Plugins) @inlinable public var hexDigitValue: UInt8? {
    if isASCIIDigit { return self - UInt8(ascii: "0") }
    let letter = asciiLowercased &- UInt8(ascii: "a")
    return letter < 6 ? letter + 10 : nil
  }
}
