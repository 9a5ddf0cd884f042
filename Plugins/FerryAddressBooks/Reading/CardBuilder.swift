@_spi(Plugins) import FerryKit

/// Makes a card of each row of cells that stand under one list of columns.
struct CardBuilder {
  /// The columns of one phone number, address or the like.
  struct Block {
    let kind: Column.Kind
    let label: String?
    let heading: String
    var columns: [Column.Part: Int] = [:]
  }

  let context: HandlerContext
  var spelling: TableSpelling
  var cells: RowClaims = RowClaims([])
  var properties: [Contact.Property] = []
  var prototypes: Prototypes
  var groupCount: Int = 0

  private let columns: [Column]
  private var singles: [Column.Part: Int] = [:]
  private var blocks: [Block] = []
  /// The columns that are neither in a block nor have a part of their own.
  private var others: [Int] = []

  init(_ columns: [Column], prototypes: Prototypes = Prototypes(), _ context: HandlerContext) {
    self.columns = columns
    self.prototypes = prototypes
    self.context = context
    spelling = TableSpelling(context)
    var blockIndices: [Column: Int] = [:]
    for (index, column) in columns.enumerated() {
      switch (column.kind, column.part) {
      case (let kind?, _):
        let key = Column(part: .value(kind), label: column.label, number: column.number)
        if blockIndices[key] == nil { blocks.append(Block(kind: kind, label: column.label, heading: column.heading)) }
        let blockIndex = blockIndices[key] ?? blocks.count - 1
        blockIndices[key] = blockIndex
        blocks[blockIndex].columns[column.part] = index
      case (nil, .unknown), (nil, .setting), (nil, .possiblePhone), (nil, .possibleEmail), (nil, .property):
        others.append(index)
      case (nil, let part): singles[part] = index
      }
    }
  }

  /// The columns that hold dates.
  var dateColumns: [Int] {
    [singles[.birthday], singles[.anniversary]].compactMap(\.self) + blocks.compactMap { $0.columns[.value(.event)] }
  }

  mutating func card(of row: [String]) -> Contact {
    cells = RowClaims(row)
    properties = []
    groupCount = 0
    addNames()
    add("NICKNAME", items: list(cell(singles[.nicknames])))
    let organization = [cell(singles[.company]) ?? "", cell(singles[.department]) ?? ""]
    add("ORG", components: organization[1].isEmpty ? [organization[0]] : organization)
    add("TITLE", cell(singles[.jobTitle]))
    for block in blocks { add(block) }
    addDates()
    addPosition()
    // Google marks the groups that it has made itself, one of which every contact is in.
    let groups = list(cell(singles[.categories])).filter { $0 != "* myContacts" && $0 != "* My Contacts" }
    add("CATEGORIES", items: groups.map { String($0.trimmingPrefix("* ")) })
    add("NOTE", cells.take(singles[.note]))
    add("UID", cell(singles[.identifier]))
    if let photo = cell(singles[.photo]) {
      let link = Contact.Property("PHOTO", parameters: [Contact.Parameter("VALUE", ["uri"])], text: photo)
      if photo.containsBytes(of: "://") { properties.append(link) } else { keep(photo, under: "Photo") }
    }
    addOthers()
    return Contact(properties: properties)
  }

  /// Takes the text of a cell without its outer blanks, unless there is none.
  mutating func cell(_ column: Int?) -> String? { cells.take(column)?.trimmed }

  /// Keeps a value that has no other place under its heading.
  mutating func keep(_ text: String, under heading: String) {
    var property = prototypes.kept(under: heading)
    property.text = text
    properties.append(property)
  }

  /// The day that a cell gives. A cell that gives none for sure is kept as text, and reported.
  mutating func day(in text: String, at column: Int?, under heading: String) -> Contact.Day? {
    guard !Vocabulary.fillers.contains(text) else { return nil }
    if text.hasPrefix("--"), case let numbers = text.split(separator: "-").compactMap({ Int($0) }), numbers.count == 2,
      let day = Contact.Day(month: numbers[0], day: numbers[1])
    {
      return day
    }
    do {
      return try typedDay(in: text, at: column)
    } catch {
      // The text stays on the card, so a comparison need not find it here too.
      let field = RecordField("date", .contactDates, .text(""))
      context.report(.approximated, field, "'\(text.excerpt)' \(error), so it stays text")
    }
    keep(text, under: heading + Vocabulary.markOfText)
    return nil
  }

  private func typedDay(in text: String, at column: Int?) throws(TableSpelling.Doubt) -> Contact.Day? {
    do {
      // A spreadsheet may have added a time.
      let (year, month, day) = try spelling.time(text, in: column).day.components
      return Contact.Day(year: year, month: month, day: day)
    } catch {
      guard error == .noYear else { throw error }
      let (month, day) = try spelling.dayWithoutYear(text, in: column)
      return Contact.Day(month: month, day: day)
    }
  }

  private mutating func addNames() {
    var parts = [.family, .given, .middle, .prefix, .suffix].map { cell(singles[$0]) ?? "" }
    if let second = cell(singles[.secondFamily]) { parts[0] = (parts[0] + " " + second).trimmed }
    completeName(&parts)
    let composed = [parts[3], parts[1], parts[2], parts[0], parts[4]].filter { !$0.isEmpty }.joined(separator: " ")
    let shown = cell(singles[.fullName]) ?? composed.nonBlank
    // Phones look for the name in N, so one that is not in parts stands there undivided.
    let isUndivided = singles[.given] == nil && singles[.family] == nil && singles[.fullName] != nil
    if composed.isEmpty || (isUndivided && shown != composed) { parts[1] = shown ?? "" }
    add("N", components: parts)
    add("FN", shown ?? cells[singles[.company]]?.trimmed)
  }

  /// Beside only a surname, `Name` is the given name, and the other way round, unless it has both.
  private mutating func completeName(_ parts: inout [String]) {
    guard let column = singles[.fullName], columns[column].heading.asciiLowercased == "name",
      (singles[.family] == nil) != (singles[.given] == nil), let name = cells[column]?.trimmed
    else { return }
    let (known, missing) = singles[.family] == nil ? (1, 0) : (0, 1)
    let words = name.lowercased().split { $0 == " " || $0 == "," }
    let isWhole = words.count > 1 && parts[known].lowercased().split(separator: " ").allSatisfy(words.contains)
    if !isWhole { parts[missing] = cell(column) ?? "" }
  }

  private mutating func addDates() {
    var dates = Contact()
    if let column = singles[.birthday], let text = cell(column) {
      dates.birthday = day(in: text, at: column, under: columns[column].heading)
    }
    let parts = [.birthYear, .birthMonth, .dayOfBirth].map { cell(singles[$0]) }
    var ofParts: Contact.Day?
    if let month = parts[1].flatMap({ Int($0) }), let day = parts[2].flatMap({ Int($0) }) {
      ofParts = Contact.Day(year: parts[0].flatMap { Int($0) }, month: month, day: day)
    }
    dates.birthday = dates.birthday ?? ofParts
    let usesParts = ofParts != nil && ofParts == dates.birthday
    for case (let part, let text?) in zip([Column.Part.birthYear, .birthMonth, .dayOfBirth], parts)
    where !usesParts {
      keep(text, under: singles[part].map { columns[$0].heading } ?? "")
    }
    if usesParts, let year = parts[0], Int(year) == nil {
      keep(year, under: singles[.birthYear].map { columns[$0].heading } ?? "")
    }
    if let column = singles[.anniversary], let text = cell(column) {
      dates.anniversary = day(in: text, at: column, under: columns[column].heading)
    }
    properties += dates.properties
  }

  private mutating func addPosition() {
    var text = cell(singles[.position])
    if text == nil {
      let angles = [cell(singles[.latitude]), cell(singles[.longitude])].compactMap { $0?.mendedDecimal ?? $0 }
      text = angles.joined(separator: ", ").nonBlank
    }
    guard let text else { return }
    var card = Contact()
    card.coordinate = try? Coordinate(parsing: text)
    if card.coordinate == nil {
      context.report(.approximated, .coordinate, "'\(text.excerpt)' is no position, so it stays text")
      keep(text, under: "Coordinates" + Vocabulary.markOfText)
    }
    properties += card.properties
  }

  private mutating func addOthers() {
    for index in others {
      guard let text = cell(index) else { continue }
      switch columns[index].part {
      case .setting where Vocabulary.fillers.contains(text.lowercased()): break
      case .possiblePhone where text.isPhoneLike: addLabeled(.phone, text, label: columns[index].label)
      case .possibleEmail where text.isEmailLike: addLabeled(.email, text, label: columns[index].label)
      case .property(let name):
        var property = prototypes.plain(name)
        // A column that is called as a property is holds its value as a card spells that.
        let isSpelledAsInCard = columns[index].heading.asciiUppercased == name
        if isSpelledAsInCard { property.escapedValue = text } else { property.text = text }
        properties.append(property)
      default: keep(text, under: columns[index].heading)
      }
    }
    // Whatever nobody has taken is kept under its heading.
    var left = cells
    left.takeEach { index, text in
      keep(text.trimmed, under: index < columns.count ? columns[index].heading : "Column \(index + 1)")
      return true
    }
  }

  private func list(_ text: String?) -> [String] {
    guard let text else { return [] }
    let separator: Character = text.isListWithCommas ? "," : ";"
    let items = text.containsBytes(of: ":::") ? text.split(separator: ":::") : text.split(separator: separator)
    return items.compactMap(\.trimmed.nonBlank)
  }

  private mutating func add(_ name: String, _ text: String?) {
    guard let text else { return }
    var property = prototypes.plain(name)
    property.text = text
    properties.append(property)
  }

  private mutating func add(_ name: String, components: [String]) {
    guard components.contains(where: { !$0.isEmpty }) else { return }
    var property = prototypes.plain(name)
    property.components = components.map { [$0] }
    properties.append(property)
  }

  private mutating func add(_ name: String, items: [String]) {
    guard !items.isEmpty else { return }
    var property = prototypes.plain(name)
    property.components = [items]
    properties.append(property)
  }
}

extension String {
  /// Whether commas part its items. A blank after one makes it punctuation, as in `Smith, Jones and partners`.
  var isListWithCommas: Bool { utf8.contains(.comma) && !utf8.contains(.semicolon) && !containsBytes(of: ", ") }

  var isEmailLike: Bool {
    let halves = split(separator: "@", omittingEmptySubsequences: false)
    return halves.count == 2 && !halves[0].isEmpty && halves[1].contains(".") && !contains(where: \.isWhitespace)
  }

  /// Whether this has enough digits, and nothing but what people put between them.
  var isPhoneLike: Bool {
    utf8.count(where: \.isASCIIDigit) >= 3 && utf8.allSatisfy { $0.isASCIIDigit || " +-()./x#*,;".utf8.contains($0) }
  }
}
