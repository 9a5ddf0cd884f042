@_spi(Plugins) import FerryKit

/// A formula such as `HYPERLINK("https://example.org", "Home")`.
struct LinkFormula {
  private static let start: String = "HYPERLINK("

  /// Where it leads, unless that would have to be calculated.
  private(set) var address: String?
  /// What it shows, unless that would have to be calculated.
  private(set) var label: String?

  init?(_ formula: String) {
    guard formula.startsIgnoringCase(with: Self.start) else { return nil }
    var rest = formula.dropFirst(Self.start.count)
    address = Self.takeArgument(from: &rest)
    if address != nil { label = rest.isEmpty ? address : Self.takeArgument(from: &rest) }
  }

  /// Takes an argument that is one quoted text, with the comma or the bracket after it.
  private static func takeArgument(from rest: inout Substring) -> String? {
    rest = rest.drop { $0 == " " }
    var pieces: [Substring] = []
    // A doubled quotation mark stands for one, and so looks like two texts in a row.
    while rest.first == "\"" {
      let piece = rest.dropFirst().prefix { $0 != "\"" }
      pieces.append(piece)
      rest = rest[piece.endIndex...].dropFirst()
    }
    rest = rest.drop { $0 == " " }
    guard !pieces.isEmpty, let end = rest.popFirst(), end == "," || end == ")" else { return nil }
    return pieces.joined(separator: "\"")
  }
}
