@_spi(Plugins) import FerryKit

/// Dates and times in ISO 8601's basic form, which vCard 4.0 has, and in its extended form, which jCard has.
enum DateSpelling {
  static let types: Set<String> = ["date", "time", "date-time", "date-and-or-time", "timestamp", "utc-offset"]

  /// Whether vCard 4.0 allows this as a date, perhaps without some of its parts, or with a time.
  static func isPossible(_ text: String) -> Bool {
    if text.utf8.count == "19850412".utf8.count, text.utf8.first?.isASCIIDigit == true, let number = Int(text) {
      return isDay(number)
    }
    guard let (date, _, time) = halves(text, type: "date-and-or-time") else { return false }
    let digits = date.filter { $0 != "-" }
    // Each leading hyphen after the first stands for a part that is left out, for which a leap year's January will do.
    let omitted = ["", "", "2000", "200001"].dropFirst(date.prefix { $0 == "-" }.count).first ?? "?"
    let full = date.isEmpty ? "20000101" : omitted + digits + "0101".dropFirst(max(0, (omitted + digits).count - 4))
    let clock = time.filter { $0 != ":" }.prefix(while: \.isNumber)
    guard full.count == 8, let number = Int(full), Int(clock.prefix(2)) ?? 0 <= 24 else { return false }
    return isDay(number)
  }

  private static func isDay(_ number: Int) -> Bool {
    Contact.Day(year: number / 10_000, month: number / 100 % 100, day: number % 100) != nil
  }

  static func basic(_ text: String, type: String) -> String {
    guard let (date, joint, time) = halves(text, type: type) else { return text }
    return date.inBasicForm + joint + time.filter { $0 != ":" }
  }

  static func extended(_ text: String, type: String) -> String {
    guard let (basic, joint, time) = halves(text, type: type) else { return text }
    var date = Array(basic.utf8)
    let hasYear = date.count == "19850412".utf8.count && !date.contains(.hyphen)
    if hasYear || (date.count == "--0412".utf8.count && basic.hasPrefix("--")) {
      date.insert(.hyphen, at: date.count - 2)
    }
    if hasYear { date.insert(.hyphen, at: "1985".utf8.count) }
    return String(decoding: date, as: UTF8.self) + joint + time.withColons
  }

  private static func halves(_ text: String, type: String) -> (date: String, joint: String, time: String)? {
    guard !text.containsByte(where: { !$0.isASCIIDigit && !$0.isOne(of: "TZ+-:") }) else { return nil }
    guard type != "time", type != "utc-offset" else { return ("", "", text) }
    return text.parted(at: "T").map { ($0.before, "T", $0.after) } ?? (text, "", "")
  }
}
