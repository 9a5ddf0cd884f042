@_spi(Plugins) import FerryKit

/// Says what columns hold, by their headings.
enum Vocabulary {
  /// What follows a known heading in the name of a cell that was kept as text, such as `n/a` under `E-mail`.
  static let markOfText: String = " (text)"

  /// The standard properties without a column of their own, whose headings are their names.
  static let plainProperties: Set<String> = [
    "ROLE", "TZ", "REV", "IMPP", "SOURCE", "CLASS", "SORT-STRING", "MAILER", "FBURL", "CALURI", "CALADRURI",
    "SOCIALPROFILE", "PRONOUNS",
  ]

  private static let wholes: [Substring: Column] = index(wholeHeadings)
  private static let blocks: [Substring: Column] = index(blockHeadings)
  private static let labelOfWord: [Substring: String] = Dictionary(
    uniqueKeysWithValues: labelWords.flatMap { label, words in words.split(separator: " ").map { ($0, label) } })

  static func columns(of headings: [String]) -> [Column] {
    let keys = headings.map { HeadingWords($0).key }
    var columns = headings.map(column)
    for (heading, neighbour, absent, part) in exceptions where keys.contains(neighbour) && !keys.contains(absent ?? " ")
    {
      if let index = keys.firstIndex(of: heading) { columns[index] = Column(part: part, heading: headings[index]) }
    }
    // Thunderbird numbers the page for work and the one for home.
    if keys.contains("primaryemail"), let first = keys.firstIndex(of: "webpage1"),
      let second = keys.firstIndex(of: "webpage2")
    {
      columns[first].label = "work"
      columns[second].label = "home"
    }
    findHouseNumbers(among: &columns, keys: keys)
    if let start = startOfSecondList(in: headings) {
      for index in start..<columns.count { columns[index] = Column(part: .unknown, heading: headings[index]) }
    }
    var seen: Set<Column> = []
    for index in columns.indices {
      if keys[index].isEmpty { columns[index].heading = headings[index].nonBlank ?? "Column \(index + 1)" }
      columns[index].takeFreePlace(among: &seen)
    }
    return columns
  }

  /// A number's column beside a street's is that of the house. One before the street may count the rows, unless it says so.
  private static func findHouseNumbers(among columns: inout [Column], keys: [String]) {
    for index in columns.indices where columns[index].part == .unknown {
      let saysSo = houseNumberWords.contains(keys[index][...])
      guard saysSo || numberWords.contains(keys[index][...]) else { continue }
      let neighbours = (saysSo ? [index - 1, index + 1] : [index - 1]).filter(columns.indices.contains)
      guard let street = neighbours.map({ columns[$0] }).first(where: { $0.part == .street }) else { continue }
      columns[index] = Column(
        part: .houseNumber, label: street.label, number: street.number, heading: columns[index].heading)
    }
  }

  /// Where the headings start again from the first, as those of two lists side by side do. Its values are other people's.
  static func startOfSecondList(in headings: [String]) -> Int? {
    let filled = headings.indices.filter { headings[$0].nonBlank != nil }
    guard filled.count > 3, [.fullName, .given, .family].contains(column(headings[filled[0]]).part) else { return nil }
    let repeated = (2..<filled.count - 1).first { position in
      (0..<2).allSatisfy { headings[filled[position + $0]] == headings[filled[$0]] }
    }
    return repeated.map { filled[$0] }
  }

  static func hasMonthFirst(_ headings: [String]) -> Bool {
    headings.contains { HeadingWords($0).key == monthFirstHeading }
  }

  /// How many of a row's cells are known headings, or 0 unless they are those of contacts.
  @Sendable static func score(_ cells: [String]) -> Int {
    guard namesSeveralColumns(cells) else {
      return cells.count { [.fullName, .value(.phone), .value(.email)].contains(column($0).part) }
    }
    let parts = cells.map { column($0).part }.filter { ![.unknown, .possiblePhone, .possibleEmail].contains($0) }
    // A row with an e-mail address is a contact, whose labels may look like headings. No label says `First name`.
    let headsNames = parts.contains(.given) && parts.contains(.family)
    guard headsNames || !cells.contains(where: hasEmailAddress) else { return 0 }
    let telling: [Column.Part] = [.given, .family, .value(.phone), .value(.email), .birthday]
    let isPostal = parts.contains(.fullName) && parts.contains(.postalCode)
    // `Email` is the same in most languages.
    let hasSureHeading =
      parts.count == 1 && cells.contains { ["email", "e-mail"].contains($0.trimmed.asciiLowercased) }
    guard parts.count > 1 || hasSureHeading, isPostal || parts.contains(where: telling.contains) else { return 0 }
    return parts.count
  }

  /// A spreadsheet may save empty cells beside a lone heading.
  static func namesSeveralColumns(_ cells: [String]) -> Bool { cells.count { $0.nonBlank != nil } > 1 }

  private static func hasEmailAddress(_ cell: String) -> Bool {
    cell.utf8.contains(UInt8(ascii: "@")) && cell.split(separator: " ").contains { String($0).isEmailLike }
  }

  static func column(_ heading: String) -> Column {
    let isPropertyName =
      heading.startsIgnoringCase(with: "X-")
      && heading.utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen }
    if isPropertyName || plainProperties.contains(heading) {
      return Column(part: .property(heading.asciiUppercased), heading: heading)
    }
    let parted = HeadingWords(heading)
    let all = parted.words + parted.bracketedWords
    let finer = parted.finerWords + parted.bracketedWords
    let known = wholes[parted.key[...]] ?? blockColumn(all) ?? blockColumn(finer) ?? joinedColumn(all)
    var column = known ?? qualifiedColumn(heading, words: all)
    column.heading = heading
    return column
  }

  /// A heading such as `workphone`, whose label and kind are one word.
  private static func joinedColumn(_ words: [Substring]) -> Column? {
    guard words.count == 1, let label = ["work", "home", "business", "other"].first(where: words[0].hasPrefix) else {
      return nil
    }
    let kind = words[0].dropFirst(label.count)
    return blocks[kind] == nil ? nil : blockColumn([label[...], kind])
  }

  /// A heading that has a word for a phone or an e-mail address among unknown ones is the label of such a value.
  private static func qualifiedColumn(_ heading: String, words: [Substring]) -> Column {
    let parts = words.compactMap { blocks[$0]?.part }
    if parts.contains(.value(.phone)) { return Column(part: .possiblePhone, label: heading) }
    if parts.contains(.value(.email)) { return Column(part: .possibleEmail, label: heading) }
    return Column(part: .unknown)
  }

  private static func blockColumn(_ words: [Substring]) -> Column? {
    let label = words.lazy.compactMap { labelOfWord[$0] }.first
    let numbers = words.compactMap { Int($0) }
    let rest = words.filter { labelOfWord[$0] == nil && Int($0) == nil && !ignoredWords.contains($0) }
    guard numbers.count <= 1 else { return nil }
    guard var column = blocks[rest.joined()[...]] ?? phoneColumn(rest) else {
      // A heading such as `Work` or `Home number` may be that of a phone, which its cells will show.
      guard label != nil, rest.allSatisfy(numberWords.contains) else { return nil }
      return Column(part: .possiblePhone, label: label)
    }
    column.label = [label, column.label].compactMap(\.self).joined(separator: " ").nonBlank
    column.number = numbers.first ?? 1
    // In `Home Street 2` and `Address 2` the number is that of a line, and in `Address 2 - Street` that of an address.
    let isLine = (column.part == .street || column.part == .value(.address)) && words.last.flatMap { Int($0) } != nil
    if isLine || (column.part == .street && label != nil), column.number > 1 {
      column.part = column.number == 2 ? .secondStreet : .thirdStreet
      column.number = 1
    }
    return column
  }

  /// A column whose words each stand for a phone, a kind of phone or a number, as in `Rufnummer Mobil`.
  private static func phoneColumn(_ words: [Substring]) -> Column? {
    let columns = words.filter { !numberWords.contains($0) }.map { blocks[$0] }
    guard !columns.isEmpty, columns.allSatisfy({ $0?.part == .value(.phone) }) else { return nil }
    return Column(part: .value(.phone), label: columns.lazy.compactMap { $0?.label }.first)
  }

  private static func index(_ table: [(words: String, part: Column.Part, label: String?)]) -> [Substring: Column] {
    let pairs = table.flatMap { row in
      row.words.split(separator: " ").map { ($0, Column(part: row.part, label: row.label)) }
    }
    return Dictionary(pairs) { first, _ in first }
  }
}

extension Column {
  /// Makes a column that would hold the same as an earlier one the next of its kind, or else an unknown one.
  mutating func takeFreePlace(among seen: inout Set<Column>) {
    switch part {
    case .unknown, .setting, .possiblePhone, .possibleEmail, .property: return
    default: break
    }
    // Far above the numbers that headings have, so that it joins no later block.
    let step = 1000
    while !seen.insert(Column(part: part, label: label, number: number)).inserted {
      guard kind == nil else {
        number += step + seen.count
        continue
      }
      // Outlook in French calls both the honorific and the job `Titre`.
      part = part == .prefix ? .jobTitle : .unknown
      if part == .unknown { return }
    }
  }
}
