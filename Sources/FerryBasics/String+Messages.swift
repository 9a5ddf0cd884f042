private let excerptLength: Int = 60

extension StringProtocol {
  /// The start of the text on one line, to quote in a message.
  public var excerpt: String {
    let scalars = unicodeScalars.prefix(excerptLength + 1).map { $0.isControl ? " " : $0 }
    let start = String(String.UnicodeScalarView(scalars.prefix(excerptLength)))
    return scalars.count > excerptLength ? start + "…" : start
  }
}

extension String {
  /// The text with a space for each control character but tabs and line ends, so that it cannot steer a terminal.
  public var printable: String {
    func isHarmful(_ scalar: Unicode.Scalar) -> Bool {
      scalar.isControl && scalar != "\t" && scalar != "\n" && scalar != "\r"
    }
    guard unicodeScalars.contains(where: isHarmful) else { return self }
    return String(UnicodeScalarView(unicodeScalars.map { isHarmful($0) ? " " : $0 }))
  }
}

extension Int {
  /// The number with a noun whose plural ends in s: "1 record", "2 records".
  public func counting(_ noun: String) -> String {
    self == 1 ? "1 \(noun)" : "\(self) \(noun)s"
  }
}

extension Unicode.Scalar {
  fileprivate var isControl: Bool { self < " " || ("\u{7F}"..."\u{9F}").contains(self) }
}
