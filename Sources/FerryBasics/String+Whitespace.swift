extension StringProtocol {
  /// The text without white space at either end.
  @inlinable public var trimmed: String { String(self).withoutOuterSpace }

  /// The text, unless it is empty or only white space.
  @inlinable public var nonBlank: String? {
    let text = String(self)
    return text.isAllSpace ? nil : text
  }

  /// The lines, whatever ends them, with the empty ones.
  @inlinable public var lines: [String] { String(self).splitAtLineEnds }
}

// The work is done on `String`, because generic code is not specialized across modules.
extension String {
  @usableFromInline var splitAtLineEnds: [String] {
    let scalars = unicodeScalars
    var lines: [String] = []
    var start = startIndex
    var followsReturn = false
    for index in scalars.indices {
      let scalar = scalars[index]
      defer { followsReturn = scalar == "\r" }
      guard scalar.endsLine else { continue }
      let completesPair = scalar == "\n" && followsReturn
      if !completesPair { lines.append(String(scalars[start..<index])) }
      start = scalars.index(after: index)
    }
    return lines + [String(scalars[start...])]
  }

  @usableFromInline var isAllSpace: Bool { unicodeScalars.allSatisfy { $0.isSpace } }

  @usableFromInline var withoutOuterSpace: String {
    guard let first = unicodeScalars.firstIndex(where: { !$0.isSpace }),
      let last = unicodeScalars.lastIndex(where: { !$0.isSpace })
    else { return "" }
    return String(unicodeScalars[first...last])
  }
}

extension Unicode.Scalar {
  /// Looking up a property is slow, so ASCII is answered without it.
  fileprivate var isSpace: Bool { isASCII ? self == " " || ("\t"..."\r").contains(self) : properties.isWhitespace }

  fileprivate var endsLine: Bool {
    switch self {
    case "\n"..."\r", "\u{85}", "\u{2028}", "\u{2029}": true
    default: false
    }
  }
}
