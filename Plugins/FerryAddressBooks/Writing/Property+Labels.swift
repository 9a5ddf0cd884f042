import FerryKit

/// What the groups of a card say of their properties.
struct PropertyGroups {
  private var labels: [String: String] = [:]
  /// How many values each group has, besides Apple's remarks on them.
  private var sizes: [String: Int] = [:]
  private var groupsWithRemarks: Set<String> = []

  init(in card: Contact) {
    for property in card.properties {
      guard let group = property.group?.asciiLowercased else { continue }
      if property.name.hasPrefix("X-AB") { groupsWithRemarks.insert(group) } else { sizes[group, default: 0] += 1 }
      if labels[group] == nil, property.name.asciiUppercased == "X-ABLABEL" { labels[group] = property.text }
    }
  }

  /// Whether a property's group does more than tie it to Apple's remarks. It may join a phone number to a company, or
  /// say something by its name, as in `work.TEL`.
  func hasTellingGroup(_ property: Contact.Property) -> Bool {
    guard let group = property.group?.asciiLowercased, !property.name.hasPrefix("X-AB") else { return false }
    return sizes[group] ?? 0 > 1 || !groupsWithRemarks.contains(group)
  }

  /// The label that Apple's `X-ABLabel` gives a property, without the marks around its own words.
  func label(of property: Contact.Property) -> String? {
    guard let text = property.group.flatMap({ labels[$0.asciiLowercased] })?.trimmed.nonBlank else { return nil }
    return text.hasPrefix("_$!<") && text.hasSuffix(">!$_") ? String(text.dropFirst(4).dropLast(4)) : text
  }
}

extension Contact.Property {
  private static let standardTypes: Set<String> = [
    "pref", "voice", "internet", "home", "work", "other", "main", "iphone", "cell", "fax", "pager", "car", "video",
    "modem", "isdn",
  ]

  var isBlank: Bool {
    escapedValue.utf8.allSatisfy { $0 == .semicolon } && parameters.allSatisfy { $0.name != "LABEL" } && name != "AGENT"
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
    if let usual = Self.usualLabels[self] { return usual }
    let words = split(separator: " ")
    let known: [Substring] = ["home", "work", "other", "main", "cell", "fax", "pager", "car"]
    guard words.allSatisfy(known.contains) else { return self }
    return words.map { $0 == "cell" && words.count == 1 ? "Mobile" : $0.prefix(1).asciiUppercased + $0.dropFirst() }
      .joined(separator: " ")
  }

  var isAttributeName: Bool {
    utf8.first?.isASCIILetter == true
      && utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen || $0 == .semicolon }
  }
}
