@_spi(Plugins) import FerryKit

// Viewers take a placemark's name and data for HTML too, and follow its link.
extension String {
  private static let textStart: String = "<span class=\"ferry-text\">"
  private static let textEnd: String = "</span>"

  /// The text as HTML that shows just that, if a viewer would take a part of it for a tag.
  var shownAsText: String {
    guard containsByte(where: { $0 == .lessThan }),
      zip(utf8, utf8.dropFirst()).contains(where: { $0 == .lessThan && ($1.isASCIILetter || $1.isOne(of: "/!?")) })
    else { return self }
    return Self.textStart + replacing("&", with: "&amp;").replacing("<", with: "&lt;") + Self.textEnd
  }

  /// The text that ``shownAsText`` was made of.
  var withoutTextMark: String {
    guard utf8.first == .lessThan, hasPrefix(Self.textStart), hasSuffix(Self.textEnd) else { return self }
    return dropFirst(Self.textStart.count).dropLast(Self.textEnd.count).replacing("&lt;", with: "<").replacing(
      "&amp;", with: "&"
    ).description
  }

  /// Whether this leads to the web or to mail, or has no scheme at all. Any other could run a script, or open a file.
  var isHarmlessLink: Bool {
    let head = prefix { !"/?#".contains($0) }
    return !head.contains(":") || ["http:", "https:", "mailto:"].contains(where: startsIgnoringCase)
  }

  /// Whether XML allows this as an id.
  var isXMLName: Bool {
    guard let first = utf8.first, first.isASCIILetter || first.isOne(of: "_") else { return false }
    return utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0.isOne(of: "_-.") }
  }
}
