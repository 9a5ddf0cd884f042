@_spi(Plugins) import FerryKit

// What tells two people of one name apart, and what suggests that two cards are one person.
@_spi(Plugins) extension Contact {
  private static let generations: [Substring: String] = [
    "sr": "1", "snr": "1", "sen": "1", "senior": "1", "père": "1", "jr": "2", "jnr": "2", "jun": "2", "junior": "2",
    "fils": "2", "ii": "2", "iii": "3", "iv": "4",
  ]
  private static let genders: [Substring: String] = [
    "mr": "male", "herr": "male", "hr": "male", "m": "male", "monsieur": "male", "sr": "male", "señor": "male",
    "mrs": "female", "ms": "female", "miss": "female", "frau": "female", "mme": "female", "mlle": "female",
    "madame": "female", "sra": "female", "srta": "female", "señora": "female",
  ]
  /// Short forms of given names that start with another letter than the name does.
  private static let initials: [Substring: Character] = [
    "bob": "r", "bobby": "r", "bill": "w", "billy": "w", "dick": "r", "ted": "e", "ned": "e", "tony": "a", "liz": "e",
    "beth": "e", "betty": "e", "peggy": "m", "sandy": "a", "sasha": "a", "becky": "r", "hans": "j", "sepp": "j",
    "pepe": "j", "paco": "f",
  ]

  /// The generation, as in Sr. and Jr., and the gender that a title such as Mr or Mrs gives.
  public var distinctions: [String: String] {
    let parts = name
    let shown = formattedName?.nameWords ?? []
    // Jun is a given name too, and M an initial.
    let suffixes = (parts?.suffix.nameWords ?? []) + shown.dropFirst(2).suffix(1)
    let titles = (parts?.prefix.nameWords ?? []) + shown.dropLast().prefix(1).filter { $0.count > 1 }
    var found: [String: String] = [:]
    found["generation"] = suffixes.lazy.compactMap { Self.generations[$0] }.first
    found["gender"] = titles.lazy.compactMap { Self.genders[$0] }.first
    return found
  }

  /// The whole name, and each e-mail address. A household shares its phones and its street, so those count only
  /// together with the family name and the initial, by which Bob may be Robert.
  public var likenesses: [String] {
    let words = displayName?.nameWords ?? []
    let parts = name.flatMap {
      $0.family.isEmpty ? nil : (given: $0.given.nameWords.first, family: $0.family.lowercased())
    }
    let given = parts?.given ?? words.first ?? ""
    let person = "\(Self.initials[given] ?? given.first ?? " ") \(parts?.family ?? String(words.last ?? ""))"
    var keys = words.count > 1 ? [words.sorted().joined(separator: " ")] : []
    for property in properties where !property.isEmpty {
      if property.key == "EMAIL" { keys += property.meanings }
      if property.key == "TEL" || property.key == "ADR" { keys += property.meanings.map { "\(person)\n\($0)" } }
    }
    return keys
  }
}

extension String {
  fileprivate var nameWords: [Substring] {
    inLowerCase[...].utf8.split { $0.isOne(of: " ,.") }.map(Substring.init)
  }
}
