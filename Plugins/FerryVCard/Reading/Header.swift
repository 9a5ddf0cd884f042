import FerryGist

/// What stands before a line's colon. Most lines of a file share a few of these.
struct Header {
  /// The property without its value, and without the parameters that only say how that is transported.
  var property: Contact.Property
  var head: Contact.Property.Head { property.head }
  var charset: String?
  var isQuotedPrintable: Bool = false
  var isBinary: Bool = false
  /// Whether it has a parameter without a name, as only vCard 2.1 allows.
  var hasBareParameter: Bool = false

  /// Where the first colon outside quotes stands. A quote that is never closed is an ordinary character.
  static func end(in line: Bytes) -> Int? {
    var index = 0
    while true {
      index = line.firstIndex(from: index) { $0.equal(58) | $0.equal(34) }
      guard index < line.count else { return nil }
      if line[index] == 58 { return index }
      let close = line.firstIndex(from: index + 1) { $0.equal(34) }
      index = close < line.count && line[close...].contains(58) ? close + 1 : index + 1
    }
  }

  init?(_ text: String) {
    let parts = text.split(outsideQuotes: 59)
    let head = parts[0].trimmed
    let isExtension = head.asciiUppercased.hasPrefix("X-")
    guard head.utf8.allSatisfy({ $0.isNameByte || $0 == 46 || ($0 == 47 && isExtension) }),
      head.utf8.last?.isNameByte == true
    else { return nil }
    let dot = head.lastIndex(of: ".")
    property = Contact.Property(
      dot.map { String(head[$0...].dropFirst()) } ?? head, group: dot.flatMap { head[..<$0].nonBlank }, raw: "")
    for part in parts.dropFirst().compactMap(\.trimmed.nonBlank) { add(part) }
  }

  private mutating func add(_ part: String) {
    let upper = part.asciiUppercased
    if upper.hasPrefix("X-CUSTOM("), upper.hasSuffix(")") { return addSamsungLabel(part.dropFirst(9).dropLast()) }
    var (name, text) = (upper.prefix { $0 != "=" }.trimmed, String(part.unicodeScalars.drop { $0 != "=" }.dropFirst()))
    if !part.utf8.contains(61) || name.isEmpty || !name.utf8.allSatisfy(\.isNameByte) {
      let isEncoding = ["QUOTED-PRINTABLE", "BASE64", "B", "8BIT", "7BIT"].contains(upper)
      (name, text) = (
        isEncoding ? "ENCODING" : ["URL", "INLINE", "CID", "CONTENT-ID"].contains(upper) ? "VALUE" : "TYPE", part
      )
      hasBareParameter = true
    }
    let unquoted = text.filter { $0 != "\"" }
    var values: [String]
    switch (name, unquoted.trimmed.asciiUppercased) {
    case ("CHARSET", let label):
      charset = label
      return
    case ("ENCODING", "QUOTED-PRINTABLE"):
      isQuotedPrintable = true
      return
    case ("ENCODING", "8BIT"), ("ENCODING", "7BIT"), ("VALUE", "INLINE"): return
    case ("ENCODING", "B"), ("ENCODING", "BASE64"): (values, isBinary) = (["b"], true)
    case ("TYPE", _), ("PID", _):
      values = unquoted.replacing("\\,", with: ",").split(separator: ",").compactMap {
        ($0.trimmed.asciiLowercased.hasPrefix("type=") ? $0.trimmed.dropFirst(5) : $0).trimmed.nonBlank
      }
    case ("SORT-AS", _): values = unquoted.split(separator: ",", omittingEmptySubsequences: false).map(String.init)
    case ("LABEL", _): values = [unquoted.replacing("\\n", with: "\n").replacing("\\N", with: "\n")]
    default: values = text.split(outsideQuotes: 44).map { $0.filter { $0 != "\"" } }
    }
    if !values.isEmpty { property.parameters.append(Contact.Parameter(name, values.map(\.withoutCarets))) }
  }

  /// Reads `CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=48…`, where all but the last field may be missing.
  private mutating func addSamsungLabel(_ fields: Substring) {
    var (rest, charset, isEncoded) = (fields, Charset.utf8, false)
    while let comma = rest.firstIndex(of: ","),
      let name = ["CHARSET=", "ENCODING="].first(where: rest.asciiUppercased.hasPrefix)
    {
      if name == "CHARSET=" {
        charset = Charset(String(rest[..<comma].dropFirst(name.count))) ?? .utf8
      } else {
        isEncoded = true
      }
      rest = rest[comma...].dropFirst()
    }
    let bytes = Array(rest.utf8).decodingQuotedPrintable()
    var parameter = Contact.Parameter(
      "TYPE", [isEncoded ? charset.decode(bytes) ?? String(decoding: bytes, as: UTF8.self) : String(rest)])
    parameter.isSamsungLabel = true
    property.parameters.append(parameter)
  }
}

extension UInt8 {
  var isNameByte: Bool { (self | 32) &- 97 < 26 || self &- 48 < 10 || self == 45 || self == 95 }

  fileprivate var hexValue: UInt8? { self &- 48 < 10 ? self - 48 : (self | 32) &- 97 < 6 ? (self | 32) - 87 : nil }
}

extension [UInt8] {
  /// An `=` that starts no byte stays as it is, but for a last one.
  func decodingQuotedPrintable() -> [UInt8] {
    var (result, index): ([UInt8], Int) = ([], 0)
    while index < count {
      if self[index] == 61, index + 2 < count, let high = self[index + 1].hexValue, let low = self[index + 2].hexValue {
        result.append(high << 4 | low)
        index += 3
      } else {
        if self[index] != 61 || index + 1 < count { result.append(self[index]) }
        index += 1
      }
    }
    return result
  }
}

extension String {
  fileprivate func split(outsideQuotes separator: UInt8) -> [String] {
    var (isQuoted, quotesLeft) = (false, utf8.count { $0 == 34 })
    let pieces = utf8.split(omittingEmptySubsequences: false) { byte in
      if byte == 34 { (isQuoted, quotesLeft) = (!isQuoted && quotesLeft > 1, quotesLeft - 1) }
      return byte == separator && !isQuoted
    }
    return pieces.map { String(Substring($0)) }
  }

  /// RFC 6868.
  fileprivate var withoutCarets: String {
    guard utf8.contains(94) else { return self }
    var (result, isEscape): ([UInt8], Bool) = ([], false)
    for byte in utf8 {
      let meant: UInt8? = isEscape ? [110: 10, 39: 34, 94: 94][byte] : nil
      if let meant { result[result.count - 1] = meant } else { result.append(byte) }
      isEscape = meant == nil && byte == 94
    }
    return String(decoding: result, as: UTF8.self)
  }
}
