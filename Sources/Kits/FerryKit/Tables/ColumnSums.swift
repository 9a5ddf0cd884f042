@_spi(Plugins) import FerryBasics

/// Knows a row of sums by its numbers, since a petrol station may be called Total too.
struct ColumnSums {
  /// What the numbers of one column come to.
  private struct Sum {
    var total: Double = 0
    var count: Int = 0

    /// Whether a number is their sum or their mean, as far as it is shown.
    func gives(_ number: Double, within step: Double) -> Bool {
      count > 0 && [total, total / Double(count)].contains { abs($0 - number) <= step }
    }
  }

  /// People add up lists that they keep by hand. Beyond this, looking would only slow a logger's table down.
  private static let mostRows: Int = 10_000
  private static let words: Set<String> = [
    "total", "totals", "subtotal", "sum", "average", "mean", "count", "summe", "gesamt", "gesamtergebnis", "ergebnis",
    "zwischensumme", "mittelwert", "anzahl", "somme", "totaux", "moyenne", "suma", "totales", "promedio",
  ]

  private static let openings: [UInt32] = words.union(["grand"]).map(opening)

  private var ofAll: [Sum] = []
  /// Those since the latest row of sums, if there has been one.
  private var ofSection: [Sum]?
  private var rowCount: Int = 0
  private var hasMetText: Bool = false
  /// The numbers in the latest row's cells. Each row uses the same room.
  private var numbers: [Double?] = []

  /// Whether a row sums up those before it. Any other is added to them.
  mutating func isSum(_ cells: [String]) -> Bool {
    guard rowCount < Self.mostRows else { return false }
    numbers.removeAll(keepingCapacity: true)
    for cell in cells { numbers.append(Self.number(in: cell)) }
    let firstText = cells.indices.first { numbers[$0] == nil && cells[$0].nonBlank != nil }
    let isCandidate = firstText.map { Self.isLabel(cells[$0]) } ?? (hasMetText && rowCount > 1)
    if rowCount > 0, isCandidate, addsUp(cells) {
      ofSection = []
      return true
    }
    rowCount += 1
    hasMetText = hasMetText || firstText != nil
    Self.add(numbers, to: &ofAll)
    if var section = ofSection.take() {
      Self.add(numbers, to: &section)
      ofSection = section
    }
    return false
  }

  private func addsUp(_ cells: [String]) -> Bool {
    let texts = zip(cells, numbers).compactMap { $1 == nil ? $0.nonBlank : nil }
    let columns = numbers.indices.filter { numbers[$0] != nil }
    // Without a label, only true sums in every column will do.
    guard !texts.isEmpty else { return columns.allSatisfy { isExactSum(numbers[$0] ?? 0, ofColumn: $0) } }
    guard !columns.isEmpty else {
      // "Total: 25 members" stands alone in its row. Without a number it may be someone's name.
      return texts.count == 1 && cells.count > 1 && texts[0].containsByte(where: \.isASCIIDigit)
    }
    return columns.count { isSum(numbers[$0] ?? 0, spelled: cells[$0], ofColumn: $0) } * 2 > columns.count
  }

  private func isExactSum(_ number: Double, ofColumn column: Int) -> Bool {
    let roundingError = 1e-6
    guard let sum = ofAll.dropFirst(column).first, sum.count > 1, number != 0 else { return false }
    return abs(sum.total - number) < roundingError
  }

  private func isSum(_ number: Double, spelled spelling: String, ofColumn column: Int) -> Bool {
    let decimals = spelling.utf8.drop { $0 != .period && $0 != .comma }.count(where: \.isASCIIDigit)
    let step = (0..<min(decimals, 9)).reduce(0.5) { step, _ in step / 10 }
    let sums = [ofAll, ofSection ?? []].compactMap { $0.dropFirst(column).first }
    return number == Double(rowCount) || sums.contains { $0.gives(number, within: step) }
  }

  private static func isLabel(_ text: String) -> Bool {
    let longestLabel = 24
    guard text.utf8.count <= longestLabel, text.utf8.first?.isASCIILetter == true else { return false }
    // Nearly every row is settled by its first letters.
    guard openings.contains(opening(of: text)) else { return false }
    let own = text.asciiLowercased.utf8.split { !$0.isASCIILetter }.map { String(Substring($0)) }
    // Further words make a name of it, as in "Total Wine", unless a number or a colon follows.
    let rest = own.drop { $0 == "grand" }
    return rest.first.map(words.contains) == true
      && (rest.count == 1 || text.containsByte { $0 == .colon || $0.isASCIIDigit })
  }

  /// A text's first three bytes in lower case, as one number.
  private static func opening(of text: String) -> UInt32 {
    text.utf8.prefix(3).reduce(0) { $0 << UInt8.bitWidth | UInt32($1.asciiLowercased) }
  }

  private static func number(in cell: String) -> Double? {
    guard let first = cell.utf8.first, first.isASCIIDigit || first == .hyphen else { return nil }
    if let number = cell.decimalValue { return number }
    guard cell.containsByte(where: { $0 == .comma }) else { return nil }
    return cell.mendedDecimal?.decimalValue
  }

  private static func add(_ numbers: [Double?], to sums: inout [Sum]) {
    for case (let column, let number?) in numbers.enumerated() {
      while sums.count <= column { sums.append(Sum()) }
      sums[column].total += number
      sums[column].count += 1
    }
  }
}
