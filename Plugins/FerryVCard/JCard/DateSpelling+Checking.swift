@_spi(Plugins) import FerryKit

extension DateSpelling {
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
}
