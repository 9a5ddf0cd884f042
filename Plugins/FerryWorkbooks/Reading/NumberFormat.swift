@_spi(Plugins) import FerryKit

/// What a cell's format says of the number in it.
enum NumberFormat {
  /// A number with at least so many decimals. Any further ones stay, whatever is shown.
  case number(decimals: Int)
  /// Digits in a mask, such as `00000` for a postcode or `(###) ###-####` for a phone. Each variant but the last is
  /// for numbers up to a bound.
  case digits([(upTo: Double, mask: [MaskItem])])
  case date(showsYear: Bool, showsTime: Bool, isUTC: Bool)
  /// A time of day, or a duration.
  case clock(showsSeconds: Bool)

  enum MaskItem: Equatable {
    case digit, optionalDigit
    case literal(Character)
  }

  /// A format's code, with its quoted, escaped and bracketed parts told apart.
  private struct Section {
    var items: [MaskItem] = []
    /// The characters that are not quoted or escaped, in lower case.
    var symbols: String = ""
    var brackets: [String] = []

    var literals: String { String(items.compactMap { if case .literal(let mark) = $0 { mark } else { nil } }) }
  }

  static let general: NumberFormat = .number(decimals: 0)
  /// A spreadsheet keeps this many digits of a number.
  static let mostDigits: Int = 15

  init(builtIn id: Int) {
    switch id {
    // Those from 27 on are East Asian, and those from 59 on Thai.
    case 2, 4, 39, 40, 60, 62: self = .number(decimals: 2)
    case 14, 15, 17, 27...31, 34...36, 50...58, 71, 72, 74, 81:
      self = .date(showsYear: true, showsTime: false, isUTC: false)
    case 16, 73: self = .date(showsYear: false, showsTime: false, isUTC: false)
    case 22, 77: self = .date(showsYear: true, showsTime: true, isUTC: false)
    case 18...21, 32, 33, 45...47, 75, 76, 78...80: self = .clock(showsSeconds: true)
    default: self = .general
    }
  }

  init(code: String) {
    let sections = Self.sections(of: code)
    let first = sections[0]
    let letters = first.symbols.replacing("general", with: "").replacing("am/pm", with: "")
    let isElapsed = first.brackets.contains { !$0.isEmpty && $0.allSatisfy("hms".contains) }
    let showsTime = isElapsed || letters.contains { $0 == "h" || $0 == "s" }
    if letters.contains(where: { $0 == "y" || $0 == "d" }) || (letters.contains("m") && !showsTime) {
      let isUTC = first.literals.hasSuffix("UTC") || first.literals.hasSuffix("Z")
      // `e` and `b` are the years of other calendars.
      self = .date(showsYear: letters.contains(where: "yeb".contains), showsTime: showsTime, isUTC: isUTC)
    } else if showsTime {
      self = .clock(showsSeconds: letters != "hh:mm")
    } else if let masks = Self.masks(in: sections) {
      self = .digits(masks)
    } else {
      let isScaled = letters.contains { $0 == "%" || $0 == "e" }
      let decimals = letters.drop { $0 != "." }.dropFirst().prefix { $0 == "0" }.count
      self = .number(decimals: isScaled ? 0 : min(decimals, Self.mostDigits))
    }
  }

  /// A number as text, or `nil` if it should be a date and is none.
  func text(of number: Double, since epoch: SerialDate.Epoch) -> String? {
    switch self {
    case .number(let decimals):
      let text = number.plainText
      let shown = text.utf8.drop { $0 != .period }.dropFirst().count
      guard shown < decimals else { return text }
      return text + (shown == 0 ? "." : "") + String(repeating: "0", count: decimals - shown)
    case .digits(let masks):
      guard number >= 0, number == number.rounded(), let mask = masks.first(where: { number <= $0.upTo })?.mask
      else { return number.plainText.guarded }
      return Self.fill(mask, with: number.plainText).guarded
    case .date(_, let showsTime, let isUTC):
      guard let text = SerialDate.date(of: number, since: epoch).map(Timestamp.text) else { return nil }
      guard !isUTC else { return text }
      guard showsTime || !text.hasSuffix("T00:00:00Z") else { return String(text.prefix { $0 != "T" }) }
      return text.dropLast().replacing("T", with: " ").description
    case .clock(let showsSeconds):
      return Self.clock(of: number).map { showsSeconds ? $0 : String($0.trimmingSuffix(":00")) }
    }
  }

  private static func clock(of days: Double) -> String? {
    guard let milliseconds = Int(exactly: (abs(days) * SerialDate.secondsPerDay * 1000).rounded()) else { return nil }
    let (seconds, fraction) = milliseconds.quotientAndRemainder(dividingBy: 1000)
    let parts = [seconds / 3600, seconds / 60 % 60, seconds % 60].map { $0.zeroPadded(to: 2) }
    var text = parts.joined(separator: ":")
    if fraction > 0 { text += "." + fraction.zeroPadded(to: 3) }
    return days < 0 ? "-" + text : text
  }

  /// Puts digits into a mask from the right. Those for which it has no room come before its first place.
  private static func fill(_ mask: [MaskItem], with number: String) -> String {
    let firstPlace = mask.firstIndex { $0 == .digit || $0 == .optionalDigit }
    var digits = number[...]
    var reversed = ""
    for index in mask.indices.reversed() {
      switch mask[index] {
      case .literal(let mark): reversed.append(mark)
      case .digit: reversed.append(digits.popLast() ?? "0")
      case .optionalDigit: if let digit = digits.popLast() { reversed.append(digit) }
      }
      if index == firstPlace { reversed += digits.reversed() }
    }
    return String(reversed.reversed()).trimmed
  }

  /// The masks of a code for whole numbers that adds zeros, a plus or a phone's marks.
  private static func masks(in sections: [Section]) -> [(upTo: Double, mask: [MaskItem])]? {
    let bounds = sections.map { section in
      section.brackets.first { $0.hasPrefix("<=") }.flatMap { String($0.dropFirst(2)).decimalValue } ?? .infinity
    }
    // The sections after one without a bound are for negative numbers and zero.
    let used = Array(zip(bounds, sections)).prefix((bounds.firstIndex(of: .infinity) ?? bounds.count - 1) + 1)
    let masks = used.compactMap { bound, section in mask(of: section).map { (bound, $0) } }
    return masks.count == used.count ? masks : nil
  }

  private static func mask(of section: Section) -> [MaskItem]? {
    let digits = section.items.filter { $0 == .digit || $0 == .optionalDigit }
    let isAmount = section.symbols.contains { ".,%e?@*".contains($0) } || section.symbols.contains("#/#")
    guard !digits.isEmpty, !isAmount else { return nil }
    let addsZeros = digits.dropLast().contains(.digit)
    let marks = section.literals
    // Words around the digits, as in `"D-"00000`, are no part of the value.
    guard marks.allSatisfy({ $0.isNumber || " +-()./".contains($0) }) else { return addsZeros ? digits : nil }
    return addsZeros || marks.contains(where: "+-0(".contains) ? section.items : nil
  }

  /// The parts of a code between semicolons, of which there is at least one.
  private static func sections(of code: String) -> [Section] {
    let longestCode = 255
    var rest = code.prefix(longestCode)
    var done: [Section] = []
    var open = Section()
    func take(upTo end: Character) -> Substring {
      let inside = rest.prefix { $0 != end }
      rest = rest.dropFirst(inside.count + 1)
      return inside
    }

    while let character = rest.popFirst() {
      switch character {
      case ";":
        done.append(open)
        open = Section()
      case "\"": open.items += take(upTo: "\"").map(MaskItem.literal)
      case "[": open.brackets.append(take(upTo: "]").lowercased())
      case "\\": if let escaped = rest.popFirst() { open.items.append(.literal(escaped)) }
      case "_", "*":
        // The next character only gives a width, or fills the cell.
        open.symbols.append(character)
        rest = rest.dropFirst()
      default:
        open.symbols += character.lowercased()
        open.items.append(["0": .digit, "#": .optionalDigit][character] ?? .literal(character))
      }
    }
    return done + [open]
  }
}

extension Double {
  /// The number with all its digits, and without an exponent or a needless `.0`.
  fileprivate var plainText: String { String(shortDecimalText.trimmingSuffix(".0")) }
}

extension String {
  fileprivate func trimmingSuffix(_ suffix: String) -> Substring {
    hasSuffix(suffix) ? dropLast(suffix.count) : self[...]
  }
}
