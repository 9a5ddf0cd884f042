@_spi(Plugins) import FerryKit

/// Spells cards in their own version.
struct CardWriter {
  private static let hexDigits: [UInt8] = Array("0123456789ABCDEF".utf8)
  /// The types that vCard 2.1 writes without `TYPE=`.
  private static let bareTypes: Set<String> = Set(
    """
    DOM INTL POSTAL PARCEL HOME WORK PREF VOICE FAX MSG CELL PAGER BBS MODEM CAR ISDN VIDEO INTERNET X400 \
    GIF BMP TIFF JPEG PNG WAVE AIFF X509 PGP
    """.split(separator: " ").map(String.init))

  private(set) var bytes: [UInt8] = []
  private var line: [UInt8] = []
  /// How recent heads are spelled in vCard 3.0 and 4.0, each in the slot of its address.
  private var spellings: [(head: Contact.Property.Head, bytes: [UInt8])?] = Array(repeating: nil, count: 127)

  mutating func take() -> [UInt8] {
    defer { bytes.removeAll(keepingCapacity: true) }
    return bytes.withUnsafeBufferPointer(Array.init)
  }

  mutating func write(_ card: Contact) throws {
    bytes += "BEGIN:VCARD\r\nVERSION:".utf8
    bytes += card.version.rawValue.utf8
    bytes += "\r\n".utf8
    for index in card.properties.indices { try write(card.properties[index], card.version) }
    bytes += "END:VCARD\r\n".utf8
  }

  private mutating func write(_ property: Contact.Property, _ version: Contact.Version) throws {
    if let inner = property.nested.first { return try write(inner, in: property, version) }
    let syntax = property.syntax
    let slot = Int(bitPattern: ObjectIdentifier(property.head)) % spellings.count
    line.removeAll(keepingCapacity: true)
    if version != .vCard21, let known = spellings[slot], known.head === property.head {
      known.bytes.withUnsafeBufferPointer { line += $0 }
    } else {
      try startLine(property, version)
      let isCacheable = version != .vCard21 && property.key != "BEGIN" && property.key != "END"
      if isCacheable { spellings[slot] = (property.head, line.withUnsafeBufferPointer(Array.init)) }
    }
    guard version == .vCard21, syntax != .binary else {
      line.append(.colon)
      let headSize = line.count
      Self.append(property, as: syntax, isOld: false, to: &line)
      // Android does not unfold what stands before the colon of a vCard 2.1 line.
      ContentLine.fold(line, after: version == .vCard21 ? headSize : 0, into: &bytes)
      if version == .vCard21 { bytes += "\r\n".utf8 }
      return
    }
    var value: [UInt8] = []
    Self.append(property, as: syntax, isOld: true, to: &value)
    // Readers disagree on how vCard 2.1 folds, but not on soft breaks.
    let isLong =
      line.count + value.count >= ContentLine.width
      && (line.count < ContentLine.width / 2 || value.count > ContentLine.width / 2)
    guard isLong || value.contains(where: { $0 < .space || $0 >= .delete }) else {
      bytes += line + [.colon] + value + "\r\n".utf8
      return
    }
    if value.contains(where: { !$0.isASCII }) { line += ";CHARSET=UTF-8".utf8 }
    line += ";ENCODING=QUOTED-PRINTABLE:".utf8
    writeQuotedPrintable(value)
  }

  private mutating func write(_ inner: Contact, in property: Contact.Property, _ version: Contact.Version) throws {
    var holder = property
    holder.nested = []
    guard version == .vCard21 else {
      var writer = CardWriter()
      try writer.write(inner)
      holder.text = String(decoding: writer.bytes.replacing("\r\n ".utf8, with: []), as: UTF8.self)
      return try write(holder, version)
    }
    if property.key != "VCARD" { try write(holder, version) }
    try write(inner)
  }

  private mutating func startLine(_ property: Contact.Property, _ version: Contact.Version) throws {
    if let group = property.group {
      try append(name: group)
      line.append(.period)
    }
    try append(name: property.name)
    guard property.key != "VERSION",
      (property.key != "BEGIN" && property.key != "END") || property.raw.trimmed.asciiUppercased != "VCARD"
    else {
      throw TransferError(.malformed, "\(property.key) cannot be among a card's properties")
    }
    for parameter in property.parameters {
      guard version != .vCard21 || !appendOld(parameter) else { continue }
      line.append(.semicolon)
      try append(name: parameter.name)
      line.append(.equalsSign)
      for (index, value) in parameter.values.enumerated() {
        if index > 0 { line.append(.comma) }
        ContentLine.append(parameterValue: value, to: &line)
      }
    }
  }

  /// Writes a parameter that vCard 2.1 spells in its own way, or returns `false`.
  private mutating func appendOld(_ parameter: Contact.Parameter) -> Bool {
    switch (parameter.name, parameter.values.first?.asciiLowercased) {
    case ("ENCODING", "b"): line += ";ENCODING=BASE64".utf8
    case ("VALUE", "uri"): line += ";VALUE=URL".utf8
    case ("TYPE", _):
      for value in parameter.values {
        let upper = value.asciiUppercased
        let isAndroidLabel =
          upper.hasPrefix("X-") && !value.utf8.contains { $0 < .space || ";:,=\"^".utf8.contains($0) }
        if parameter.isSamsungLabel
          || !(isAndroidLabel || value.utf8.allSatisfy { $0.isNameByte || "/+.".utf8.contains($0) })
        {
          line += ";X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,".utf8
          line += value.utf8.flatMap(Self.quoted)
          line += ")".utf8
        } else if Self.bareTypes.contains(upper) {
          line += ";\(upper)".utf8
        } else {
          line += (upper.hasPrefix("X-") ? ";\(value)" : ";TYPE=\(value)").utf8
        }
      }
    default: return false
    }
    return true
  }

  private mutating func append(name: String) throws {
    guard !name.isEmpty, name.utf8.allSatisfy({ $0.isNameByte || $0 == .period || $0 == .slash }) else {
      throw TransferError(
        .malformed, "'\(name.excerpt)' is not a vCard name", advice: "use ASCII letters, digits and '-'")
    }
    line += name.utf8
  }

  /// Adds the value with the escapes that its syntax needs, and no others.
  private static func append(
    _ property: Contact.Property, as syntax: Contact.Property.Syntax, isOld: Bool, to line: inout [UInt8]
  ) {
    var raw = property.raw
    let isPlain = raw.withUTF8 { $0.firstIndex(ofAny: .backslash, .comma, .semicolon, from: 0) == nil }
    var semicolons = 0
    if isPlain || syntax == .binary || (isOld && property.isSpelledAs21) || (syntax == .unknown && !isOld)
      || (!isOld && raw.withUTF8 { isCanonical($0, syntax, hasLists: property.head.hasLists, &semicolons) })
    {
      raw.withUTF8 { line += $0 }
    } else {
      // vCard 2.1 and URIs have no escape for a backslash, so there it is doubled only where it would start one.
      let isSparing = isOld || syntax == .uri
      let hasLists = property.head.hasLists
      semicolons = 0
      var endsInBackslash = false
      raw.forEachUnit { byte, isEscaped in
        let isBreak = isEscaped && byte.asciiLowercased == .lineBreakLetter
        let escapes =
          switch byte {
          case .backslash: !isSparing
          case .comma: isOld ? isEscaped && syntax == .list : syntax != .uri && (isEscaped || !hasLists)
          case .semicolon: syntax == .structured || syntax == .unknown ? isEscaped : !isSparing
          default: isBreak && !isOld
          }
        if endsInBackslash && (escapes || (byte.isEscapable && !isBreak)) { line.append(.backslash) }
        if escapes { line.append(.backslash) }
        if isBreak && isOld { line += "\r\n".utf8 } else { line.append(isBreak ? .lineBreakLetter : byte) }
        endsInBackslash = isSparing && byte == .backslash
        if byte == .semicolon && !isEscaped { semicolons += 1 }
      }
      if endsInBackslash && syntax == .structured { line.append(.backslash) }
    }
    guard syntax == .structured, semicolons + 1 < property.head.componentCount else { return }
    line += repeatElement(.semicolon, count: property.head.componentCount - 1 - semicolons)
  }

  /// Whether a value has just the escapes of vCard 3.0 and 4.0, as nearly all do.
  private static func isCanonical(
    _ raw: Bytes, _ syntax: Contact.Property.Syntax, hasLists: Bool, _ semicolons: inout Int
  ) -> Bool {
    var start = 0
    while var index = raw.firstIndex(ofAny: .backslash, .comma, .semicolon, from: start) {
      switch raw[index] {
      case .backslash:
        index += 1
        guard syntax != .uri, index < raw.count,
          raw[index] == .lineBreakLetter || raw[index] == .backslash || raw[index] == .comma
            || raw[index] == .semicolon
        else { return false }
      case .comma: guard hasLists || syntax == .uri else { return false }
      default:
        guard syntax == .structured || syntax == .uri else { return false }
        semicolons += 1
      }
      start = index + 1
    }
    return true
  }

  private mutating func writeQuotedPrintable(_ value: [UInt8]) {
    bytes += line
    var column = line.count
    for (index, byte) in value.enumerated() {
      // A character stays on one line. Its first byte starts with a one for each of its bytes, and each takes three.
      let size = 3 * max(1, (~byte).leadingZeroBitCount)
      if !byte.continuesUTF8Character && column + size >= ContentLine.width {
        bytes += "=\r\n".utf8
        column = 0
      }
      // A line must not start like a fold or a property, nor end in a blank.
      let isRisky =
        (column == 0
          && (byte == .space || byte.isASCIIUppercase || byte == UInt8(ascii: "b") || byte == UInt8(ascii: "e")))
        || (byte == .space && index == value.count - 1)
      let isPlain = byte >= .space && byte < .delete && byte != .equalsSign && !isRisky
      let spelling = isPlain ? [byte] : Self.quoted(byte)
      bytes += spelling
      column += spelling.count
    }
    bytes += "\r\n".utf8
  }

  private static func quoted(_ byte: UInt8) -> [UInt8] {
    [.equalsSign, hexDigits[Int(byte >> 4)], hexDigits[Int(byte & 0xF)]]
  }
}
