@_spi(Plugins) import FerryKit

extension Contact {
  /// A value of which a card may have several, with what tells it from the others.
  ///
  /// One that was read from a card remembers its property, so editing it keeps the parameters that are not shown here.
  public struct Labeled<Value: Hashable & Sendable>: Hashable, Sendable {
    /// The value.
    public var value: Value
    /// Standard types such as `home` or `work fax`, or a custom label in Apple's, Android's or Samsung's spelling.
    public var label: String?
    /// The rank among its kind, where 1 is the most preferred.
    public var preference: Int?
    var origin: Property?

    /// Makes a labelled value.
    public init(_ value: Value, label: String? = nil, preference: Int? = nil) {
      self.value = value
      self.label = label
      self.preference = preference
    }

    /// Whether the values, labels and ranks are equal.
    public static func == (left: Self, right: Self) -> Bool {
      left.value == right.value && left.label == right.label && left.preference == right.preference
    }

    /// Hashes the value.
    public func hash(into hasher: inout Hasher) { hasher.combine(value) }
  }

  /// A postal address.
  public struct Address: Hashable, Sendable, CustomStringConvertible {
    /// The post office box.
    public var box: String
    /// The flat or the suite.
    public var extended: String
    /// The street and the number.
    public var street: String
    /// The town.
    public var locality: String
    /// The state or the province.
    public var region: String
    /// The postcode.
    public var postalCode: String
    /// The country.
    public var country: String

    /// Makes an address.
    public init(
      street: String = "", locality: String = "", region: String = "", postalCode: String = "", country: String = "",
      extended: String = "", box: String = ""
    ) {
      self.box = box
      self.extended = extended
      self.street = street
      self.locality = locality
      self.region = region
      self.postalCode = postalCode
      self.country = country
    }

    /// The parts on one line.
    public var description: String {
      var text = ""
      text.reserveCapacity(Self.usualSize)
      func add(_ line: String) {
        guard case let line = line.trimmed, !line.isEmpty else { return }
        if !text.isEmpty { text += ", " }
        text += line
      }
      for part in components where !part.isEmpty {
        if part.hasLineEnds { part.lines.forEach(add) } else { add(part) }
      }
      return text
    }

    private static let usualSize: Int = 80

    var components: [String] { [box, extended, street, locality, region, postalCode, country] }
  }

  /// The phone numbers, the preferred first. An extension follows as ` x102`.
  public var phones: [Labeled<String>] {
    get { labeled("TEL") { $0.phoneNumber } }
    set {
      setLabeled("TEL", newValue, \.phoneNumber) { property, number in
        property.text = number
        property.valueType = nil
        property[Conversion.keptValueType] = []
      }
    }
  }

  /// The e-mail addresses, the preferred first.
  public var emails: [Labeled<String>] {
    get { labeled("EMAIL") { $0.text } }
    set { setLabeled("EMAIL", newValue, \.text) { $0.text = $1 } }
  }

  /// The web links as the card spells them, the preferred first.
  public var links: [Labeled<String>] {
    get { labeled("URL") { $0.text } }
    set { setLabeled("URL", newValue, \.text) { $0.text = $1 } }
  }

  /// The postal addresses, the preferred first.
  public var addresses: [Labeled<Address>] {
    get { labeled("ADR") { $0.address } }
    set { setLabeled("ADR", newValue, \.address) { $0.setComponents($1.components, joinedBy: ",") } }
  }

  /// Further dates, in Apple's spelling.
  public var dates: [Labeled<Day>] {
    get { labeled("X-ABDATE", Day.init) }
    set { setLabeled("X-ABDATE", newValue, Day.init) { $0.setDay($1, .vCard3) } }
  }

  /// Types that say what a value is for, in the order in which a label lists them.
  private static let labelTypes: [String] = [
    "home", "work", "other", "main", "iphone", "cell", "fax", "pager", "car", "video", "modem", "isdn",
  ]
  /// Types that are no label.
  fileprivate static let plainTypes: Set<String> = [
    "pref", "voice", "internet", "msg", "text", "textphone", "bbs", "pcs", "x400", "dom", "intl", "postal", "parcel",
  ]

  /// The words of a label, with vCard's own for what people call a mobile phone.
  private static func words(ofLabel label: String?, of property: Property) -> [String] {
    let words = label?.asciiLowercased.utf8.split(separator: .space).map { String(Substring($0)) } ?? []
    return words.map { $0 == "mobile" && property.key == "TEL" ? "cell" : $0 }
  }

  /// The label of each group.
  var groupLabels: [String: String] {
    var labels: [String: String] = [:]
    for index in properties.indices where properties[index].key == "X-ABLABEL" {
      guard let group = properties[index].groupKey, labels[group] == nil else { continue }
      labels[group] = properties[index].groupLabel
    }
    return labels
  }

  /// Adds a property at the end under a label, as the setters of labeled lists do without looking at all the others.
  mutating func append(_ property: Property, label: String?) {
    var property = property
    let words = Self.words(ofLabel: label, of: property)
    guard words.allSatisfy(Self.labelTypes.contains) else {
      var groups = UnusedGroups(in: self)
      property.group = groups.next()
      properties += [property, Property("X-ABLabel", group: property.group, text: label ?? "")]
      return
    }
    for word in words { property.addType(word) }
    properties.append(property)
  }

  /// The first type that is the user's own, or else the standard ones.
  static func label(ofTypes types: [String], among parameters: [Parameter]) -> String? {
    guard !types.isEmpty else { return nil }
    if let custom = types.firstIndex(where: { !labelTypes.contains($0) && !plainTypes.contains($0) }) {
      let type = parameters.filter { $0.name == "TYPE" }.flatMap(\.values)[custom]
      return type.startsIgnoringCase(with: "x-") ? String(type.dropFirst(2)) : type
    }
    let standard = types.filter(labelTypes.contains)
    return standard.count > 1 ? labelTypes.filter(standard.contains).joined(separator: " ") : standard.first
  }

  func label(of property: Property, _ groupLabels: [String: String]) -> String? {
    property.groupKey.flatMap { groupLabels[$0] } ?? property.labelOfTypes
  }

  private func labeled<Value>(_ key: String, _ read: (Property) -> Value?) -> [Labeled<Value>] {
    var all: [Labeled<Value>] = []
    var labels: [String: String]?
    for index in properties.indices where properties[index].key == key {
      let property = properties[index]
      guard !property.isEmpty, let value = read(property) else { continue }
      if labels == nil, property.group != nil { labels = groupLabels }
      var entry = Labeled(value, label: label(of: property, labels ?? [:]), preference: property.preference)
      entry.origin = property
      all.append(entry)
    }
    guard all.count > 1 else { return all }
    return all.sorted { $0.preference ?? .max < $1.preference ?? .max }
  }

  private mutating func setLabeled<Value>(
    _ key: String, _ entries: [Labeled<Value>], _ read: (Property) -> Value?, _ write: (inout Property, Value) -> Void
  ) {
    let slots = properties.indices.filter {
      properties[$0].key == key && !properties[$0].isEmpty && read(properties[$0]) != nil
    }
    let labels = groupLabels
    let groups = Set(slots.compactMap { properties[$0].groupKey })
    var unclaimed = slots.map { properties[$0] }
    var unusedGroups = UnusedGroups(in: self)
    var made: [Property] = []
    var newLabels: [Property] = []
    var staleLabels: Set<String> = []
    for entry in entries {
      var property = entry.origin.flatMap { $0.key == key ? $0 : nil } ?? Property(key, text: "")
      // A copy, or an entry from another card, must not share a group that means something else here.
      if let index = unclaimed.firstIndex(of: property) { unclaimed.remove(at: index) } else { property.group = nil }
      if read(property) != entry.value { write(&property, entry.value) }
      if property.preference != entry.preference { property.setPreference(entry.preference, version) }
      if label(of: property, labels) != entry.label {
        property.removeTypes { !Self.plainTypes.contains($0) }
        if let group = property.groupKey { staleLabels.insert(group) }
        let words = Self.words(ofLabel: entry.label, of: property)
        if words.allSatisfy(Self.labelTypes.contains) {
          for word in words { property.addType(word) }
        } else if let label = entry.label {
          property.group = property.group ?? unusedGroups.next()
          newLabels.append(Property("X-ABLabel", group: property.group, text: label))
        }
      }
      made.append(property)
    }
    for (slot, property) in zip(slots, made) { properties[slot] = property }
    for slot in slots.dropFirst(made.count).reversed() { properties.remove(at: slot) }
    properties.removeAll { $0.key == "X-ABLABEL" && $0.groupKey.map(staleLabels.contains) == true }
    properties += made.dropFirst(slots.count) + newLabels
    removeOrphans(in: groups)
  }
}

extension Contact.Property {
  /// What an `X-ABLabel` says, without the marks around Apple's own words.
  @_spi(Plugins) public var groupLabel: String? {
    let (opening, closing) = ("_$!<".utf8, ">!$_".utf8)
    guard let text = text.trimmed.nonBlank else { return nil }
    return text.withBytes { bytes in
      let isApples =
        bytes.starts(with: opening) && bytes.dropFirst(opening.count).suffix(closing.count).elementsEqual(closing)
      return isApples ? String(decoding: bytes.dropFirst(opening.count).dropLast(closing.count), as: UTF8.self) : text
    }
  }

  /// What its types say that it is for.
  @_spi(Plugins) public var labelOfTypes: String? { head.label }

  /// Whether it has a rank or another parameter that is no part of a label.
  var hasMoreThanLabel: Bool {
    parameters.indices.contains { parameters[$0].name != "TYPE" } || types.contains(where: Contact.plainTypes.contains)
  }

  var preference: Int? {
    var stated: Int?
    if parameters.indices.contains(where: { parameters[$0].name != "TYPE" }) {
      stated = (self["PREF"].first ?? self[Conversion.keptRank].first).flatMap { Int($0) }
    }
    return stated ?? (hasType("pref") ? 1 : nil)
  }

  var phoneNumber: String {
    let text = text
    return text.startsIgnoringCase(with: "tel:") ? String(text.dropFirst(4).replacing(";ext=", with: " x")) : text
  }

  fileprivate var address: Contact.Address {
    let parts = joinedComponents.padded(to: 7)
    return Contact.Address(
      street: parts[2], locality: parts[3], region: parts[4], postalCode: parts[5], country: parts[6],
      extended: parts[1], box: parts[0])
  }

  fileprivate mutating func setPreference(_ rank: Int?, _ version: Contact.Version) {
    removeTypes { $0 == "pref" }
    self["PREF"] = []
    self[Conversion.keptRank] = []
    guard let rank = rank.map({ min(max($0, 1), 100) }) else { return }
    if version != .vCard4 && rank == 1 {
      addType("pref")
    } else {
      self[version == .vCard4 ? "PREF" : Conversion.keptRank] = ["\(rank)"]
    }
  }
}
