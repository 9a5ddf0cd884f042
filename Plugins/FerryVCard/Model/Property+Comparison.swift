@_spi(Plugins) import FerryKit

// What properties say, apart from how they spell it.
extension Contact.Property {
  private static let fewestDigits: Int = 5

  /// A phone number or an e-mail address in one spelling, unless it is too short to tell people apart.
  var contactKey: String? {
    guard key == "TEL" else {
      let address = text.trimmed.inLowerCase
      return (address.hasPrefix("mailto:") ? String(address.dropFirst("mailto:".count)) : address).nonBlank
    }
    // An extension follows an x, and the trunk's 0 may stand in brackets after the country's code.
    var number = phoneNumber.asciiLowercased
    if number.containsBytes(of: "(0)") { number.replace("(0)", with: "") }
    let parts = number.containsBytes(of: "x") ? number.split(separator: "x").map(String.init) : [number]
    guard let first = parts.first else { return nil }
    var digits = first.digits[...]
    if first.containsBytes(of: "+") || digits.hasPrefix("00") {
      digits = digits.drop { $0 == "0" }
      digits = digits.dropFirst(Self.lengthOfCountryCode(startOf: digits))
    } else if digits.count == "12065550100".count && digits.first == "1" {
      // North America's trunk prefix.
      digits = digits.dropFirst()
    }
    digits = digits.drop { $0 == "0" }
    guard digits.count >= Self.fewestDigits else { return nil }
    return ([String(digits)] + parts.dropFirst().map(\.digits)).joined(separator: "x")
  }

  /// The code of a phone number's country, if it has one.
  var countryCode: Substring? {
    let digits = phoneNumber.digits
    guard key == "TEL", phoneNumber.containsBytes(of: "+") || digits.hasPrefix("00") else { return nil }
    let dialled = digits.drop { $0 == "0" }
    return dialled.prefix(Self.lengthOfCountryCode(startOf: dialled))
  }

  /// In E.164, a code's first two digits say how long it is.
  private static func lengthOfCountryCode(startOf digits: Substring) -> Int {
    switch Int(digits.prefix(2)) ?? 0 {
    case 10...19, 70...79: 1
    case 20, 27, 30...34, 36, 39...41, 43...49, 51...58, 60...66, 81, 82, 84, 86, 90...95, 98: 2
    default: 3
    }
  }

  /// Texts that another property shares if it says the same.
  var meanings: [String] {
    let values: [String] =
      switch key {
      case "TEL", "EMAIL": [contactKey ?? text]
      case "CATEGORIES", "NICKNAME": items.map { $0.lowercased() }
      case "FN": [text.comparableName ?? text]
      case "BDAY", "ANNIVERSARY": [Contact.Day(self)?.description ?? text]
      case "UID": [String(text.trimmed.asciiLowercased.trimmingPrefix("urn:uuid:"))]
      case "N", "ADR", "ORG": [comparableComponents.joined(separator: ";")]
      default: [data?.base64EncodedString() ?? nested.first?.displayName ?? text.trimmed]
      }
    return values.map { "\(key):\($0)" }
  }

  /// Whether this says all that `other` does, as a full name does of its given name, or a birthday of its day.
  func includes(_ other: Self) -> Bool {
    if let own = Contact.Day(self), let day = Contact.Day(other) {
      return day.year == nil && own.month == day.month && own.day == day.day
    }
    guard key == "N" || key == "ORG" else { return false }
    let own = comparableComponents
    let parts = other.comparableComponents
    // A name that was never divided stands whole in one component.
    if key == "N", parts.count(where: { !$0.isEmpty }) == 1, own.count(where: { !$0.isEmpty }) > 1 {
      return Set(parts.joined().split(separator: " ")).isSubset(of: own.flatMap { $0.split(separator: " ") })
    }
    return parts.count <= own.count && zip(own, parts).allSatisfy { $1.isEmpty || $0 == $1 }
  }

  private var comparableComponents: [String] {
    components.map { $0.joined(separator: " ").trimmed.inLowerCase }.droppingLast(while: \.isEmpty)
  }
}

extension String {
  /// A name's words in lower case, without accents and in order, so that `PEÑA, João` is `Joao Pena`.
  var comparableName: String? {
    let plain = containsByte { !$0.isASCII } ? String(lowercased().map(\.withoutAccent)) : asciiLowercased
    let words = plain.unicodeScalars.split { $0.isSpace || $0 == "," || $0 == "." }
    return words.map(String.init).sorted().joined(separator: " ").nonBlank
  }

  // These two spare ASCII the look into Unicode's tables.

  fileprivate var digits: String {
    containsByte { !$0.isASCII } ? filter(\.isNumber) : String(decoding: utf8.filter(\.isASCIIDigit), as: UTF8.self)
  }
}
