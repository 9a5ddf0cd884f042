@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// Puts a card's values into the columns of a layout, as far as they find room.
///
/// It reports nothing. It only notes the facets that may not read back as they were, which a ``RowFitter`` looks into.
struct RowBuilder {
  let layout: Layout
  private(set) var cells: [Cell] = []
  /// The facets in which the row may differ from the card.
  private(set) var facetsToCheck: [Facet] = []
  /// The use of each of the card's properties.
  private(set) var uses: [PropertyUse] = []
  private(set) var groups: PropertyGroups = PropertyGroups()
  /// By the raw values of the kinds.
  var shelves: [Shelf]

  /// That of the property that is being placed.
  private var facet: Facet = .name
  private var knownUses: PropertyUses = PropertyUses()
  private var takenSingles: [Int] = []
  /// How many cells of the row stand under each heading that the layout lacks.
  private var extraCounts: [String: Int] = [:]

  /// The values that share a cell with others of their kind.
  private struct Lists {
    var notes: [String] = []
    var nicknames: [String] = []
    var categories: [String] = []
    var members: [Contact.Property] = []
  }

  init(_ layout: Layout) {
    self.layout = layout
    shelves = layout.shelves
  }

  /// Fills ``cells`` from a card of vCard 3.0, but for the properties at some indices, which the caller writes itself.
  mutating func fill(from card: Contact, skipping writtenElsewhere: Set<Int> = []) {
    start(card)
    addNames(of: card)
    var lists = Lists()
    for (index, property) in card.properties.enumerated() where !property.isEmpty {
      let use = uses[index]
      if use.role == .label || use.role == .ignored || writtenElsewhere.contains(index) { continue }
      facet = use.facet
      if use.hasDetails { checkLater() }
      if !add(property, usedAs: use, in: card, &lists) { checkLater() }
    }
    add(lists)
  }

  /// Notes that the facet at hand may not read back as it was.
  mutating func checkLater() {
    if !facetsToCheck.contains(facet) { facetsToCheck.append(facet) }
  }

  mutating func append(_ text: String, to destination: Cell.Destination) {
    cells.append(Cell(destination: destination, text: text, facet: facet))
  }

  /// Puts a text into its own column, and returns whether the layout has that and it was free.
  mutating func add(_ text: String, as part: Column.Part) -> Bool {
    guard let column = layout.singles[part], !takenSingles.contains(column) else { return false }
    takenSingles.append(column)
    append(text, to: .column(column, number: 0))
    return true
  }

  private mutating func start(_ card: Contact) {
    cells.removeAll(keepingCapacity: true)
    facetsToCheck.removeAll(keepingCapacity: true)
    takenSingles.removeAll(keepingCapacity: true)
    if !extraCounts.isEmpty { extraCounts = [:] }
    for index in shelves.indices where !shelves[index].taken.isEmpty {
      shelves[index].taken.removeAll(keepingCapacity: true)
    }
    uses.removeAll(keepingCapacity: true)
    for property in card.properties { uses.append(knownUses.use(of: property)) }
    groups.find(in: card.properties, usedAs: uses)
    facet = .name
  }

  /// Returns whether the property has found the room that is meant for it.
  private mutating func add(
    _ property: Contact.Property, usedAs use: PropertyUse, in card: Contact, _ lists: inout Lists
  ) -> Bool {
    let groupLabel = groups[use]?.label
    if case .block(let kind) = use.role {
      if groupLabel != nil, use.label != nil { checkLater() }
      return addBlock(kind, of: property, label: groupLabel ?? use.label, isPreferred: use.isPreferred)
    }
    if groupLabel != nil { checkLater() }
    switch use.role {
    case .fullName, .nameParts, .label, .ignored, .block: break
    case .note: lists.notes.append(property.text)
    case .nicknames: lists.nicknames += property.components.joined()
    case .categories: lists.categories += property.components.joined()
    case .member where layout.hasSlots(for: .custom): lists.members.append(property)
    case .single(let part): return add(property.text, as: part)
    case .organization: return addOrganization(property)
    case .position: return addPosition(property)
    case .photo: return property.text.prefix(8).contains("://") && add(property.text, as: .photo)
    case .birthday: return addBirthday(property)
    case .anniversary: return addAnniversary(property, in: card)
    case .addressText: return addAddressText(property, in: card)
    case .outlookPhone(let label): return addOutlookPhone(property, label: label) || addOther(property)
    case .member, .other: return addOther(property) || addUnderOutlookHeading(property)
    case .androidRow:
      guard !addOther(property) else { break }
      lists.nicknames += Contact(properties: [property]).nicknames
      return false
    case .homeless: return false
    }
    return true
  }

  private mutating func addOrganization(_ property: Contact.Property) -> Bool {
    let units = property.joinedComponents
    let columns = [layout.singles[.company], layout.singles[.department]]
    guard !takenSingles.contains(where: columns.contains) else { return false }
    if units.count > 2 { checkLater() }
    let department = units.count == 2 ? units[1] : units.dropFirst().filter { !$0.isEmpty }.joined(separator: ", ")
    let hasCompany = units.first?.nonBlank.map { add($0, as: .company) } ?? true
    return hasCompany && department.nonBlank.map { add($0, as: .department) } ?? true
  }

  private mutating func addPosition(_ property: Contact.Property) -> Bool {
    guard let coordinate = Contact(properties: [property]).coordinate else { return false }
    return add(coordinate.description, as: .position)
  }

  /// Puts a property that Ferry has no member for under a heading of its own, if the layout takes such.
  mutating func addOther(_ property: Contact.Property) -> Bool {
    let name = property.key
    guard name.hasPrefix("X-") || Vocabulary.plainProperties.contains(name), property["ENCODING"].isEmpty else {
      return false
    }
    if property.escapedValue.containsByte(where: { $0 == .backslash }) { checkLater() }
    if add(property.text, as: .property(name)) { return true }
    let stated = property[KeptColumn.parameter].first
    let heading = stated ?? property.name
    let text = stated == nil ? property.escapedValue : property.text
    if layout.hasSlots(for: .custom) { return addCustom(text, under: heading) }
    let hasRoom = layout.audience == .spreadsheet || (layout.audience == .directory && stated?.isAttributeName == true)
    guard hasRoom else { return false }
    var free = heading
    // A heading that Ferry knows would read back as something else.
    if stated != nil, layout.audience == .spreadsheet, case let part = Vocabulary.column(heading).part {
      if part == .setting || part == .property(name) {
        checkLater()
      } else if part != .unknown {
        free += Vocabulary.markOfText
      }
    }
    if layout.audience == .directory, LDIFWords.isTaken(heading) { free = LDIFWords.markOfOwn + heading }
    if free != heading { checkLater() }
    let occurrence = extraCounts[free] ?? 0
    extraCounts[free] = occurrence + 1
    append(text, to: .extra(free, occurrence: occurrence))
    return true
  }

  private mutating func addUnderOutlookHeading(_ property: Contact.Property) -> Bool {
    guard let heading = Vocabulary.outlookHeadings[property.key] else { return false }
    checkLater()
    return add(property.text, as: .property(KeptColumn.propertyName(for: heading)))
  }

  private mutating func add(_ lists: Lists) {
    facet = .contactGroups
    // A block for each member would give every row of the table as many.
    if let first = lists.members.first {
      _ = addCustom(lists.members.map(\.escapedValue).joined(separator: " ::: "), under: first.name)
    }
    add(lists.categories, as: .categories)
    facet = .contactNicknames
    add(lists.nicknames, as: .nicknames)
    facet = .summary
    guard !lists.notes.isEmpty else { return }
    let notes = lists.notes.count == 1 ? lists.notes[0] : lists.notes.joined(separator: "\n")
    if !add(notes, as: .note) || lists.notes.count > 1 { checkLater() }
  }

  private mutating func add(_ items: [String], as part: Column.Part) {
    guard !items.isEmpty, case let items = items.filter({ !$0.isEmpty }), !items.isEmpty else { return }
    let hasMarks = items.contains { item in item.containsByte { $0.isOne(of: ",;:*") } }
    if !add(items.joined(separator: layout.listSeparator), as: part) || hasMarks { checkLater() }
  }
}

extension String {
  fileprivate var isAttributeName: Bool {
    utf8.first?.isASCIILetter == true
      && utf8.allSatisfy { $0.isASCIILetter || $0.isASCIIDigit || $0 == .hyphen || $0 == .semicolon }
  }
}
