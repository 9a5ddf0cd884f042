@_spi(Plugins) import FerryKit

extension Contact {
  /// A day of the calendar, whose year may be unknown.
  public struct Day: Hashable, Sendable, CustomStringConvertible {
    /// The year.
    public let year: Int?
    /// The month, from 1.
    public let month: Int
    /// The day of the month, from 1.
    public let day: Int

    /// Makes a day, unless the calendar has none such.
    public init?(year: Int? = nil, month: Int, day: Int) {
      guard CalendarDay(year: year ?? Moment.appleYear, month: month, day: day) != nil else { return nil }
      self.year = year
      self.month = month
      self.day = day
    }

    /// The day that a property gives, if it does.
    @_spi(Plugins) public init?(_ property: Property) {
      guard let moment = Moment(property) else { return nil }
      self = moment.day
    }

    /// `1985-04-12`, or `--04-12` without a year.
    public var description: String {
      (year?.zeroPadded(to: 4) ?? "-") + "-" + month.zeroPadded(to: 2) + "-" + day.zeroPadded(to: 2)
    }
  }
}

/// A day, perhaps with a time, which each version spells in its own way.
struct Moment {
  /// The year that Apple writes for none. It is a leap year.
  static let appleYear: Int = 1604
  static let omitParameter: String = "X-APPLE-OMIT-YEAR"

  var day: Contact.Day
  /// Hours, minutes and seconds as far as they are given, and the zone, all without colons.
  var time: (digits: String, zone: String)?

  init(_ day: Contact.Day) { self.day = day }

  init?(_ property: Contact.Property) {
    let whole = property.text.trimmed
    let halves = whole.parted(at: "T")
    let date = halves?.before ?? whole
    let hasYear = !date.hasPrefix("--")
    guard let number = Self.number(in: date, digitCount: hasYear ? 8 : 4), property.valueType != "text" else {
      return nil
    }
    let year = number / 10_000
    let isOmitted = !hasYear || year == Self.appleYear || property[Self.omitParameter].contains { Int($0) == year }
    guard let day = Contact.Day(year: isOmitted ? nil : year, month: number / 100 % 100, day: number % 100)
    else { return nil }
    self.day = day
    guard let text = halves?.after.filter({ $0 != ":" }) else { return }
    let clock = text.prefix { $0.isASCII && $0.isNumber }
    let zone = String(text.dropFirst(clock.count))
    guard [2, 4, 6].contains(clock.count), zone.isEmpty || zone == "Z" || zone.isUTCOffset else { return nil }
    time = (String(clock), zone)
  }

  /// The digits of a date as one number. Hyphens may stand only before its month and its day.
  private static func number(in date: String, digitCount: Int) -> Int? {
    var number = 0
    var digitsLeft = digitCount
    for byte in date.utf8 {
      if byte == .hyphen, digitsLeft == 2 || digitsLeft == 4 { continue }
      guard byte.isASCIIDigit, digitsLeft > 0 else { return nil }
      number = number * 10 + Int(byte - UInt8(ascii: "0"))
      digitsLeft -= 1
    }
    return digitsLeft == 0 ? number : nil
  }

  func write(to property: inout Contact.Property, _ version: Contact.Version) {
    var text = day.description
    property[Self.omitParameter] = []
    if day.year == nil && version == .vCard3 {
      text = "\(Self.appleYear)\(text.dropFirst())"
      property[Self.omitParameter] = ["\(Self.appleYear)"]
    } else if version == .vCard4 || (version == .vCard21 && day.year != nil) {
      text = text.inBasicForm
    }
    if let (digits, zone) = time {
      let full = digits + String(repeating: "0", count: 6 - digits.count) + zone + (zone.count == 3 ? "00" : "")
      switch version {
      case .vCard4: text += "T" + digits + zone
      case .vCard3: text += "T" + full.withColons
      case .vCard21: text += "T" + full
      }
    }
    property.raw = text
    property.valueType = nil
  }
}

extension Contact.Property {
  mutating func setDay(_ day: Contact.Day, _ version: Contact.Version) { Moment(day).write(to: &self, version) }
}

extension String {
  /// Whether this is a sign and two or four digits.
  var isUTCOffset: Bool {
    (hasPrefix("+") || hasPrefix("-")) && [3, 5].contains(utf8.count) && utf8.dropFirst().allSatisfy { $0.isASCIIDigit }
  }
}
