@_spi(Plugins) import FerryBasics

/// Dates and times in ISO 8601's basic form, which content lines have, and in its extended form, which JSON has.
@_spi(Plugins) public enum DateSpelling {
  /// The types of values that are spelled so.
  public static let types: Set<String> = ["date", "time", "date-time", "date-and-or-time", "timestamp", "utc-offset"]

  /// A value of one of those types without its separators.
  public static func basic(_ text: String, type: String) -> String {
    guard let (date, joint, time) = halves(text, type: type) else { return text }
    return date.inBasicForm + joint + time.filter { $0 != ":" }
  }

  /// The same with them.
  public static func extended(_ text: String, type: String) -> String {
    guard let (basic, joint, time) = halves(text, type: type) else { return text }
    var date = Array(basic.utf8)
    let hasYear = date.count == "19850412".utf8.count && !date.contains(.hyphen)
    if hasYear || (date.count == "--0412".utf8.count && basic.hasPrefix("--")) {
      date.insert(.hyphen, at: date.count - 2)
    }
    if hasYear { date.insert(.hyphen, at: "1985".utf8.count) }
    return String(decoding: date, as: UTF8.self) + joint + time.withColons
  }

  /// The two sides of the `T`, unless the text has other characters than a date does.
  public static func halves(_ text: String, type: String) -> (date: String, joint: String, time: String)? {
    guard !text.containsByte(where: { !$0.isASCIIDigit && !$0.isOne(of: "TZ+-:") }) else { return nil }
    guard type != "time", type != "utc-offset" else { return ("", "", text) }
    return text.parted(at: "T").map { ($0.before, "T", $0.after) } ?? (text, "", "")
  }
}

extension String {
  /// A time or an offset with a colon after every two digits that a further digit follows.
  @_spi(Plugins) public var withColons: String {
    var result = ""
    var run = 0
    for character in self {
      if character.isNumber && run == 2 {
        result = result + ":"
        run = 0
      }
      run = character.isNumber ? run + 1 : 0
      result.append(character)
    }
    return result
  }

  /// A date without the hyphens that vCard 4.0 leaves out: `1985-04` and `---12` keep theirs.
  @_spi(Plugins) public var inBasicForm: String {
    let bytes = Array(utf8)
    let lead = bytes.prefix { $0 == .hyphen }
    guard bytes.count != "1985-04".utf8.count || !lead.isEmpty else { return self }
    return String(decoding: lead + bytes[lead.count...].filter { $0 != .hyphen }, as: UTF8.self)
  }
}
