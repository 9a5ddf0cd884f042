@_spi(Plugins) import FerryKit

/// One line of typed text, taken apart.
struct TypedLine {
  private static let nameLabels: [String] = ["name:", "title:"]
  private static let linkLabels: [String] = ["link:", "url:"]
  private static let ownLabels: [String] = nameLabels + linkLabels
  private static let longestLabel: Int = "title:".count
  private static let positionLabels: Set<String> = [
    "position", "coordinates", "coordinate", "coords", "location", "gps", "geo", "lat/lon", "lat/long",
  ]

  let number: Int
  /// The line without its bullet, quotation mark or label.
  var whole: String
  /// What is left without its position and link.
  var words: String?
  /// The cells after the name, in a row from a spreadsheet.
  var remark: String?
  var position: PositionMention?
  var link: URL?
  /// What its link says of a place, if it has one without a label.
  var mapLink: MapLink?
  var isQuoted: Bool = false
  var isListed: Bool = false
  var isName: Bool = false

  /// - Parameter inList: Whether a bullet or a number at the start is a mark and not part of the text.
  init(_ line: String, number: Int, inList: Bool) {
    self.number = number
    whole = line.trimmed
    if whole.unicodeScalars.first == ">" {
      let quoted = line.unicodeScalars.drop { $0 != ">" }.dropFirst()
      whole = String(quoted.first == " " ? quoted.dropFirst() : quoted)
      isQuoted = true
      return
    }
    if inList, let rest = Self.withoutBullet(whole) {
      whole = rest
      isListed = true
    }
    if let name = Self.value(of: Self.nameLabels, in: whole) {
      whole = name
      words = name
      isName = true
      return
    }
    if let url = Self.value(of: Self.linkLabels, in: whole).flatMap({ $0.contains(" ") ? nil : URL(string: $0) }) {
      link = url
      return
    }
    var rest = whole
    if let (url, others) = Self.link(in: whole) {
      link = url
      mapLink = MapLink(url.absoluteString)
      rest = others
    }
    var matches = PositionMention.firstTwo(in: rest)
    if matches.count == 2, let rough = try? matches[0].position.get(), let exact = try? matches[1].position.get(),
      abs(rough.latitude - exact.latitude) < 1e-5, abs(rough.longitude - exact.longitude) < 1e-5,
      matches[1].before.hasSuffix("(")
    {
      // One position, and the same again in brackets with all of its digits.
      matches[1].before = matches[0].before
      matches.removeFirst()
    }
    guard matches.count == 1, let match = matches.first else {
      words = link == nil ? rest : Self.tidy(rest)
      return
    }
    position = match
    guard !rest.containsByte(where: { $0 == .tab }) else {
      takeCells(of: match.before + "\t" + match.after + "\t" + (match.label ?? ""))
      return
    }
    let sides = [Self.tidy(match.before), Self.tidy(match.after), match.label].compactMap(\.self)
    guard !sides.isEmpty else { return }
    words = sides.filter { !Self.positionLabels.contains($0.asciiLowercased) }.joined(separator: ", ").nonBlank
  }

  /// The name of a row is its first cell that is not just a number.
  private mutating func takeCells(of row: String) {
    var cells = row.split(separator: "\t").compactMap { Self.tidy(String($0)) }
    cells.removeAll { Self.positionLabels.contains($0.asciiLowercased) }
    guard !cells.isEmpty else { return }
    words = cells.remove(at: cells.firstIndex { $0.mendedDecimal == nil } ?? 0)
    remark = cells.joined(separator: "\n").nonBlank
  }

  /// Whether a line has no mark, label, link or position, and so is read as it stands.
  static func isMereWords(_ line: String) -> Bool {
    !line.isEmpty && line.trimmed == line && line.utf8.first != .greaterThan && withoutBullet(line) == nil
      && !mayHaveLabel(line) && !line.containsBytes(of: "://") && PositionMention.firstTwo(in: line).isEmpty
  }

  private static func mayHaveLabel(_ line: String) -> Bool {
    line.withBytes { $0.prefix(longestLabel).contains(.colon) } && ownLabels.contains(where: line.startsIgnoringCase)
  }

  /// Whether a link on a line of its own is read as that link, and as no position.
  static func isMereLink(_ link: URL) -> Bool {
    let text = link.absoluteString
    return link.baseURL == nil && (text.hasPrefix("https://") || text.hasPrefix("http://"))
      && !text.containsByte { $0 <= .space || !$0.isASCII } && MapLink(text) == nil
  }

  static func withoutBullet(_ line: String) -> String? {
    guard line.utf8.first?.isASCIILetter == false, let first = line.unicodeScalars.first,
      first.isOne(of: "-*•–·") || first.properties.numericType != nil
    else { return nil }
    let mark = line.prefix { !$0.isWhitespace }
    let isNumber =
      (2...4).contains(mark.count) && mark.dropLast().allSatisfy(\.isNumber) && (mark.last == "." || mark.last == ")")
    guard isNumber || ["-", "*", "•", "–", "·"].contains(mark) else { return nil }
    return line.dropFirst(mark.count).trimmed.nonBlank
  }

  private static func value(of labels: [String], in line: String) -> String? {
    labels.first(where: line.startsIgnoringCase(with:)).flatMap {
      String(line.unicodeScalars.dropFirst($0.count)).trimmed.nonBlank
    }
  }

  private static func link(in line: String) -> (URL, rest: String)? {
    guard line.containsBytes(of: "://") else { return nil }
    if line.utf8.first?.isASCIILetter == true, !line.containsByte(where: { $0 <= .space || !$0.isASCII }) {
      return URL(string: line).flatMap { $0.scheme == nil ? nil : ($0, "") }
    }
    let words = line.split(whereSeparator: \.isWhitespace)
    guard var word = words.first(where: { $0.contains("://") })?.drop(while: { "<(\"".contains($0) }) else {
      return nil
    }
    let isAlone = word.count == line.count
    while !isAlone, let last = word.last, ".,;:!?>\"".contains(last) || (last == ")" && !word.contains("(")) {
      word = word.dropLast()
    }
    guard let url = URL(string: String(word)), url.scheme != nil else { return nil }
    return (url, String(line[..<word.startIndex]) + String(line[word.endIndex...]))
  }

  /// Words without the punctuation that joined them to a position or a link.
  private static func tidy(_ words: String) -> String? {
    guard !words.isEmpty else { return nil }
    let isJoint: (Unicode.Scalar) -> Bool = { $0.isSpace || $0.isOne(of: ",;:-–—|@=<>") }
    var scalars = words.unicodeScalars[...]
    // A dash before a digit is a minus.
    while let first = scalars.first, isJoint(first) || first.isOne(of: ")]"),
      !(first.isOne(of: "-–—") && scalars.dropFirst().first?.properties.numericType != nil)
    {
      scalars = scalars.dropFirst()
    }
    while let last = scalars.last, isJoint(last) || last.isOne(of: "([") { scalars = scalars.dropLast() }
    guard !scalars.isEmpty else { return nil }
    var text = Substring(scalars)
    if text.first == "\"", text.last == "\"", text.count > 2 { text = text.dropFirst().dropLast() }
    if text.hasSuffix(" at") { text = text.dropLast(3) }
    return text.utf8.allSatisfy { $0.isOne(of: ".\"") } ? nil : String(text)
  }
}
