@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A run of digits in one of several texts, with what is needed to read it as a part of an angle.
struct DigitGroup {
  /// What stands between two groups.
  enum Gap {
    /// A point or a comma, perhaps with a blank.
    case decimalMark
    /// The `e` before an exponent.
    case exponent
    /// Little enough to stand between degrees and minutes, or the start of another text.
    case short
    case long
  }

  /// As long as " degrees and ".
  private static let longestShortGap: Int = 14
  /// A `Double` holds no more.
  private static let mostDigits: Int = 15

  /// The index of its text.
  let owner: Int
  let digits: ArraySlice<UInt8>
  let gapBefore: Gap
  /// Whether it follows a point that follows a digit, and so is no number of its own.
  let isFraction: Bool
  /// Whether a degree sign or a hemisphere's letter follows it, or a comma and another digit.
  let mayBeWholeDegrees: Bool

  var count: Int { digits.count }
  var value: Double { Self.value(of: digits.suffix(Self.mostDigits)) }

  /// Its value behind a decimal mark.
  var fraction: Double {
    let start = digits.prefix(Self.mostDigits)
    return Self.value(of: start) / pow(10, Double(start.count))
  }

  static func all(in text: String, owner: Int) -> [DigitGroup] {
    guard text.containsByte(where: \.isASCIIDigit) else { return [] }
    let bytes = Array(text.utf8)
    var previousEnd: Int?
    return bytes.split { !$0.isASCIIDigit }.map { digits in
      let gap = previousEnd.map { bytes[$0..<digits.startIndex] }
      previousEnd = digits.endIndex
      let after = bytes[digits.endIndex...].prefix(4).drop { $0 == .space }
      let isMarked = after.starts(with: "°".utf8) || after.first?.isOne(of: "NSEWO") == true
      let isPaired = gap == [.comma] || (after.first == .comma && after.dropFirst().first?.isBlank == false)
      return DigitGroup(
        owner: owner, digits: digits, gapBefore: gap.map(Self.kind) ?? .short, isFraction: gap == [.period],
        mayBeWholeDegrees: isMarked || isPaired)
    }
  }

  static func value(of digits: ArraySlice<UInt8>) -> Double {
    digits.reduce(0) { $0 * 10 + Double($1 - UInt8(ascii: "0")) }
  }

  private static func kind(of gap: ArraySlice<UInt8>) -> Gap {
    guard gap.count > 3 else {
      let marks = gap.filter { !$0.isBlank && $0 != .plus }
      if marks.count == 1, marks[0].isOne(of: "eE"), !gap.contains(where: \.isBlank) { return .exponent }
      return marks == [.period] || marks == [.comma] ? .decimalMark : .short
    }
    return gap.count { !$0.isBlank } <= longestShortGap ? .short : .long
  }
}

extension [DigitGroup] {
  /// Degrees are also stored as whole numbers: of small fractions, of FIT's semicircles, or of a web map's metres.
  private static let stepsPerDegree: [Double] = [1e4, 1e5, 1e6, 1e7, 0x8000_0000 / 180, metresPerDegreeOfWebMaps]
  private static let metresPerDegreeOfWebMaps: Double = 111_319.49

  /// Calls `body` with each way to read the groups as an angle in degrees, and with the texts that it takes.
  func forEachAngle(_ body: (_ degrees: Double, _ owners: ClosedRange<Int>) -> Void) {
    for index in indices {
      if self[index].count <= 3 { readDegrees(at: index, body) }
      guard self[index].count >= 3, !self[index].isFraction else { continue }
      let owner = self[index].owner
      readPacked(at: index) { body($0, owner...owner) }
    }
  }

  /// Reads `48°`, `48.1712`, `48 10.272` and `48 10 16.3`.
  private func readDegrees(at index: Int, _ body: (Double, ClosedRange<Int>) -> Void) {
    let degrees = self[index].value
    func give(_ angle: Double, through last: Int) { body(angle, self[index].owner...self[last].owner) }

    if self[index].mayBeWholeDegrees, !self[index].isFraction { give(degrees, through: index) }
    if let fraction = fraction(after: index) {
      give(degrees + fraction, through: index)
      if let exponent = group(after: index + 1), exponent.gapBefore == .exponent {
        give((degrees + fraction) * pow(10, exponent.value), through: index)
      }
    }
    guard let minutes = sixtieths(after: index) else { return }
    if self[index + 1].gapBefore != .decimalMark { give(degrees + minutes / 60, through: index + 1) }
    // Geocachers also write `48 10 272`.
    if let next = group(after: index + 1), next.gapBefore == .decimalMark || next.count == 3 {
      give(degrees + (minutes + next.fraction) / 60, through: index + 2)
    }
    guard let seconds = sixtieths(after: index + 1) else { return }
    give(degrees + minutes / 60 + (seconds + (fraction(after: index + 2) ?? 0)) / 3600, through: index + 2)
  }

  /// Reads `4810.272`, `481016`, `4810272` and `481712000`.
  private func readPacked(at index: Int, _ body: (Double) -> Void) {
    let group = self[index]
    let value = group.value + (fraction(after: index) ?? 0)
    func unpacking(minutes packed: Double) -> Double {
      (packed / 100).rounded(.down) + packed.truncatingRemainder(dividingBy: 100) / 60
    }

    if group.count <= 5 { body(unpacking(minutes: value)) }
    guard group.count >= 5 else { return }
    if group.count <= 7 {
      body(unpacking(minutes: (value / 100).rounded(.down)) + value.truncatingRemainder(dividingBy: 100) / 3600)
    }
    guard group.count >= 6 else { return }
    for steps in Self.stepsPerDegree { body(value / steps) }
    body(atan(sinh(value / Self.metresPerDegreeOfWebMaps * .pi / 180)) * 180 / .pi)
    // A flight recorder writes the time just before the latitude.
    for length in [7, 8] where group.count >= length {
      body(unpacking(minutes: DigitGroup.value(of: group.digits.suffix(length)) / 1000))
    }
  }

  private func group(after index: Int) -> DigitGroup? {
    index + 1 < count && self[index + 1].gapBefore != .long ? self[index + 1] : nil
  }

  private func fraction(after index: Int) -> Double? {
    group(after: index).flatMap { $0.gapBefore == .decimalMark ? $0.fraction : nil }
  }

  private func sixtieths(after index: Int) -> Double? {
    group(after: index).flatMap { $0.count <= 2 && $0.value < 60 ? $0.value : nil }
  }
}
