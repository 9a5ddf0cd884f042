import FerryKit

extension Contact {
  /// Whether the property shares a group with another that is more than Apple's note on an address's country.
  func isTiedToAnother(_ property: Property) -> Bool {
    guard let group = property.group?.asciiLowercased, !property.name.hasPrefix("X-AB") else { return false }
    return properties.count { $0.group?.asciiLowercased == group && !$0.name.hasPrefix("X-AB") } > 1
  }

  /// The label that Apple's spelling gives the property's group, without the marks around Apple's own.
  func groupLabel(of property: Property) -> String? {
    guard let group = property.group?.asciiLowercased else { return nil }
    let label = properties.first { $0.group?.asciiLowercased == group && $0.name.asciiUppercased == "X-ABLABEL" }
    guard let text = label?.text.trimmed.nonBlank else { return nil }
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
  /// One of vCard's labels as Google spells it, such as `Work Fax`, and any other as it is.
  var asLabel: String {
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
