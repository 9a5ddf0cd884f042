@_spi(Plugins) import FerryBasics

/// How a table spells its numbers and its dates, as far as its own cells show.
///
/// `47.5` shows that `14,505` has no decimals, and one `13/05/2024` settles `03/05/2024`.
@_spi(Plugins) public struct TableSpelling: Hashable, Sendable {
  /// The order of the numbers in its dates, if those that have only one agree.
  public private(set) var dayOrder: DayOrder?
  private var decimalMarks: [Int: UInt8] = [:]

  /// Settles each column by its own cells, or else by those of the others.
  ///
  /// - Parameters:
  ///   - rows: The first rows of the table.
  ///   - angles: The columns of angles. Those are never in the thousands, so any mark in them is a decimal one.
  ///   - numbers: The columns of other numbers.
  ///   - dates: The columns of dates, which may have a time of day too.
  public init(of rows: [[String]], angles: [Int], numbers: [Int], dates: [Int]) {
    func cells(in column: Int) -> some Sequence<String> {
      rows.lazy.compactMap { $0.dropFirst(column).first?.unguarded.trimmed }
    }

    for column in angles + numbers {
      let marks = cells(in: column).lazy.compactMap { $0.shownDecimalMark(mayHaveThousands: numbers.contains(column)) }
      decimalMarks[column] = marks.first { _ in true }
    }
    let shownMarks = Set(decimalMarks.values)
    for column in numbers where decimalMarks[column] == nil && shownMarks.count == 1 {
      decimalMarks[column] = shownMarks.first
    }
    let days = Set(dates.flatMap { cells(in: $0).compactMap(\.dayWithYearLast) })
    let orders = Set(days.compactMap(TypedDate.init).filter { $0.possibleOrders.count == 1 }.flatMap(\.possibleOrders))
    dayOrder = orders.count == 1 ? orders.first : nil
  }

  /// The number in a cell, unless it has none, or nothing says whether its comma parts thousands.
  public func number(_ text: String, in column: Int) -> Double? {
    guard let mark = text.utf8.markBeforeThreeDigits else {
      return text.decimalValue ?? text.mendedDecimal?.decimalValue
    }
    // Without any evidence, a period is what programs write.
    guard let decimalMark = decimalMarks[column] ?? (mark == .period ? mark : nil) else { return nil }
    guard mark != decimalMark else { return text.mendedDecimal?.decimalValue }
    return String(decoding: text.utf8.filter { $0 != mark }, as: UTF8.self).decimalValue
  }

  /// Whether a column's numbers are known to have decimal commas.
  public func hasDecimalCommas(in column: Int) -> Bool { decimalMarks[column] == .comma }
}

extension UInt8 {
  fileprivate var isNumberMark: Bool { self == .period || self == .comma }
}

extension BidirectionalCollection<UInt8> {
  private static var groupSize: Int { 3 }

  /// The mark in a number such as `14,505`, which may part thousands or decimals.
  fileprivate var markBeforeThreeDigits: UInt8? {
    let digits = drop { $0 == .hyphen || $0 == .plus }
    let leading = digits.prefix(while: \.isASCIIDigit)
    guard let mark = digits[leading.endIndex...].first, mark.isNumberMark else { return nil }
    let trailing = digits[leading.endIndex...].dropFirst()
    let couldLead = (1...Self.groupSize).contains(leading.count) && leading.first != UInt8(ascii: "0")
    return couldLead && trailing.count == Self.groupSize && trailing.allSatisfy(\.isASCIIDigit) ? mark : nil
  }
}

extension String {
  /// The decimal mark that the numbers in this text show, if they do.
  fileprivate func shownDecimalMark(mayHaveThousands: Bool) -> UInt8? {
    guard containsByte(where: \.isNumberMark) else { return nil }
    for run in Array(utf8).split(whereSeparator: { !$0.isASCIIDigit && !$0.isNumberMark }) {
      guard let end = run.lastIndex(where: \.isASCIIDigit), case let number = run[...end],
        let last = number.last(where: \.isNumberMark), number.count(where: { $0 == last }) == 1
      else { continue }
      if !mayHaveThousands || number.markBeforeThreeDigits == nil { return last }
    }
    return nil
  }

  /// The date at the start of a cell, if it is three numbers of which the last is the year.
  fileprivate var dayWithYearLast: String? {
    let yearSize = 4
    let firstNumber = utf8.prefix(while: \.isASCIIDigit)
    guard !firstNumber.isEmpty, firstNumber.count < yearSize else { return nil }
    let day = utf8.prefix { $0.isASCIIDigit || $0 == .slash || $0 == .hyphen }
    return String(day)
  }
}
