private let excerptLength: Int = 60

extension StringProtocol {
  /// The start of the text on one line, to quote in a message.
  public var excerpt: String {
    // Most texts are short and plain, and a report may quote one for every record.
    if utf8.count <= excerptLength, case let text = String(self), !text.containsByte(where: \.mayStartControl) {
      return text
    }
    let scalars = unicodeScalars.prefix(excerptLength + 1).map { $0.isControl ? " " : $0 }
    let start = String(String.UnicodeScalarView(scalars.prefix(excerptLength)))
    return scalars.count > excerptLength ? start + "…" : start
  }
}

extension String {
  /// The text with a space for each control character but tabs and line ends, so that it cannot steer a terminal.
  @_spi(Plugins) public var printable: String {
    func isHarmful(_ scalar: Unicode.Scalar) -> Bool {
      scalar.isControl && scalar != "\t" && scalar != "\n" && scalar != "\r"
    }
    func mayBeHarmful(_ block: ByteBlock) -> ByteBlock.Marks {
      let plain = !block.below(.space) | block.equal(.tab) | block.equal(.lineFeed) | block.equal(.carriageReturn)
      return !plain | block.equal(.delete) | block.equal(.startOfControls)
    }
    guard withBytes({ $0.contains(marked: mayBeHarmful) }), unicodeScalars.contains(where: isHarmful) else {
      return self
    }
    return String(UnicodeScalarView(unicodeScalars.map { isHarmful($0) ? " " : $0 }))
  }
}

extension Int {
  /// The number with a noun whose plural ends in s: "1 record", "2 records".
  @_spi(Plugins) public func counting(_ noun: String) -> String {
    self == 1 ? "1 \(noun)" : "\(self) \(noun)s"
  }
}

extension Int {
  /// The digits of a count, with a comma between thousands.
  package var withDigitGroups: String {
    self < 1000 ? String(self) : "\((self / 1000).withDigitGroups),\((self % 1000).zeroPadded(to: 3))"
  }
}

extension [String] {
  /// The phrases as a list in a sentence: "a, b and c".
  @_spi(Plugins) public var listed: String {
    guard let last, count > 1 else { return last ?? "" }
    return dropLast().joined(separator: ", ") + " and " + last
  }

  /// How many phrases ``abridged`` shows.
  package static let mostShown: Int = 3

  /// The first few in a list, and how many more there are.
  package var abridged: String {
    let rest = count - Self.mostShown
    return (Array(prefix(Self.mostShown)) + (rest > 0 ? ["\(rest.withDigitGroups) more"] : [])).listed
  }
}

extension String {
  /// The noun phrase after "a" or "an", as its first letter suggests.
  package var withArticle: String {
    let start = Array(utf8.prefix(2))
    // An abbreviation is spoken letter by letter, unless it makes a word.
    let isSpelled = start.allSatisfy(\.isASCIIUppercase) && !["FIT", "RAW", "LOC"].contains(where: hasPrefix)
    let vowelSounds = isSpelled ? "AEFHILMNORSX" : "aeiouAEIO"
    return (start.first.map(vowelSounds.utf8.contains) == true ? "an " : "a ") + self
  }
}

extension Unicode.Scalar {
  fileprivate var isControl: Bool { self < " " || ("\u{7F}"..."\u{9F}").contains(self) }
}

extension UInt8 {
  /// The control characters past ASCII all start with this byte.
  fileprivate static var startOfControls: UInt8 { 0xC2 }

  fileprivate var mayStartControl: Bool { self < .space || self == .delete || self == .startOfControls }
}
