@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Reads numbers, times, links and metadata, and reports the spellings that it mends.
final class ValueReader {
  /// The line at which repairs are reported.
  var line: Int = 1
  private let context: HandlerContext
  private var oddValues: [String] = []

  init(context: HandlerContext) { self.context = context }

  /// The value of a field from its text, which has been trimmed unless it is free text. An empty one is then no value.
  func value(of field: Field, _ text: consuming String) -> String? {
    if field.isFreeText { return text }
    return text.isEmpty ? nil : value(text, field.kind)
  }

  func value(of field: Field, _ element: Markup.Element) -> String? {
    value(of: field, field.isFreeText ? element.text : element.text.trimmed)
  }

  func number(_ text: String, _ kind: ValueKind) -> GPX.Number { GPX.Number(spelling: value(text, kind)) }

  /// Hands over the values that were past mending, of all that were read since this was last called.
  @inline(__always) func moveOddValues(to content: inout Content) {
    if !oddValues.isEmpty { moveOddValues(to: &content.extras) }
  }

  func moveOddValues(to extras: inout Extras) {
    extras.oddValues += oddValues
    oddValues = []
  }

  private func value(_ text: consuming String, _ kind: ValueKind) -> String {
    guard !kind.admits(text) else { return text }
    let spelling = text
    let mended = kind.mending(spelling)
    if let mended {
      context.report(.repaired, .gpxValues, "read '\(spelling.excerpt)' as \(mended.excerpt)", line: line)
    }
    if !kind.admits(mended ?? spelling) { oddValues.append(mended ?? spelling) }
    return mended ?? spelling
  }

  func link(_ element: Markup.Element) -> GPX.Link {
    var link = GPX.Link(element[attribute: "href"] ?? (element.isPlain ? element.text.trimmed : ""))
    link.extras.attributes = element.attributes(besides: ["href"])
    for child in element.children {
      switch child.field {
      case (.text, let text)?: link.extras.take(text, as: .text, into: &link.text)
      case (.type, let type)?: link.extras.take(type, as: .type, into: &link.mimeType)
      default: link.extras.nodes += child.unlessBlank
      }
    }
    return link
  }

  /// Adds a GPX 1.0 `url` or `urlname` to the first link that lacks one.
  func add(_ element: Markup.Element, as field: Field, to links: inout [GPX.Link]) {
    let isLacking = links.last.map { field == .url ? $0.address.isEmpty : $0.text == nil } ?? false
    if !isLacking { links.append(GPX.Link("")) }
    let last = links.count - 1
    if field == .url { links[last].address = element.text.trimmed } else { links[last].text = element.text }
    if !element.isPlain { links[last].extras.originals[field] = element }
  }

  /// Takes a child of `metadata`, or one of GPX 1.0's root. Returns `false` for one that is not metadata.
  func add(_ element: Markup.Element, as field: Field, to metadata: inout GPX.Metadata) -> Bool {
    switch field {
    case .name: metadata.extras.take(element, as: field, into: &metadata.name)
    case .desc: metadata.extras.take(element, as: field, into: &metadata.description)
    case .keywords: metadata.extras.take(element, as: field, into: &metadata.keywords)
    case .link: metadata.links.append(link(element))
    case .url, .urlname: add(element, as: field, to: &metadata.links)
    case .time where metadata.time == nil:
      metadata.time = value(of: .time, element).map(GPX.Time.init(spelling:))
      if !element.isPlain { metadata.extras.originals[.time] = element }
    case .author where metadata.author?.name == nil: metadata.author = person(element, adding: metadata.author)
    case .email where metadata.author?.email == nil && Self.email(element) != nil:
      metadata.author = metadata.author ?? GPX.Person()
      metadata.author?.email = Self.email(element)
    case .bounds where metadata.bounds == nil: metadata.bounds = bounds(element)
    default: return false
    }
    moveOddValues(to: &metadata.extras)
    return true
  }

  func add(metadata element: Markup.Element, to metadata: inout GPX.Metadata) {
    metadata.extras.attributes += element.attributes(besides: metadata.extras.attributes.map(\.name))
    var extensions = metadata.extensions.nodes
    for child in element.children {
      switch child.field {
      case (.extensions, let wrapper)?: extensions += wrapper.children.flatMap(\.unlessBlank)
      case (.copyright, let notice)? where metadata.copyright == nil: metadata.copyright = copyright(notice)
      case (let field, let element)?: if !add(element, as: field, to: &metadata) { metadata.extras.nodes.append(child) }
      case nil: if child.isRemark { metadata.extras.nodes.append(child) } else { extensions += child.unlessBlank }
      }
    }
    metadata.extensions.nodes = extensions
  }

  private func person(_ element: Markup.Element, adding earlier: GPX.Person?) -> GPX.Person {
    var person = earlier ?? GPX.Person()
    person.extras.attributes = element.attributes(besides: [])
    guard !element.elements.isEmpty else {
      person.name = element.text.nonBlank
      person.extras.nodes += element.children.filter(\.isRemark)
      return person
    }
    for child in element.children {
      switch child.field {
      case (.name, let name)?: person.extras.take(name, as: .name, into: &person.name)
      case (.email, let email)? where person.email == nil && Self.email(email) != nil: person.email = Self.email(email)
      case (.link, let element)? where person.link == nil: person.link = link(element)
      default: person.extras.nodes += child.unlessBlank
      }
    }
    return person
  }

  /// The address in either version's form, unless the element holds more than that.
  private static func email(_ element: Markup.Element) -> String? {
    if element.isPlain { return element.text.trimmed }
    guard element.attributes(besides: ["id", "domain"]).isEmpty, element.children.allSatisfy(\.unlessBlank.isEmpty)
    else { return nil }
    return (element[attribute: "id"] ?? "") + (element[attribute: "domain"]?.nonBlank.map { "@\($0)" } ?? "")
  }

  private func copyright(_ element: Markup.Element) -> GPX.Copyright {
    var copyright = GPX.Copyright(author: element[attribute: "author"] ?? "")
    copyright.extras.attributes = element.attributes(besides: ["author"])
    for child in element.children {
      switch child.field {
      case (.year, let year)?: copyright.extras.take(year, as: .year, into: &copyright.year)
      case (.license, let license)?: copyright.extras.take(license, as: .license, into: &copyright.license)
      default: copyright.extras.nodes += child.unlessBlank
      }
    }
    return copyright
  }

  private func bounds(_ element: Markup.Element) -> GPX.Bounds {
    let names: [Markup.Name] = ["minlat", "minlon", "maxlat", "maxlon"]
    let edges = zip(names, GPX.Bounds.kinds).map { name, kind in
      element[attribute: name].map { number($0.trimmed, kind) }
    }
    var bounds = GPX.Bounds(
      minimumLatitude: edges[0], minimumLongitude: edges[1], maximumLatitude: edges[2], maximumLongitude: edges[3])
    bounds.extras = Extras(
      attributes: element.attributes(besides: names), nodes: element.children.flatMap(\.unlessBlank))
    return bounds
  }
}

extension Markup.Name {
  /// The GPX element that this is, also if it has lost its namespace, or has the other version's, or is in capitals.
  var field: Field? {
    guard namespace == nil || namespace == "" || GPX.Version.allCases.contains(where: { $0.namespace == namespace })
    else { return nil }
    return Field(named: local.asciiLowercased)
  }
}

extension Markup.Element {
  func attributes(besides known: [Markup.Name]) -> [Markup.Attribute] {
    attributes.filter { !$0.name.isDeclaration && !known.contains($0.name) }
  }
}

extension Markup.Node {
  fileprivate var field: (Field, Markup.Element)? {
    element.flatMap { element in element.name.field.map { ($0, element) } }
  }

  fileprivate var unlessBlank: [Markup.Node] {
    if case .text(let text) = self, text.nonBlank == nil { [] } else { [self] }
  }
}
