import FerryBasics

/// A media type with its parameters, or a range of them, as HTTP spells it (RFC 9110, 8.3.1). All is in lower case.
struct MediaType: Hashable, Sendable {
  let type: String
  let subtype: String
  var parameters: [String: String] = [:]

  init?(_ text: String) {
    let pieces = text.asciiLowercased.splitOutsideQuotes(at: ";")
    let names = (pieces.first ?? "").split(separator: "/", omittingEmptySubsequences: false).map(\.trimmed)
    guard names.count == 2, !names.contains(where: \.isEmpty) else { return nil }
    type = names[0]
    subtype = names[1]
    for piece in pieces.dropFirst() {
      let halves = piece.split(separator: "=", maxSplits: 1).map(\.trimmed)
      if halves.count == 2 { parameters[halves[0]] = halves[1].filter { $0 != "\"" && $0 != "\\" } }
    }
  }

  /// The type and the subtype, without parameters.
  var essence: String { "\(type)/\(subtype)" }

  /// Whether `other` is this type, or in this range, with at least these parameters.
  func covers(_ other: MediaType) -> Bool {
    (type == "*" || type == other.type) && (subtype == "*" || subtype == other.subtype)
      && parameters.allSatisfy { other.parameters[$0.key] == $0.value }
  }
}

extension String {
  /// The pieces between the separators that stand in no quoted string.
  func splitOutsideQuotes(at separator: Character) -> [String] {
    var pieces = [""]
    var isQuoted = false
    var isEscaped = false
    for character in self {
      if character == "\"" && !isEscaped { isQuoted.toggle() }
      isEscaped = isQuoted && character == "\\" && !isEscaped
      if character == separator && !isQuoted {
        pieces.append("")
      } else {
        pieces[pieces.count - 1].append(character)
      }
    }
    return pieces
  }
}
