import FerryBasics

/// What can be known of a `Decodable` type without a value of it.
///
/// It is found by decoding a stand-in, and so ends at the first key whose type refuses stand-in values. Reading and
/// writing work without it: it lets routes be predicted, and headings be spelled loosely.
struct CodingSchema: Sendable {
  private static let known: Locked<[ObjectIdentifier: CodingSchema]> = Locked([:])

  /// What a record is called.
  let kind: Noun
  /// The start of the names of its facets and types.
  let prefix: String
  /// The type's own coding keys, in the order in which it decodes them.
  let keys: [String]
  /// The coding keys that lead to each value which has a column.
  let columns: [[String]]
  private let datePaths: Set<[String]>
  private let decimalPaths: Set<[String]>
  private let requiredKeys: Set<String>
  private let columnsByLooseName: [String: [String]]

  static func of(_ type: (some Decodable).Type) -> CodingSchema {
    if let schema = known.withLock({ $0[ObjectIdentifier(type)] }) { return schema }
    let schema = CodingSchema(named: "\(type)", outline: KeyProbe.outline(of: type))
    known.withLock { $0[ObjectIdentifier(type)] = schema }
    return schema
  }

  private init(named typeName: String, outline: CodedValue) {
    func paths(in value: CodedValue, to isWanted: (CodedValue.Content) -> Bool = { _ in true }) -> [[String]] {
      guard !value.hasOpenKeys, !value.children.isEmpty else { return isWanted(value.content) ? [[]] : [] }
      return value.children.flatMap { key, child in paths(in: child, to: isWanted).map { [key] + $0 } }
    }
    datePaths = Set(paths(in: outline) { if case .time = $0 { true } else { false } })
    decimalPaths = Set(paths(in: outline) { if case .number = $0 { true } else { false } })

    let words = typeName.camelCaseWords
    kind = Noun(words.joined(separator: " "), plural: words.joined(separator: " ").regularPlural)
    prefix = words.joined(separator: "-")
    keys = outline.children.map(\.key).withoutRepeats
    columns = paths(in: outline).filter { !$0.isEmpty }.withoutRepeats
    requiredKeys = Set(outline.children.filter { !$0.value.isOptional }.map(\.key))
    let named = (columns + keys.map { [$0] }).map { ($0.joined().looseName, $0) }
    columnsByLooseName = Dictionary(named) { first, _ in first }
  }

  /// The names of the fields.
  var paths: [String] { columns.map { $0.joined(separator: ".") } }

  /// The facet of the keys and columns that the type has no place for.
  var otherFacet: Facet { Facet("\(prefix).other", title: "unknown keys") }

  /// The key whose text names a record.
  var nameKey: String? { ["name", "title"].first(where: keys.contains) }

  /// The coding keys that a heading stands for. `Address City` is as good as `address.city`.
  func path(ofHeading heading: String) -> [String] {
    let deepestPath = 16
    if let exact = columns.first(where: { $0.joined(separator: ".") == heading }) { return exact }
    return columnsByLooseName[heading.looseName]
      ?? heading.split(separator: ".", maxSplits: deepestPath).map(String.init)
  }

  /// Which of these columns hold dates, and which numbers that may have decimals.
  func valueColumns(among paths: [[String]]) -> TableSpelling.Columns {
    TableSpelling.Columns(
      numbers: paths.indices.filter { decimalPaths.contains(paths[$0]) },
      dates: paths.indices.filter { datePaths.contains(paths[$0]) })
  }

  /// How many of these headings lead to one of the type's keys.
  func score(_ headings: [String]) -> Int { headings.count { keys.contains(path(ofHeading: $0).first ?? "") } }

  /// Whether a header or an object with these names is most likely one of this type's.
  func isKnown(by names: [String]) -> Bool {
    score(names) * 2 > names.count && requiredKeys.isSubset(of: names.compactMap { path(ofHeading: $0).first })
  }
}

extension String {
  /// The letters and digits in lower case.
  fileprivate var looseName: String { lowercased().filter { $0.isLetter || $0.isNumber } }

  /// The words of `CalendarEvent` or `GPSFix`, in lower case.
  fileprivate var camelCaseWords: [String] {
    let letters = Array(prefix { $0.isLetter || $0.isNumber || $0 == "_" })
    var words = [""]
    for (index, letter) in letters.enumerated() {
      let followsLowercase = index > 0 && letters[index - 1].isLowercase
      let endsAcronym = index > 0 && letters.dropFirst(index + 1).first?.isLowercase == true
      if letter.isUppercase, followsLowercase || endsAcronym { words.append("") }
      words[words.count - 1] += letter.lowercased()
    }
    return words
  }

  fileprivate var regularPlural: String {
    if ["s", "x", "ch", "sh"].contains(where: hasSuffix) { return self + "es" }
    let endsInConsonantAndY = hasSuffix("y") && dropLast().last.map("aeiou".contains) == false
    return endsInConsonantAndY ? dropLast() + "ies" : self + "s"
  }
}
