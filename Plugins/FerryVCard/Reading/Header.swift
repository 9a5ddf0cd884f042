@_spi(Plugins) import FerryKit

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
  /// An encoding's name that was nearly right, and was taken as meant.
  var misspelledEncoding: String?

  init?(_ text: String) {
    let parts = text.split(outsideQuotes: .semicolon)
    let head = parts[0].trimmed
    let isExtension = head.asciiUppercased.hasPrefix("X-")
    guard head.utf8.allSatisfy({ $0.isNameByte || $0 == .period || ($0 == .slash && isExtension) }),
      head.utf8.last?.isNameByte == true
    else { return nil }
    let dot = head.lastIndex(of: ".")
    property = Contact.Property(
      dot.map { String(head[$0...].dropFirst()) } ?? head, group: dot.flatMap { head[..<$0].nonBlank }, raw: "")
    let parameters = parts.dropFirst().compactMap(\.trimmed.nonBlank).compactMap { parameter(from: $0) }
    property.parameters = parameters
  }

  /// The parameter that a part of the header is, unless it only says how the value is spelled.
  private mutating func parameter(from part: String) -> Contact.Parameter? {
    let upper = part.asciiUppercased
    if upper.hasPrefix("X-CUSTOM("), upper.hasSuffix(")") {
      return Self.samsungLabel(part.dropFirst("X-CUSTOM(".count).dropLast())
    }
    var name = upper.prefix { $0 != "=" }.trimmed
    var text = String(part.unicodeScalars.drop { $0 != "=" }.dropFirst())
    if !part.utf8.contains(.equalsSign) || name.isEmpty || !name.utf8.allSatisfy(\.isNameByte) {
      name = Self.name(ofBareParameter: upper)
      text = part
      hasBareParameter = true
    }
    let unquoted = text.filter { $0 != "\"" }
    var values: [String]
    var word = unquoted.trimmed.asciiUppercased
    if name == "ENCODING", let meant = Self.encoding(meantBy: word), meant != word {
      misspelledEncoding = word
      word = meant
    }
    switch (name, word) {
    case ("CHARSET", let label):
      charset = label
      return nil
    case ("ENCODING", "QUOTED-PRINTABLE"):
      isQuotedPrintable = true
      return nil
    case ("ENCODING", "8BIT"), ("ENCODING", "7BIT"), ("VALUE", "INLINE"): return nil
    case ("ENCODING", "B"), ("ENCODING", "BASE64"):
      values = ["b"]
      isBinary = true
    case ("TYPE", _), ("PID", _):
      values = unquoted.replacing("\\,", with: ",").split(separator: ",").compactMap {
        ($0.trimmed.asciiLowercased.hasPrefix("type=") ? $0.trimmed.dropFirst(5) : $0).trimmed.nonBlank
      }
    case ("SORT-AS", _): values = unquoted.split(separator: ",", omittingEmptySubsequences: false).map(String.init)
    case ("LABEL", _): values = [unquoted.replacing("\\n", with: "\n").replacing("\\N", with: "\n")]
    default: values = text.split(outsideQuotes: .comma).map { $0.filter { $0 != "\"" } }
    }
    return values.isEmpty ? nil : Contact.Parameter(name, values.map(\.withoutCarets))
  }

  private static func encoding(meantBy word: String) -> String? {
    switch word.filter({ $0.isLetter || $0.isNumber }) {
    case "Q", "QP", "PRINTABLE": "QUOTED-PRINTABLE"
    case let letters where letters.hasPrefix("QUOTE"): "QUOTED-PRINTABLE"
    case "BASE64", "B64", "BASE": "BASE64"
    case "8BIT": "8BIT"
    case "7BIT": "7BIT"
    default: nil
    }
  }

  private static func name(ofBareParameter value: String) -> String {
    switch value {
    case "QUOTED-PRINTABLE", "QUOTEDPRINTABLE", "QUOTED_PRINTABLE", "BASE64", "BASE-64", "B", "8BIT", "7BIT": "ENCODING"
    case "URL", "INLINE", "CID", "CONTENT-ID": "VALUE"
    default: "TYPE"
    }
  }

  /// Reads `CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=48…`, where all but the last field may be missing.
  private static func samsungLabel(_ fields: Substring) -> Contact.Parameter {
    var rest = fields
    var charset = Charset.utf8
    var isEncoded = false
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
    return parameter
  }
}
