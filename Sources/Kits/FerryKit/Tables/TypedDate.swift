@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// A date as people and their spreadsheets spell it, which may mean more than one day.
public struct TypedDate: Hashable, Sendable {
  private static let months: [[String]] = [
    ["jan", "ene"], ["feb", "fév", "fev"], ["mar", "mär", "mrz"], ["apr", "avr", "abr"], ["may", "mai"],
    ["jun", "juin"],
    ["jul", "juil"], ["aug", "aoû", "aou", "ago"], ["sep"], ["oct", "okt"], ["nov"], ["dec", "dez", "déc", "dic"],
  ]

  /// Words that say nothing, as in `1 de mayo` or `the 1st of May`.
  private static let fillers: Set<String> = ["de", "del", "of", "the", "den", "le", "at", "um", "à"]
  /// How the days of the week start. One before a date may settle its order.
  private static let weekdays: [String] = [
    "mo", "tu", "we", "th", "fr", "sa", "sá", "su", "di", "mi", "do", "so", "lu", "me", "je", "ju", "ve", "vi", "mar",
  ]

  private let numbers: [Int]
  /// The orders in which the numbers make a date. If there are several, the column or the user must settle it.
  public private(set) var possibleOrders: [DayOrder]

  /// Whether a month's name or a year at its start shows the order, whatever that of other dates is.
  let statesItsOrder: Bool

  /// Takes a date of three numbers, or of two and the name of a month.
  public init?(_ text: String) {
    var words = text.withASCIIDigits.split { !$0.isLetter && !$0.isNumber }.map { $0.lowercased() }
    words.removeAll(where: Self.fillers.contains)
    let weekday = words.count == 4 && Self.weekdays.contains(where: words[0].hasPrefix) ? words.removeFirst() : nil
    words = words.map(\.withoutOrdinalEnding)
    if words.count == 1, words[0].count == "20240309".count {
      words = [words[0].prefix(4), words[0].dropFirst(4).prefix(2), words[0].suffix(2)].map(String.init)
    }
    guard words.count == 3 else { return nil }
    let named = words.map { word in Self.months.firstIndex { $0.contains(where: word.hasPrefix) }.map { $0 + 1 } }
    numbers = zip(words, named).compactMap { $1 ?? Int($0) }
    guard numbers.count == 3 else { return nil }
    statesItsOrder = words[0].count == 4 || named[0] != nil || named[1] != nil
    if words[0].count == 4 && named[0] == nil {
      possibleOrders = [.yearFirst]
    } else if named[0] != nil {
      possibleOrders = [.monthFirst]
    } else if named[1] != nil || text.contains(".") {
      // Where dots part the numbers, the month never comes first.
      possibleOrders = [.dayFirst]
    } else {
      possibleOrders = [.dayFirst, .monthFirst]
    }
    possibleOrders = possibleOrders.filter { day(in: $0) != nil }
    if possibleOrders.count > 1, let weekday, case let fitting = possibleOrders.filter({ falls(on: weekday, in: $0) }),
      !fitting.isEmpty
    {
      possibleOrders = fitting
    }
    if possibleOrders.isEmpty && day(in: .yearFirst) == nil { return nil }
  }

  /// The date in this order, unless the calendar has none such. A year of two digits is given as it is.
  public func day(in order: DayOrder) -> (year: Int, month: Int, day: Int)? {
    let date: (year: Int, month: Int, day: Int) =
      switch order {
      case .dayFirst: (numbers[2], numbers[1], numbers[0])
      case .monthFirst: (numbers[2], numbers[0], numbers[1])
      case .yearFirst: (numbers[0], numbers[1], numbers[2])
      }
    return CalendarDay(year: date.year, month: date.month, day: date.day) == nil ? nil : date
  }

  /// Only English names count, since the short ones of other languages mean different days.
  private func falls(on weekday: String, in order: DayOrder) -> Bool {
    guard let (year, month, day) = day(in: order), year >= 100,
      let found = CalendarDay(year: year, month: month, day: day)
    else {
      return false
    }
    let namesFrom1970 = ["thu", "fri", "sat", "sun", "mon", "tue", "wed"]
    return weekday.hasPrefix(namesFrom1970[(found.daysSince1970 % 7 + 7) % 7])
  }

  /// Whether none of its numbers has more than two digits.
  var hasShortYear: Bool { numbers.allSatisfy { $0 < 100 } }

  /// Whether its possible orders give different days.
  public var isAmbiguous: Bool { possibleOrders.count > 1 && numbers[0] != numbers[1] }
}

extension String {
  /// The number in `1st`, `22nd` or `1er`.
  fileprivate var withoutOrdinalEnding: String {
    let digits = prefix(while: \.isNumber)
    return !digits.isEmpty && ["st", "nd", "rd", "th", "er"].contains(dropFirst(digits.count)) ? String(digits) : self
  }
}
