@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// What the groups of a card say of their properties.
struct PropertyGroups {
  private struct Group {
    /// What Apple's `X-ABLabel` says.
    var label: String?
    /// How many values it has, besides Apple's remarks on them.
    var size: Int = 0
    var hasRemarks: Bool = false

    mutating func add(_ property: Contact.Property) {
      if property.isAppleRemark { hasRemarks = true } else { size += 1 }
      if label == nil, property.key == "X-ABLABEL" { label = property.text }
    }
  }

  /// What stands around the labels that are Apple's own words.
  private static let marks: (opening: String, closing: String) = ("_$!<", ">!$_")

  private var groups: [String: Group] = [:]

  init(in card: Contact) {
    for property in card.properties {
      if let name = property.group?.asciiLowercased { groups[name, default: Group()].add(property) }
    }
  }

  /// Whether a property's group does more than tie it to Apple's remarks. It may join a phone number to a company, or
  /// say something by its name, as in `work.TEL`.
  func hasTellingGroup(_ property: Contact.Property) -> Bool {
    guard let group = group(of: property), !property.isAppleRemark else { return false }
    return group.size > 1 || !group.hasRemarks
  }

  /// The label that Apple's `X-ABLabel` gives a property, without the marks around its own words.
  func label(of property: Contact.Property) -> String? {
    guard let text = group(of: property)?.label?.trimmed.nonBlank else { return nil }
    guard text.hasPrefix(Self.marks.opening), text.hasSuffix(Self.marks.closing) else { return text }
    return String(text.utf8.dropFirst(Self.marks.opening.utf8.count).dropLast(Self.marks.closing.utf8.count))
  }

  private func group(of property: Contact.Property) -> Group? { property.group.flatMap { groups[$0.asciiLowercased] } }
}

extension Contact.Property {
  private static let standardTypes: Set<String> = [
    "pref", "voice", "internet", "home", "work", "other", "main", "iphone", "cell", "fax", "pager", "car", "video",
    "modem", "isdn",
  ]

  fileprivate var isAppleRemark: Bool { name.hasPrefix("X-AB") }

  var isBlank: Bool {
    !escapedValue.containsByte { $0 != .semicolon } && parameters.allSatisfy { $0.name != "LABEL" } && name != "AGENT"
  }

  /// Whether a part of the value is a list, or there are more parts than a table has columns for.
  func hasLists(orMorePartsThan count: Int) -> Bool {
    // Nearly every value shows by its punctuation that it has neither.
    let marks = escapedValue.utf8
    guard marks.contains(.comma) || marks.count(where: { $0 == .semicolon }) >= count else { return false }
    let parts = components
    return parts.count > count || parts.contains { $0.count > 1 }
  }

  /// A type that is a label of the user's own, or one that a label cannot say together with others.
  var customType: String? {
    guard !types.allSatisfy(Self.standardTypes.contains) else { return nil }
    let type = self["TYPE"].first { !Self.standardTypes.contains($0.asciiLowercased) }
    return type.map { $0.asciiLowercased.hasPrefix("x-") ? String($0.dropFirst(2)) : $0 }
  }

  /// Whether a parameter says more than how the value is spelled.
  var hasTellingParameters: Bool {
    parameters.contains { !["VALUE", "X-APPLE-OMIT-YEAR", KeptColumn.parameter].contains($0.name) }
  }
}

extension String {
  private static let usualLabels: [String: String] = ["home": "Home", "work": "Work", "cell": "Mobile"]

  /// One of vCard's labels as Google spells it, such as `Work Fax`, and any other as it is.
  var asLabel: String {
    // None of vCard's has a capital letter.
    if containsByte(where: { $0 != $0.asciiLowercased }) { return self }
    if let usual = Self.usualLabels[self] { return usual }
    let words = split(separator: " ")
    let known: [Substring] = ["home", "work", "other", "main", "cell", "fax", "pager", "car"]
    guard words.allSatisfy(known.contains) else { return self }
    if words == ["cell"] { return "Mobile" }
    return words.map { $0.prefix(1).asciiUppercased + $0.dropFirst() }.joined(separator: " ")
  }

  var isAttributeName: Bool {
    utf8.first?.isASCIILetter == true
      && utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen || $0 == .semicolon }
  }
}
