import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Geocache.Listing {
  /// The children of `cache`, in the order of the schemas.
  static let order: [String] = [
    "name", "placed_by", "owner", "type", "container", "attributes", "difficulty", "terrain", "country", "state",
    "short_description", "long_description", "encoded_hints", "personal_note", "favorite_points", "logs", "travelbugs",
  ]

  /// Reads what Groundspeak's element holds. The code, the date and the posted position stand elsewhere.
  init(_ cache: Markup.Element) {
    // c:geo writes 0 for a rating that it does not know.
    func rating(_ name: String) -> Double? {
      cache.field(name)?.mendedDecimal?.decimalValue.flatMap { $0 > 0 ? $0 : nil }
    }
    self.init(
      kind: cache.field("type").map(Geocache.Kind.init),
      container: cache.field("container").map(Geocache.Container.init),
      difficulty: rating("difficulty"), terrain: rating("terrain"))
    owner = cache.field("owner")
    placedBy = cache.field("placed_by")
    country = cache.field("country")
    state = cache.field("state")
    isAvailable = cache.flag("available") ?? true
    isArchived = cache.flag("archived") ?? false
    description = cache.field("long_description")
    hint = cache.field("encoded_hints")
    personalNote = cache.field("personal_note")
    isDescriptionHTML = cache.child("long_description")?.flag("html") ?? false
    attributes = cache.child("attributes")?.elements.map(Geocache.Attribute.init) ?? []
    logs = cache.child("logs")?.elements.map(Geocache.Log.init) ?? []
    trackables = cache.child("travelbugs")?.elements.map(Geocache.Trackable.init) ?? []
    rest.value = Self.rest(of: cache)
  }

  private static let ids: RecordField.Topic = .init("ids", .geocacheDetails, title: "the site's ids", role: .fileDetail)
  /// The children and the attributes that the members have taken.
  private static let claimed: Set<String> = Set(order).subtracting(["favorite_points"]).union([
    "available", "archived", "html",
  ])

  /// All of the element that the members have not taken.
  private static func rest(of cache: Markup.Element) -> [RecordField] {
    var fields: [RecordField] = []
    func add(_ name: String, _ text: String) {
      guard text.nonBlank != nil else { return }
      let topic = name.hasSuffix("id") ? ids : RecordField.Topic(name, .geocacheDetails, title: "'\(name.excerpt)'")
      fields.append(RecordField(name, about: topic, .text(text)))
    }
    func addAttributes(of element: Markup.Element, at path: String) {
      for attribute in element.attributes where !attribute.name.isDeclaration && !claimed.contains(attribute.name.local)
      {
        add(path + attribute.name.local, attribute.value)
      }
    }
    addAttributes(of: cache, at: "")
    for case .element(let child) in cache.children {
      if !child.attributes.isEmpty { addAttributes(of: child, at: child.name.local + ".") }
      if !claimed.contains(child.name.local) { add(child.name.local, child.text) }
    }
    return fields
  }

  /// Writes what differs from `old` into the element that `old` was read from.
  func apply(to cache: inout Markup.Element, changing old: Self) {
    let texts: KeyValuePairs<String, KeyPath<Self, String?>> = [
      "placed_by": \.placedBy, "owner": \.owner, "type": \.kind?.rawValue, "container": \.container?.rawValue,
      "country": \.country,
      "state": \.state, "long_description": \.description, "encoded_hints": \.hint,
    ]
    for (name, path) in texts {
      cache.update(name, from: old[keyPath: path], to: self[keyPath: path], order: Self.order)
    }
    cache.update("difficulty", from: old.difficulty, to: difficulty, order: Self.order, \.ratingText)
    cache.update("terrain", from: old.terrain, to: terrain, order: Self.order, \.ratingText)
    if isAvailable != (cache.flag("available") ?? !isAvailable) {
      cache[attribute: "available"] = isAvailable.groundspeakText
    }
    if isArchived != (cache.flag("archived") ?? !isArchived) {
      cache[attribute: "archived"] = isArchived.groundspeakText
    }
    if isDescriptionHTML != old.isDescriptionHTML || (description != nil && description != old.description) {
      cache.edit("long_description", order: Self.order) { $0[attribute: "html"] = isDescriptionHTML.groundspeakText }
    }
    func list<Item: Equatable>(
      _ name: String, _ path: KeyPath<Self, [Item]>, _ element: (Item, Markup.Element) -> Markup.Element
    ) {
      guard old[keyPath: path] != self[keyPath: path] else { return }
      cache.edit(name, order: Self.order) { parent in
        parent.children = self[keyPath: path].map { [parent] in .element(element($0, parent)) }
      }
    }
    list("attributes", \.attributes) { $0.element(in: $1) }
    list("logs", \.logs) { $0.element(in: $1) }
    list("travelbugs", \.trackables) { $0.element(in: $1) }
  }
}

extension Geocache.Attribute {
  fileprivate init(_ element: Markup.Element) {
    self.init(
      id: element[attribute: "id"].flatMap { Int($0) }, label: element.text.trimmed,
      applies: element.flag("inc") ?? true)
    original = Original(element)
  }

  fileprivate func element(in parent: Markup.Element) -> Markup.Element {
    if let origin = original.piece(Markup.Element.self), Self(origin) == self { return origin }
    var element = original.piece(Markup.Element.self) ?? parent.sibling("attribute")
    element[attribute: "id"] = id.map(String.init)
    element[attribute: "inc"] = applies ? "1" : "0"
    element.text = label
    return element
  }
}

extension Geocache.Log {
  fileprivate init(_ element: Markup.Element) {
    self.init(
      kind: element.field("type").map(Geocache.Term.init), date: element.field("date").map(GPX.Time.init(spelling:)),
      finder: element.field("finder"), text: element.field("text"))
    original = Original(element)
  }

  fileprivate func element(in parent: Markup.Element) -> Markup.Element {
    var element = original.piece(Markup.Element.self) ?? parent.sibling("log")
    let old = Self(element)
    let order = ["date", "type", "finder", "text", "log_wpt"]
    element.update("date", from: old.date, to: date, order: order)
    element.update("type", from: old.kind, to: kind, order: order)
    element.update("finder", from: old.finder, to: finder, order: order)
    element.update("text", from: old.text, to: text, order: order)
    return element
  }
}

extension Geocache.Trackable {
  fileprivate init(_ element: Markup.Element) {
    self.init(code: element[attribute: "ref"], name: element.field("name"))
    original = Original(element)
  }

  fileprivate func element(in parent: Markup.Element) -> Markup.Element {
    var element = original.piece(Markup.Element.self) ?? parent.sibling("travelbug")
    element[attribute: "ref"] = code
    element.update("name", from: Self(element).name, to: name, order: [])
    return element
  }
}

extension Double {
  /// `2` or `2.5`.
  var ratingText: String { Int(exactly: self).map(String.init) ?? decimalText }
}

extension Bool {
  var groundspeakText: String { self ? "True" : "False" }
}
