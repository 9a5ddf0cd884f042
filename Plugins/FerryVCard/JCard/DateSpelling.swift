/// Dates and times in ISO 8601's basic form, which vCard 4.0 has, and in its extended form, which jCard has.
enum DateSpelling {
  static let types: Set<String> = ["date", "time", "date-time", "date-and-or-time", "timestamp", "utc-offset"]

  /// Whether vCard 4.0 allows this as a date, perhaps without some of its parts, or with a time.
  static func isPossible(_ text: String) -> Bool {
    guard let (date, _, time) = halves(text, type: "date-and-or-time") else { return false }
    let digits = date.filter { $0 != "-" }
    // Each leading hyphen after the first stands for a part that is left out, for which a leap year's January will do.
    let omitted = ["", "", "2000", "200001"].dropFirst(date.prefix { $0 == "-" }.count).first ?? "?"
    let full = date.isEmpty ? "20000101" : omitted + digits + "0101".dropFirst(max(0, (omitted + digits).count - 4))
    let clock = time.filter { $0 != ":" }.prefix(while: \.isNumber)
    guard full.count == 8, let number = Int(full), Int(clock.prefix(2)) ?? 0 <= 24 else { return false }
    return Contact.Day(year: number / 10_000, month: number / 100 % 100, day: number % 100) != nil
  }

  static func basic(_ text: String, type: String) -> String {
    guard let (date, joint, time) = halves(text, type: type) else { return text }
    return date.inBasicForm + joint + time.filter { $0 != ":" }
  }

  static func extended(_ text: String, type: String) -> String {
    guard let (basic, joint, time) = halves(text, type: type) else { return text }
    var date = basic
    if date.count == "19850412".count && !date.contains("-") {
      date = "\(date.prefix(4))-\(date.dropFirst(4).prefix(2))-\(date.suffix(2))"
    } else if date.count == "--0412".count && date.hasPrefix("--") {
      date = "\(date.prefix(4))-\(date.suffix(2))"
    }
    return date + joint + time.withColons
  }

  private static func halves(_ text: String, type: String) -> (date: String, joint: String, time: String)? {
    guard text.allSatisfy({ "0123456789TZ+-:".contains($0) }) else { return nil }
    guard type != "time", type != "utc-offset" else { return ("", "", text) }
    let date = text.prefix { $0 != "T" }
    return (String(date), text.contains("T") ? "T" : "", String(text.dropFirst(date.count + 1)))
  }
}
