@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// How a table spells its numbers and its dates. It reads the values of every family's tables.
///
/// A column is settled by its own cells, or else by those of the others, or else by an option. `47.5` shows that `14,505`
/// has no decimals, and one `13/05/2024` settles `03/05/2024`.
@_spi(Plugins) public struct TableSpelling: Hashable, Sendable {
  /// Which columns hold what sort of value.
  public struct Columns: Hashable, Sendable {
    let angles: [Int]
    let numbers: [Int]
    let dates: [Int]
    let datesMayBeCounters: Bool

    /// - Parameters:
    ///   - angles: The columns of angles. Those are never in the thousands, so any mark in them is a decimal one.
    ///   - numbers: The columns of other numbers.
    ///   - dates: The columns of dates, which may have a time of day too.
    ///   - datesMayBeCounters: Whether a number among the dates may count seconds, as a logger's does, and not days.
    public init(angles: [Int] = [], numbers: [Int] = [], dates: [Int] = [], datesMayBeCounters: Bool = false) {
      self.datesMayBeCounters = datesMayBeCounters
      self.angles = angles
      self.numbers = numbers
      self.dates = dates
    }
  }

  /// Why a cell gives no value. It completes a sentence that starts with the cell's text.
  public struct Doubt: Error, Hashable, CustomStringConvertible {
    /// The end of that sentence.
    public let description: String

    /// The calendar has no such day.
    public static let noDate: Doubt = Doubt(description: "is no date")
    /// The clock has no such time.
    public static let noTime: Doubt = Doubt(description: "is no time")
    /// It has only a day and a month.
    public static let noYear: Doubt = Doubt(description: "has no year")
    /// It ends as `6pm EST` does. People say such a name all the year round, whatever the clocks show.
    static let namedZone: Doubt = Doubt(
      description: "has a zone by its abbreviation, which may mean several (take that out, and use the option zone)")
    /// Its year has two digits.
    public static let noCentury: Doubt = Doubt(description: "has no century")
    /// It is like `03/05/2024`.
    public static let dayOrMonth: Doubt = Doubt(
      description: "may have the day or the month first (say which with the option csv.dates)")
    /// It is like `1,234`.
    public static let thousandsOrDecimals: Doubt = Doubt(
      description: "may have thousands or decimals (say which with the option csv.decimals)")
  }

  private let columns: Columns
  private let statedOrder: DayOrder?
  private let statedMark: DecimalMark?
  private var decimalMarks: [Int: UInt8] = [:]
  private var shownOrders: [Int: Set<DayOrder>] = [:]

  /// Makes the spelling of a table of which no cell has been seen.
  ///
  /// - Parameters:
  ///   - columns: What its columns hold.
  ///   - usualOrder: The order of dates that the table's layout is known to have.
  ///   - context: The source of the options.
  public init(of columns: Columns = Columns(), usualOrder: DayOrder? = nil, _ context: HandlerContext) {
    self.columns = columns
    statedOrder = context.value(of: .csvDates) ?? usualOrder
    statedMark = context.value(of: .csvDecimals)
  }

  /// The number in a cell, unless it has none, or nothing says whether its comma parts thousands.
  public func number(_ text: String, in column: Int) -> Double? {
    if text.markBeforeThreeDigits == nil, let plain = text.decimalValue { return plain }
    return decimal(text, in: column)?.decimalValue
  }

  /// The same number as programs spell it.
  func decimal(_ typed: String, in column: Int?) -> String? {
    let text = typed.containsByte { !$0.isASCII } ? typed.withASCIIDigits : typed
    guard let mark = text.markBeforeThreeDigits else { return text.mendedDecimal }
    // Without any evidence, a period is what programs write.
    guard let decimalMark = decimalMark(in: column) ?? (mark == .period ? mark : nil) else { return nil }
    return mark == decimalMark ? text.mendedDecimal : String(decoding: text.utf8.filter { $0 != mark }, as: UTF8.self)
  }

  /// Whether a column's numbers are known to have decimal commas.
  public func hasDecimalCommas(in column: Int) -> Bool { decimalMark(in: column) == .comma }

  /// The day in a cell, with any time of day.
  ///
  /// - Parameters:
  ///   - text: The cell's text.
  ///   - column: Its column, if that is known.
  ///   - earliestYear: What settles the century of a year with two digits. Without it, such a year gives no day.
  public func time(_ text: String, in column: Int?, notBefore earliestYear: Int? = nil) throws(Doubt) -> TypedTime {
    if let day = CalendarDay(text) { return TypedTime(day: day) }
    let parts = TypedTime.parts(of: text.trimmed)
    guard let date = TypedDate(parts.day) else { throw Self.doubt(about: text, else: .noDate) }
    let clock = parts.clock.flatMap(TypedClock.init)
    guard (clock == nil) == (parts.clock == nil) else { throw Self.doubt(about: text, else: .noTime) }
    guard let (typedYear, month, day) = date.day(in: try order(of: date, in: column)) else { throw .noDate }
    var year = typedYear
    let century = 100
    if year < century {
      guard let earliestYear else { throw .noCentury }
      year = earliestYear + (year - earliestYear % century + century) % century
    }
    guard let found = CalendarDay(year: year, month: month, day: day) else { throw .noDate }
    return TypedTime(day: found, clock: clock)
  }

  /// The month and the day in a cell that has no year, such as `25 December`.
  public func dayWithoutYear(_ text: String, in column: Int?) throws(Doubt) -> (month: Int, day: Int) {
    let found = try time(text + Self.leapYear, in: column).day.components
    return (found.month, found.day)
  }

  /// What completes any day and month to a date.
  private static let leapYear: String = " 2000"

  /// Why a text is no time, where more can be said than `usual` does.
  private static func doubt(about text: String, else usual: Doubt) -> Doubt {
    if TypedDate(text + leapYear) != nil { return .noYear }
    var words = text.split(separator: " ")
    guard let last = words.popLast(), (3...5).contains(last.count), last.utf8.allSatisfy({ $0.isASCIIUppercase })
    else { return usual }
    let parts = TypedTime.parts(of: words.joined(separator: " "))
    return TypedDate(parts.day) != nil && parts.clock.flatMap(TypedClock.init) != nil ? .namedZone : usual
  }

  private func order(of date: TypedDate, in column: Int?) throws(Doubt) -> DayOrder {
    // In `24/05/13`, nothing shows that the year comes first.
    if statedOrder == .yearFirst, !date.statesItsOrder, date.hasShortYear { return .yearFirst }
    guard date.isAmbiguous else {
      guard let only = date.possibleOrders.first else { throw .noDate }
      return only
    }
    let own = column.flatMap { shownOrders[$0] }
    let shown = own ?? Set(shownOrders.values.joined())
    guard let order = shown.count == 1 ? shown.first : statedOrder, order != .yearFirst else { throw .dayOrMonth }
    return order
  }

  private func decimalMark(in column: Int?) -> UInt8? {
    if let own = column.flatMap({ decimalMarks[$0] }) { return own }
    guard let first = decimalMarks.values.first, decimalMarks.values.allSatisfy({ $0 == first }) else {
      return statedMark?.byte
    }
    return first
  }
}

// Gathering the evidence.
extension TableSpelling {
  /// Notes what a row's cells show.
  mutating func observe(_ row: [String]) {
    for column in columns.angles where column < row.count && decimalMarks[column] == nil {
      decimalMarks[column] = row[column].shownDecimalMark(mayHaveThousands: false)
    }
    for column in columns.numbers where column < row.count && decimalMarks[column] == nil {
      decimalMarks[column] = row[column].shownDecimalMark(mayHaveThousands: true)
    }
    for column in columns.dates where column < row.count {
      guard let orders = row[column].dateWithYearLast?.possibleOrders, orders.count == 1 else { continue }
      shownOrders[column, default: []].formUnion(orders)
    }
  }

  /// Whether a later row could yet change how one of this row's cells is read.
  func awaitsEvidence(for row: [String]) -> Bool {
    for column in columns.numbers where column < row.count && decimalMarks[column] == nil {
      guard let mark = row[column].unguarded.trimmed.markBeforeThreeDigits else { continue }
      // A logger's thousands of `412.345` beside `47.5` are beyond doubt.
      if mark != .period || decimalMark(in: column) != .period { return true }
    }
    return columns.dates.contains { column in
      column < row.count && shownOrders[column] == nil && row[column].dateWithYearLast?.isAmbiguous == true
    }
  }

  /// The columns of which no cell has shown anything yet.
  var openColumns: [Int] {
    columns.numbers.filter { decimalMarks[$0] == nil } + columns.dates.filter { shownOrders[$0] == nil }
  }

  /// Gives each of a workbook's true numbers that would be read as thousands one more zero.
  func markTrueNumbers(in row: inout [String]) {
    for column in columns.numbers where column < row.count {
      // A workbook's texts are guarded, so a bare `1.234` is a true number.
      if row[column].markBeforeThreeDigits == .period, hasDecimalCommas(in: column) { row[column] += "0" }
    }
  }
}
