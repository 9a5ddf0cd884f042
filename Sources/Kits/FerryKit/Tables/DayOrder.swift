/// Which of a date's numbers comes first, in a table that does not spell it as ISO 8601 does.
public enum DayOrder: String, CaseIterable, Sendable {
  /// 31/01/1972.
  case dayFirst = "dmy"
  /// 1/31/1972.
  case monthFirst = "mdy"
  /// 72/01/31.
  case yearFirst = "ymd"
}

extension FormatOption<DayOrder?> {
  /// `csv.dates`: the order of the numbers in a table's dates.
  public static let csvDates: FormatOption = FormatOption(
    "csv.dates", default: nil, help: "The order of day, month and year in a table's dates", taking: "dmy, mdy or ymd"
  ) { DayOrder(rawValue: $0.asciiLowercased).map(Optional.some) }
}

extension DayOrder {
  /// The order that a heading such as `Date (DD/MM/YYYY)` gives, in any of the four languages.
  init?(inHeading heading: String) {
    let words = HeadingWords(heading).bracketedWords
    guard words.count >= 3 else { return nil }
    let days: [Substring] = ["d", "dd", "t", "tt", "j", "jj"]
    let months: [Substring] = ["m", "mm"]
    if days.contains(words[0]), months.contains(words[1]) {
      self = .dayFirst
    } else if months.contains(words[0]), days.contains(words[1]) {
      self = .monthFirst
    } else {
      return nil
    }
  }
}
