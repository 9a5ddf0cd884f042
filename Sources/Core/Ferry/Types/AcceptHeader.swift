import FerryBasics

/// What a client says that it takes (RFC 9110, 12.5.1).
struct AcceptHeader {
  private struct Range {
    var pattern: MediaType
    let weight: Double

    /// Of the ranges that cover a type, the most specific gives its weight.
    var specificity: Int { [pattern.type, pattern.subtype].count { $0 != "*" } * 100 + pattern.parameters.count }
  }

  /// How much a client wants a type.
  struct Preference: Comparable {
    let weight: Double
    /// At equal weights, a type that is named comes first, then one whose syntax is, and then one under a wildcard.
    let directness: Int

    static func < (left: Preference, right: Preference) -> Bool {
      (left.weight, left.directness) < (right.weight, right.directness)
    }
  }

  private let ranges: [Range]

  /// A header that is absent or empty takes anything. A range that is ill-formed takes nothing.
  init(_ text: String?) {
    ranges = (text?.nonBlank ?? "*/*").splitOutsideQuotes(at: ",").compactMap { element in
      guard var pattern = MediaType(element) else { return nil }
      let stated = pattern.parameters.removeValue(forKey: "q") ?? "1"
      guard let weight = stated.decimalValue, (0...1).contains(weight) else { return nil }
      return Range(pattern: pattern, weight: weight)
    }
  }

  /// How much the client wants a type, from 0 to 1, or `nil` if it says nothing of it.
  func preference(for type: ContentType) -> Preference? {
    let names = type.mimeTypes.compactMap(MediaType.init).map { name in
      var name = name
      // Text that does not say otherwise is written in UTF-8.
      if type.conforms(to: .text) { name.parameters["charset"] = name.parameters["charset"] ?? "utf-8" }
      return name
    }
    let covering = ranges.filter { range in
      // A wildcard is for the name that the response will have, and not for those that only a client might use.
      (range.pattern.subtype == "*" ? names.prefix(1) : names[...]).contains(where: range.pattern.covers)
    }
    let best = covering.max { $0.specificity < $1.specificity }
    if let best, best.pattern.subtype != "*" { return Preference(weight: best.weight, directness: 2) }
    if let weight = weight(ofSyntaxOf: type) { return Preference(weight: weight, directness: 1) }
    return best.map { Preference(weight: $0.weight, directness: 0) }
  }

  /// A client that takes any JSON or any XML takes a special kind of it, unless it says more of that.
  private func weight(ofSyntaxOf type: ContentType) -> Double? {
    let syntaxes = type.ancestors.filter { $0 == .json || $0 == .xml }
    let names = syntaxes.flatMap(\.mimeTypes).compactMap { MediaType($0)?.essence }
    return ranges.filter { names.contains($0.pattern.essence) }.map(\.weight).max()
  }
}
