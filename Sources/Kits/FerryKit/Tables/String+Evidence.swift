@_spi(Plugins) import FerryBasics

// What a cell shows of how its table is spelled.

extension UInt8 {
  fileprivate var isNumberMark: Bool { self == .period || self == .comma }
}

extension BidirectionalCollection<UInt8> {
  private static var groupSize: Int { 3 }

  /// The mark in a number such as `14,505`, which may part thousands or decimals.
  var markBeforeThreeDigits: UInt8? {
    let digits = drop { $0 == .hyphen || $0 == .plus }
    let leading = digits.prefix(while: \.isASCIIDigit)
    guard let mark = digits[leading.endIndex...].first, mark.isNumberMark else { return nil }
    let trailing = digits[leading.endIndex...].dropFirst()
    let couldLead = (1...Self.groupSize).contains(leading.count) && leading.first != UInt8(ascii: "0")
    return couldLead && trailing.count == Self.groupSize && trailing.allSatisfy(\.isASCIIDigit) ? mark : nil
  }
}

extension String {
  /// Whether it has a decimal mark, or a slash or a hyphen after a day or a month.
  var mayShowSpelling: Bool {
    withBytes { bytes in
      bytes.contains(where: \.isNumberMark)
        || bytes.drop { !$0.isASCIIDigit }.prefix(3).contains { $0 == .slash || $0 == .hyphen }
    }
  }

  /// The mark in a number such as `14,505`, which may part thousands or decimals.
  var markBeforeThreeDigits: UInt8? {
    // Nearly every number is settled by one look at where the mark would stand.
    withBytes { $0.dropLast(3).last?.isNumberMark == true ? $0.markBeforeThreeDigits : nil }
  }

  /// The decimal mark that the numbers in this text show, if they do.
  func shownDecimalMark(mayHaveThousands: Bool) -> UInt8? {
    guard containsByte(where: \.isNumberMark) else { return nil }
    for run in Array(utf8).split(whereSeparator: { !$0.isASCIIDigit && !$0.isNumberMark }) {
      guard let end = run.lastIndex(where: \.isASCIIDigit), case let number = run[...end],
        let last = number.last(where: \.isNumberMark), number.count(where: { $0 == last }) == 1
      else { continue }
      if !mayHaveThousands || number.markBeforeThreeDigits == nil { return last }
    }
    return nil
  }

  /// The date at the start of a cell, if it is three numbers between slashes or hyphens, and the first is no year.
  var dateWithYearLast: TypedDate? {
    let yearSize = 4
    // A day of the week, or a mark that guards the cell, may stand before it.
    let start = utf8.drop { !$0.isASCIIDigit }
    let firstNumber = start.prefix(while: \.isASCIIDigit)
    guard firstNumber.count < yearSize, start.dropFirst(firstNumber.count).first?.isOne(of: "/-") == true else {
      return nil
    }
    return TypedDate(String(Substring(start.prefix { $0.isASCIIDigit || $0 == .slash || $0 == .hyphen })))
  }
}
