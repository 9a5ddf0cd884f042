@_spi(Plugins) import FerryBasics

// What content is that no detector and no name has claimed.
extension Detector.Sample {
  var isText: Bool {
    let body = text.prefix(through: text.lastIndex { $0 != .null && $0 != .dosEndOfFile } ?? -1)
    let controls = body.count { $0 < .space && !(.tab ... .carriageReturn).contains($0) && $0 != .escape }
    let hasFewControls = controls <= 1 + body.count / 50
    return !body.contains(.null) && hasFewControls && (!body.isEmpty || text.isEmpty)
  }

  /// The type of text: its syntax if it shows one, and otherwise its encoding.
  var textType: ContentType {
    if let syntax { return syntax }
    if let wide = Charset(sniffing: bytes) { return wide.name.hasPrefix("UTF-16") ? .utf16PlainText : .plainText }
    // A full sample may end up to three bytes into a character.
    let cut = bytes.count == Self.size ? 3 : 0
    return bytes.validUTF8Length(from: 0) >= bytes.count - cut ? .utf8PlainText : .plainText
  }

  private var syntax: ContentType? {
    let linesToLookAt = 32
    let lines = text.split(maxSplits: linesToLookAt, whereSeparator: \.isLineEnd).map {
      String(decoding: $0.prefix(64), as: UTF8.self).trimmed.asciiLowercased
    }
    if let begin = lines.firstIndex(of: "begin:vcalendar"), !text.isInsideQuotedCell(line: begin) {
      return lines.contains("version:1.0") ? .vCalendar : .iCalendar
    }
    let first = lines.first { !$0.isEmpty && !$0.hasPrefix("#") && !$0.hasPrefix("version:") }
    if let first, first.hasPrefix("dn:"), lines.count(where: { $0.contains(":") }) > 1 { return .directoryData }
    return TableSniffer.type(of: text)
  }
}
