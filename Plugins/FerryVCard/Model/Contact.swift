@_spi(Plugins) import FerryKit

/// A person, a company or a group: one vCard.
///
/// The card's ``properties`` are all that is stored. The typed members read and edit them, so whatever they do not
/// understand survives an edit.
public struct Contact: Hashable, Sendable {
  /// A version of vCard.
  public enum Version: String, Hashable, Sendable, CaseIterable {
    /// vCard 2.1, which Android and Outlook export.
    case vCard21 = "2.1"
    /// vCard 3.0, which phones accept best.
    case vCard3 = "3.0"
    /// vCard 4.0.
    case vCard4 = "4.0"

    var contentType: ContentType {
      switch self {
      case .vCard21: .vCard21
      case .vCard3: .vCard3
      case .vCard4: .vCard4
      }
    }
  }

  /// A name in its parts. Several names in one part are joined by a space.
  public struct Name: Hashable, Sendable {
    /// The family name.
    public var family: String
    /// The given name.
    public var given: String
    /// Further given names.
    public var middle: String
    /// What goes before, such as "Dr.".
    public var prefix: String
    /// What goes after, such as "Jr.".
    public var suffix: String

    /// Makes a name.
    public init(given: String = "", family: String = "", middle: String = "", prefix: String = "", suffix: String = "")
    {
      self.given = given
      self.family = family
      self.middle = middle
      self.prefix = prefix
      self.suffix = suffix
    }

    var components: [String] { [family, given, middle, prefix, suffix] }
  }

  /// What a card stands for. Files may hold others besides these.
  public struct Kind: Hashable, Sendable, RawRepresentable {
    /// The vCard 4.0 word, in lower case.
    public let rawValue: String

    /// Makes a kind from its word.
    public init(rawValue: String) { self.rawValue = rawValue.asciiLowercased }

    /// A person.
    public static let individual: Kind = Kind(rawValue: "individual")
    /// A company or another organization.
    public static let organization: Kind = Kind(rawValue: "org")
    /// A group, whose ``Contact/members`` are other cards.
    public static let group: Kind = Kind(rawValue: "group")
  }

  /// The version in whose terms the properties are spelled. To change it, write the contact as another version.
  public internal(set) var version: Version
  /// Which of its two names have been changed since it was made.
  private var renaming: Uncompared<(ofWhole: Bool, ofParts: Bool)> = Uncompared((false, false))
  /// Whether it was read from a vCard, whose rewrite keeps even what the standard forbids.
  var isFromVCard: Uncompared<Bool> = Uncompared(false)
  /// What it was in a table or a directory.
  @_spi(Plugins) public var original: Original<Contact> = Original()
  /// Every line of the card but `BEGIN`, `VERSION` and `END`.
  public var properties: [Property]

  /// Makes a card.
  public init(formattedName: String? = nil, version: Version = .vCard3, properties: [Property] = []) {
    self.version = version
    self.properties = properties
    if let formattedName { self.formattedName = formattedName }
  }

  /// The name as it is shown.
  public var formattedName: String? {
    get { self[text: "FN"] }
    set {
      if let old = formattedName, old != newValue { renaming.value.ofWhole = true }
      self[text: "FN"] = newValue
    }
  }

  /// Whether ``formattedName`` has been changed and ``name`` has not, so that the parts may be out of date.
  @_spi(Plugins) public var isRenamed: Bool { renaming.value.ofWhole && !renaming.value.ofParts }

  /// The name in its parts. Setting it leaves ``formattedName`` as it is.
  public var name: Name? {
    get {
      guard let parts = first("N")?.raw.split(unescaped: .semicolon).map(\.spacedItems).padded(to: 5),
        parts.contains(where: { $0.nonBlank != nil })
      else { return nil }
      return Name(given: parts[1], family: parts[0], middle: parts[2], prefix: parts[3], suffix: parts[4])
    }
    set {
      if let old = name, old != newValue { renaming.value.ofParts = true }
      edit("N", newValue) { $0.setComponents($1.components, joinedBy: " ") }
    }
  }

  /// The best that the card has to be called by: a name, the organization, a nickname, an address or a number.
  public var displayName: String? {
    if let formattedName { return formattedName }
    let parts = name.map { [$0.prefix, $0.given, $0.middle, $0.family, $0.suffix].compactMap(\.trimmed.nonBlank) }
    return parts?.joined(separator: " ") ?? organization.first?.nonBlank ?? nicknames.first ?? emails.first?.value
      ?? phones.first?.value
  }

  /// The nicknames.
  public var nicknames: [String] {
    get { self[list: "NICKNAME"] + android("nickname").compactMap(\.first) }
    set {
      guard newValue != nicknames else { return }
      properties.removeAll { $0.androidRow("nickname") != nil }
      self[list: "NICKNAME"] = newValue
    }
  }

  /// The organization's name, and then its units from the largest down.
  public var organization: [String] {
    get { first("ORG").map { $0.joinedComponents.droppingLast(while: \.isEmpty) } ?? [] }
    set { edit("ORG", newValue.isEmpty ? nil : newValue) { $0.components = $1.map { [$0] } } }
  }

  /// The job title.
  public var jobTitle: String? {
    get { self[text: "TITLE"] }
    set { self[text: "TITLE"] = newValue }
  }

  /// The first note.
  public var note: String? {
    get { self[text: "NOTE"] }
    set { self[text: "NOTE"] = newValue }
  }

  /// What identifies the card across address books.
  public var identifier: String? {
    get { self[text: "UID"] }
    set { self[text: "UID"] = newValue }
  }

  /// The names of the groups that the contact is in, as Google and Nextcloud keep them.
  public var categories: [String] {
    get { self[list: "CATEGORIES"] }
    set { self[list: "CATEGORIES"] = newValue }
  }

  /// What the card stands for.
  public var kind: Kind {
    get { standard("KIND").first.map { Kind(rawValue: $0.text.trimmed) } ?? .individual }
    set {
      if newValue != kind {
        setStandard("KIND", newValue == .individual ? [] : [Property("KIND", text: newValue.rawValue)])
      }
    }
  }

  /// The URIs of a group's members, such as `urn:uuid:` and a card's identifier.
  public var members: [String] {
    get { standard("MEMBER").map(\.text) }
    set {
      let known = Dictionary(standard("MEMBER").map { ($0.text, $0) }) { first, _ in first }
      setStandard("MEMBER", newValue.map { known[$0] ?? Property("MEMBER", text: $0) })
    }
  }

  /// The birthday, unless it is no day of the calendar.
  public var birthday: Day? {
    get { first("BDAY").flatMap(Day.init) }
    set { if newValue != birthday { edit("BDAY", newValue) { [version] in $0.setDay($1, version) } } }
  }

  /// The anniversary, in whichever way the card spells it.
  public var anniversary: Day? {
    get { standard("ANNIVERSARY").lazy.compactMap(Day.init).first }
    set {
      guard newValue != anniversary else { return }
      var property = standard("ANNIVERSARY").first ?? Property("ANNIVERSARY", text: "")
      if let newValue { property.setDay(newValue, .vCard4) }
      setStandard("ANNIVERSARY", newValue == nil ? [] : [property])
    }
  }

  /// The photo, if it is in the card. One that is only linked is among the ``properties``.
  public var photo: Data? {
    get { properties.lazy.filter { $0.key == "PHOTO" }.compactMap(\.data).first }
    set { if newValue != photo { edit("PHOTO", newValue) { [version] in $0.setData($1, version) } } }
  }

  /// The position, unless it is impossible.
  public var coordinate: Coordinate? {
    get {
      first("GEO")?.position.flatMap {
        Coordinate(latitude: Double($0.latitude) ?? .nan, longitude: Double($0.longitude) ?? .nan)
      }
    }
    set {
      guard newValue != coordinate else { return }
      edit("GEO", newValue) { [version] in $0.setPosition($1.latitude.decimalText, $1.longitude.decimalText, version) }
    }
  }

  /// Makes a card of a name that is not in parts. Phones look for it in `N`, so it stands there too, undivided.
  init(named name: String?) {
    self.init()
    guard let raw = name?.escaped else { return }
    properties = [Property(head: .formattedName, raw: raw), Property(head: .nameParts, raw: ";" + raw + ";;;")]
  }

  func first(_ key: String) -> Property? {
    // This is asked several times of every card, and an index copies no property.
    properties.indices.first { properties[$0].key == key && !properties[$0].isEmpty }.map { properties[$0] }
  }

  private func android(_ row: String) -> [[String]] { properties.compactMap { $0.androidRow(row) } }

  private subscript(text key: String) -> String? {
    get { first(key)?.text.nonBlank }
    set { edit(key, newValue) { $0.text = $1 } }
  }

  private subscript(list key: String) -> [String] {
    get { properties.filter { $0.key == key }.flatMap(\.items).compactMap(\.nonBlank) }
    set {
      guard newValue != self[list: key] else { return }
      let first = properties.firstIndex { $0.key == key }
      properties = properties.indices.filter { properties[$0].key != key || $0 == first }.map { properties[$0] }
      edit(key, newValue.isEmpty ? nil : newValue) { $0.components = [$1] }
    }
  }

  /// Changes the first property of a name in place, so that its group and parameters stay. `nil` removes it.
  private mutating func edit<Value>(_ key: String, _ value: Value?, _ change: (inout Property, Value) -> Void) {
    let index = properties.firstIndex { $0.key == key && !$0.isEmpty } ?? properties.firstIndex { $0.key == key }
    guard let value else {
      if let index { remove(at: [index]) }
      return
    }
    if index == nil { properties.append(Property(key, text: "")) }
    change(&properties[index ?? properties.count - 1], value)
  }

  /// Removes properties, and the labels that described nothing else.
  mutating func remove(at indices: Set<Int>) {
    let groups = Set(indices.compactMap { properties[$0].groupKey })
    properties = properties.indices.filter { !indices.contains($0) }.map { properties[$0] }
    removeOrphans(in: groups)
  }

  mutating func removeOrphans(in groups: Set<String>) {
    let orphaned = groups.subtracting(properties.filter { !$0.isCompanion }.compactMap(\.groupKey))
    properties.removeAll { $0.groupKey.map(orphaned.contains) ?? false }
  }
}

extension Array {
  func droppingLast(while condition: (Element) -> Bool) -> [Element] {
    Array(prefix(through: lastIndex { !condition($0) } ?? -1))
  }
}

extension [String] {
  func padded(to length: Int) -> [String] {
    count < length ? self + repeatElement("", count: length - count) : self
  }
}

@_spi(Plugins) extension Contact: RememberingRecord {}
