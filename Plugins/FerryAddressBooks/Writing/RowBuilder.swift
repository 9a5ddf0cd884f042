@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// Puts a card's values into the columns of a layout, and reports each one that finds no room.
struct RowBuilder {
  /// A value with where it goes.
  struct Cell {
    enum Destination: Hashable {
      /// A column of the layout, with the number of its block if the layout has as many of those as are needed.
      case column(Int, number: Int)
      /// A column that the layout lacks, under this heading, and how many of the row's cells had that before.
      case extra(String, occurrence: Int)
    }

    let destination: Destination
    let text: String
    let facet: Facet
  }

  /// Types and parameters that say no more than the column does.
  private static let plainTypes: [String] = ["pref", "voice", "internet"]

  /// The properties of which a further one is another thing than the first.
  private static let firstOnesMatter: [String] = ["FN", "N", "NOTE", "URL", "GEO", "PHOTO"]

  private let layout: Layout
  let context: HandlerContext
  private var singles: [Column.Part: Int] = [:]
  /// By the raw values of the kinds.
  private var shelves: [Shelf] = Array(repeating: Shelf(), count: Column.Kind.allCases.count)
  private(set) var cells: [Cell] = []
  private var usedSingles: [Column.Part] = []
  /// How many cells of the row stand under each heading that the layout lacks.
  private var extraCounts: [String: Int] = [:]
  /// The label of the property that is being placed, and the first of its kind, if that is another.
  private(set) var current: (label: String?, first: Contact.Property?) = (nil, nil)

  init(_ layout: Layout, _ context: HandlerContext) {
    self.layout = layout
    self.context = context
    var slots: [Column: Int] = [:]
    for (index, column) in layout.columns.enumerated() {
      guard let kind = column.kind else {
        let isNamed = column.part == .unknown || column.part == .setting
        singles[isNamed ? .property(KeptColumn.propertyName(for: column.heading)) : column.part] = index
        continue
      }
      let key = Column(part: .value(kind), label: column.label, number: column.number)
      let slot = slots[key] ?? shelves[kind.rawValue].slots.count
      if slots[key] == nil {
        shelves[kind.rawValue].slots.append(Shelf.Slot(label: column.label, isNumbered: column.heading.contains("#")))
      }
      slots[key] = slot
      shelves[kind.rawValue].slots[slot].columns.append((column.part, index))
    }
  }

  private func hasSlots(for kind: Column.Kind) -> Bool { !shelves[kind.rawValue].slots.isEmpty }

  /// Fills ``cells`` from a card of vCard 3.0, but for the properties that the caller writes itself.
  mutating func fill(from card: Contact, skipping isWrittenElsewhere: (Contact.Property) -> Bool = { _ in false }) {
    cells.removeAll(keepingCapacity: true)
    usedSingles.removeAll(keepingCapacity: true)
    if !extraCounts.isEmpty { extraCounts = [:] }
    for index in shelves.indices where !shelves[index].taken.isEmpty {
      shelves[index].taken.removeAll(keepingCapacity: true)
    }
    addNames(of: card)
    let groups = PropertyGroups(in: card)
    var notes: [String] = []
    var nicknames: [String] = []
    var categories: [String] = []
    var members: [Contact.Property] = []
    var firstOnes: [(name: String, property: Contact.Property)] = []
    for property in card.properties where !property.isBlank {
      let name = property.key
      let mayMatter = !firstOnes.isEmpty && Self.firstOnesMatter.contains(name)
      let first = mayMatter ? firstOnes.first { $0.name == name }?.property : nil
      // A linked photo does not make an embedded one a further one.
      let isLinkedPhoto = name == "PHOTO" && property["ENCODING"].isEmpty
      if first == nil, !isLinkedPhoto, Self.firstOnesMatter.contains(name) { firstOnes.append((name, property)) }
      if isWrittenElsewhere(property) { continue }
      let label = groups.label(of: property)
      current = (label, first)
      if label == nil, groups.hasTellingGroup(property) {
        report(.approximated, property, "a table has no room for its group '\(property.group?.excerpt ?? "")'")
      }
      var isPlaced = true
      switch name {
      case "FN", "N": isPlaced = first == nil
      case "PRODID", "X-ABLABEL": continue
      case "X-ABADR": isPlaced = false
      case "X-ANNIVERSARY" where hasEvent(like: property, in: card, groups):
        report(.approximated, property, "the card has it twice, and the table once")
        continue
      case "LABEL" where !card.properties.contains { $0.name == "ADR" && !$0.isBlank }:
        // An address that is only a text stands in the place of the street.
        let type = property["TYPE"].first { ["home", "work"].contains($0.asciiLowercased) }?.asciiLowercased
        isPlaced = addBlock(.address, [(.street, property.text)], label: type, property)
        if isPlaced { report(.approximated, property, "it will read back as a street") }
      case "X-MS-TEL" where addOutlookPhone(property): continue
      case "X-ADDRESSBOOKSERVER-MEMBER" where hasSlots(for: .custom): members.append(property)
      case "NOTE": notes.append(property.text)
      case "NICKNAME": nicknames += property.components.joined()
      case "CATEGORIES": categories += property.components.joined()
      case "TEL", "EMAIL", "URL", "ADR", "X-ABRELATEDNAMES", "X-ABDATE":
        if !addLabeled(property, named: name, groupLabel: label) {
          report(.dropped, property, "the layout has no room for it")
        }
        continue
      default: isPlaced = addSingle(property, named: name)
      }
      if !isPlaced {
        report(.dropped, property, "the layout has no room for it")
      } else if label != nil || property.hasTellingParameters {
        report(.approximated, property, "a table has no room for its label or its parameters")
      }
    }
    // A block for each member would give every row of the table as many.
    if let first = members.first {
      _ = addBlock(
        .custom, [(.value(.custom), members.map(\.escapedValue).joined(separator: " ::: "))], label: first.name, first)
    }
    add(notes: notes)
    add(nicknames, as: .nicknames, .contactNicknames)
    add(categories, as: .categories, .contactGroups)
  }

  /// Some servers spell an anniversary in Apple's way and in their own.
  private func hasEvent(like anniversary: Contact.Property, in card: Contact, _ groups: PropertyGroups) -> Bool {
    card.properties.contains {
      $0.name == "X-ABDATE" && $0.text == anniversary.text && groups.label(of: $0)?.asciiLowercased == "anniversary"
    }
  }

  /// Puts one of the phone numbers that only Outlook has into its own column, and returns whether the layout has that.
  private mutating func addOutlookPhone(_ property: Contact.Property) -> Bool {
    let kinds = property.parameters.map(\.name) + property["TYPE"]
    let shelf = shelves[Column.Kind.phone.rawValue]
    guard let label = kinds.lazy.compactMap({ Vocabulary.outlookPhoneLabels[$0.asciiUppercased] }).first,
      let slot = shelf.slots.firstIndex(where: { $0.label == label }), !shelf.taken.contains(slot),
      addBlock(.phone, [(.value(.phone), property.text)], label: label, property)
    else { return false }
    report(.approximated, property, "it will read back as a phone number")
    let labelField = RecordField("phone.label", .contactPhones, .text(label))
    context.report(.approximated, labelField, "'\(property.text.excerpt)' gets the label of its column, '\(label)'")
    return true
  }

  /// Every layout has one cell for notes.
  private mutating func add(notes: [String]) {
    guard !notes.isEmpty, add(notes.joined(separator: "\n"), as: .note, .summary), notes.count > 1 else { return }
    context.report(
      .approximated, RecordField("summary", .summary, .text(notes[0]), title: "notes"), "several notes were joined")
  }

  private mutating func addNames(of card: Contact) {
    var shown = card.formattedName
    // A directory knows an entry by its whole name.
    if shown == nil, layout.audience == .directory, card.name != nil { shown = card.displayName }
    var name = card.name ?? Contact.Name()
    let hasFullName = add(shown, as: .fullName, .name)
    // A card without a person's name is shown by what else it has, which is no first name.
    var standIn: String? { card.organization.first?.nonBlank ?? card.emails.first?.value ?? card.phones.first?.value }
    if name == Contact.Name(), !hasFullName, shown != standIn { name.given = shown ?? "" }
    if !hasFullName, name.given.isEmpty, name.prefix.isEmpty, name.middle.isEmpty, !name.family.isEmpty,
      let shown, shown.hasSuffix(" " + name.family)
    {
      // A directory may have the given name only in the whole one.
      name.given = String(shown.dropLast(name.family.count + 1))
      let field = RecordField("name.given", .contactNameParts, .text(name.given))
      context.report(.approximated, field, "'\(name.given.excerpt)' was taken from the whole name")
    }
    let parts: [(Column.Part, String)] = [
      (.prefix, name.prefix), (.given, name.given), (.middle, name.middle), (.family, name.family),
      (.suffix, name.suffix),
    ]
    for (part, text) in parts where !text.isEmpty && !add(text, as: part, .contactNameParts) {
      context.report(.dropped, RecordField("name.\(part)", .contactNameParts, .text(text)), "'\(text.excerpt)'")
    }
    if card.properties.first(where: { $0.name == "N" })?.hasLists(orMorePartsThan: parts.count) == true {
      context.report(.approximated, .contactNameParts, "several names in one part were joined")
    }
    guard !hasFullName, let shown else { return }
    let composed = parts.map(\.1).filter { !$0.isEmpty }.joined(separator: " ")
    guard shown != composed.nonBlank ?? standIn else { return }
    context.report(.approximated, .name, "the layout has only the parts, which make '\(composed.excerpt)'")
  }

  private mutating func addSingle(_ property: Contact.Property, named name: String) -> Bool {
    var card: Contact { Contact(properties: [property]) }
    switch name {
    case "ORG":
      let units = card.organization
      if units.count > 2 { report(.approximated, property, "its further units were joined") }
      let department = units.dropFirst().joined(separator: ", ").nonBlank
      guard !usedSingles.contains(.company), !usedSingles.contains(.department) else { return false }
      return add(units.first?.nonBlank, as: .company, .contactOrganization)
        && add(department, as: .department, .contactOrganization)
    case "TITLE": return add(property.text, as: .jobTitle, .contactOrganization)
    case "UID": return add(property.text, as: .identifier, .contactOther)
    case "GEO": return card.coordinate.map { add($0.description, as: .position, .coordinate) } ?? false
    case "PHOTO": return property.text.prefix(8).contains("://") && add(property.text, as: .photo, .contactOther)
    case "BDAY": return card.birthday.map { addBirthday($0, of: property) } ?? false
    case "X-ANNIVERSARY" where card.anniversary != nil:
      reportTime(of: property)
      return card.anniversary.map {
        add($0, as: .anniversary)
          || addBlock(.event, [(.value(.event), $0.description)], label: "Anniversary", property)
      } ?? false
    default: return addOther(property, named: name)
    }
  }

  private mutating func addBirthday(_ day: Contact.Day, of property: Contact.Property) -> Bool {
    reportTime(of: property)
    guard singles[.birthMonth] != nil else { return add(day, as: .birthday) }
    let parts: [(Column.Part, Int?)] = [(.birthYear, day.year), (.birthMonth, day.month), (.dayOfBirth, day.day)]
    return parts.allSatisfy { add($1.map(String.init), as: $0, .contactDates) }
  }

  private func reportTime(of date: Contact.Property) {
    if date.text.contains("T") { report(.approximated, date, "a table has only its day") }
  }

  private mutating func addOther(_ property: Contact.Property, named name: String) -> Bool {
    guard name.hasPrefix("X-") || Vocabulary.plainProperties.contains(name), property["ENCODING"].isEmpty else {
      return false
    }
    if add(property.text, as: .property(name), .contactOther) { return true }
    let stated = property[KeptColumn.parameter].first
    let heading = stated ?? property.name
    let text = stated == nil ? property.escapedValue : property.text
    if hasSlots(for: .custom) { return addBlock(.custom, [(.value(.custom), text)], label: heading, property) }
    let hasRoom = layout.audience == .spreadsheet || (layout.audience == .directory && stated?.isAttributeName == true)
    guard hasRoom else { return false }
    var free = heading
    // A heading that Ferry knows would read back as something else.
    if stated != nil, layout.audience == .spreadsheet, Vocabulary.column(heading).part != .unknown { free += " (text)" }
    if layout.audience == .directory, LDIFWords.isTaken(heading) { free = LDIFWords.markOfOwn + heading }
    if free != heading { report(.approximated, property, "its column is called '\(free.excerpt)'") }
    let occurrence = extraCounts[free] ?? 0
    extraCounts[free] = occurrence + 1
    cells.append(Cell(destination: .extra(free, occurrence: occurrence), text: text, facet: .contactOther))
    return true
  }

  private mutating func addLabeled(_ property: Contact.Property, named name: String, groupLabel: String?) -> Bool {
    let customType = property.customType
    var types: [String] = []
    for type in property.types where !Self.plainTypes.contains(type) {
      types.append(type)
    }
    // Labels have the place before the device, as in `work fax`.
    if types.count > 1 {
      types.sort { ["home", "work", "other"].contains($0) && !["home", "work", "other"].contains($1) }
    }
    let label = groupLabel ?? customType ?? types.joined(separator: " ").nonBlank
    let hasOtherParameters = property.parameters.contains { !["TYPE", "VALUE", "X-APPLE-OMIT-YEAR"].contains($0.name) }
    let hasLostTypes = types.count > (groupLabel != nil ? 0 : 1) && (groupLabel != nil || customType != nil)
    if hasOtherParameters || hasLostTypes {
      report(.approximated, property, "a table has room for its label, and no more")
    } else if customType != nil {
      report(.approximated, property, "its type becomes a label")
    }
    switch name {
    case "TEL": return addBlock(.phone, [(.value(.phone), property.text)], label: label, property)
    case "EMAIL": return addBlock(.email, [(.value(.email), property.text)], label: label, property)
    case "URL": return addBlock(.link, [(.value(.link), property.text)], label: label, property)
    case "X-ABRELATEDNAMES":
      if addBlock(.relation, [(.value(.relation), property.text)], label: label, property) { return true }
      guard let heading = Vocabulary.relationHeadings[label?.asciiLowercased ?? ""],
        add(property.text, as: .property(KeptColumn.propertyName(for: heading)), .contactOther)
      else { return false }
      report(.approximated, property, "it stands in the column '\(heading)', and will read back as that")
      return true
    case "X-ABDATE":
      guard let day = Contact(properties: [property]).dates.first?.value else { return false }
      reportTime(of: property)
      if addBlock(.event, [(.value(.event), day.description)], label: label, property) { return true }
      guard label?.asciiLowercased == "anniversary", add(day, as: .anniversary) else { return false }
      report(.approximated, property, "it stands in the column 'Anniversary', and will read back as that")
      return true
    default:
      let components = property.components
      if components.count > 7 || components.contains(where: { $0.count > 1 }) {
        report(.approximated, property, "its lists were joined")
      }
      let parts: [Column.Part] = [.box, .secondStreet, .street, .city, .region, .postalCode, .country]
      let values = zip(parts, components).map { part, items in
        (part, items.count == 1 ? items[0] : items.joined(separator: ","))
      }
      return addBlock(.address, values, label: label, property)
    }
  }

  /// Puts a value and its label into a slot of its kind, and returns whether there was one.
  private mutating func addBlock(
    _ kind: Column.Kind, _ values: [(Column.Part, String)], label: String?, _ property: Contact.Property
  ) -> Bool {
    let all = shelves[kind.rawValue].slots
    guard let first = all.first else { return false }
    let facet = kind.facet
    let isPreferred = property.types.contains("pref")
    var labelText = ""
    var slot = 0
    if first.isNumbered {
      let spelled = label.map { kind == .custom ? $0 : $0.asLabel }
      labelText = isPreferred ? ("* " + (spelled ?? "")).trimmed : spelled ?? ""
    } else {
      guard let free = shelves[kind.rawValue].bestFreeSlot(for: label) else {
        return false
      }
      slot = free
      if all[free].label?.asciiLowercased != label?.asciiLowercased || isPreferred {
        report(.approximated, property, "the layout has another label for it, or none", isOfLabel: true)
      }
    }
    shelves[kind.rawValue].taken.append(slot)
    let number = first.isNumbered ? shelves[kind.rawValue].taken.count : 0
    func add(_ text: String, as part: Column.Part) {
      guard !text.isEmpty else { return }
      guard let column = all[slot].column(for: part) else {
        return report(.approximated, property, "the layout has no room for '\(text.excerpt)'")
      }
      cells.append(Cell(destination: .column(column, number: number), text: text, facet: facet))
    }

    for (part, text) in values { add(text, as: part) }
    add(labelText, as: .label(kind))
    return true
  }

  private mutating func add(_ day: Contact.Day, as part: Column.Part) -> Bool {
    // Outlook has no day without a year, and no blocks of events.
    guard day.year != nil || hasSlots(for: .event) else { return false }
    return add(day.description, as: part, .contactDates)
  }

  private mutating func add(_ items: [String], as part: Column.Part, _ facet: Facet) {
    let items = items.filter { !$0.isEmpty }
    guard !items.isEmpty else { return }
    guard add(items.joined(separator: layout.listSeparator), as: part, facet) else {
      return context.report(.dropped, facet, "the layout has no room for them")
    }
    let isParted = items.count == 1 && items[0].isListWithCommas
    if isParted || items.contains(where: { $0.contains(";") || $0 != $0.trimmed }) {
      context.report(.approximated, facet, "one will read back otherwise")
    }
  }

  /// Returns whether there was room for the text, if there is one.
  private mutating func add(_ text: String?, as part: Column.Part, _ facet: Facet) -> Bool {
    guard let column = singles[part] else { return text == nil && part != .fullName }
    guard let text else { return true }
    guard !usedSingles.contains(part) else { return false }
    usedSingles.append(part)
    cells.append(Cell(destination: .column(column, number: 0), text: text, facet: facet))
    return true
  }
}

extension Column.Kind {
  fileprivate var facet: Facet {
    switch self {
    case .phone: .contactPhones
    case .email: .contactEmails
    case .link: .link
    case .address: .contactAddresses
    case .event: .contactDates
    case .relation, .messenger, .custom: .contactOther
    }
  }
}
