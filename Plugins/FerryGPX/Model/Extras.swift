@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// What a file has on an element beyond GPX's model, kept so that a rewrite can put it back.
struct Extras: Hashable, Sendable {
  /// The comments that stand before the element.
  var leading: [Markup.Node] = []
  var attributes: [Markup.Attribute] = []
  /// The comments inside the element, and GPX elements that are repeated or do not belong there.
  var nodes: [Markup.Node] = []
  /// Fields that have attributes or markup besides their text. They are written as they were until they are edited.
  var originals: [Field: Markup.Element] = [:]
  /// The values that GPX does not allow, but that the file had. Unlike any that code makes, they are written back.
  var oddValues: [String] = []

  var hasComments: Bool { !leading.isEmpty || nodes.contains(where: \.isRemark) }
  var hasUnknowns: Bool { !attributes.isEmpty || !originals.isEmpty || !nodes.allSatisfy(\.isRemark) }

  /// Sets `value` to the element's text. If it is set already, the element is kept as it is.
  mutating func take(_ element: Markup.Element, as field: Field, into value: inout String?) {
    guard value == nil else { return nodes.append(.element(element)) }
    value = element.text
    if !element.isPlain { originals[field] = element }
  }
}

/// What points, routes, tracks and segments have in common, laid out so that what is absent costs nothing.
struct Content: Hashable, Sendable {
  struct Entry: Hashable {
    let field: Field
    var value: String
  }

  private struct Rare: Hashable {
    var links: [GPX.Link] = []
    var extras: Extras = Extras()
  }

  private enum Box: Hashable {
    case empty
    indirect case full(Rare)
  }

  /// Sorted by field.
  private(set) var entries: [Entry] = []
  var extensions: Markup = Markup()
  private var box: Box = .empty

  subscript(field: Field) -> String? {
    get { entries.first { $0.field == field }?.value }
    set {
      let index = entries.firstIndex { $0.field >= field } ?? entries.count
      if index < entries.count && entries[index].field == field { entries.remove(at: index) }
      if let newValue { entries.insert(Entry(field: field, value: newValue), at: index) }
    }
  }

  subscript(number field: Field) -> GPX.Number? {
    get { self[field].map(GPX.Number.init(spelling:)) }
    set { self[field] = newValue?.description }
  }

  /// Whether there are neither links nor extras.
  var isOrdinary: Bool { if case .empty = box { true } else { false } }

  var links: [GPX.Link] {
    get { rare.links }
    _modify { yield &rare.links }
  }

  var extras: Extras {
    get { rare.extras }
    _modify { yield &rare.extras }
  }

  private var rare: Rare {
    get { if case .full(let rare) = box { rare } else { Rare() } }
    _modify {
      // Letting go of the box first keeps a long run of appends from copying.
      var value = rare
      box = .empty
      defer { box = value == Rare() ? .empty : .full(value) }
      yield &value
    }
  }

  /// The entries that say something. Receivers repeat the name as the comment.
  var tellingEntries: [Entry] { entries.filter(isTelling) }

  private func isTelling(_ entry: Entry) -> Bool {
    entry.value.nonBlank != nil && (entry.field != .cmt || entry.value.trimmed != self[.name]?.trimmed)
  }

  var facets: Set<Facet> {
    var facets = Set<Facet>(minimumCapacity: entries.count + 3)
    for entry in entries where isTelling(entry) { facets.insert(entry.field.facet) }
    if !extensions.isEmpty { facets.insert(.gpxExtensions) }
    guard case .full(let rare) = box else { return facets }
    let hasLinkDetails = rare.links.count > 1 || rare.links.contains { $0.text?.nonBlank != nil || $0.mimeType != nil }
    let extras = [rare.extras] + rare.links.map(\.extras)
    return facets.union(
      Set(holding: [
        .link: rare.links.first?.address.nonBlank != nil, .gpxLinkDetails: hasLinkDetails,
        .gpxExtensions: extras.contains(where: \.hasUnknowns), .gpxXMLComments: extras.contains(where: \.hasComments),
      ]))
  }
}

extension Field {
  var facet: Facet {
    switch self {
    case .name: .name
    case .desc: .summary
    case .cmt: .gpxComment
    case .src: .gpxSource
    case .sym: .gpxSymbol
    case .type: .gpxType
    case .number: .gpxNumber
    default: .gpxMeasurements
    }
  }
}
