@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

// The schemas allow further elements only in a namespace of their own, and no further attributes.
extension RecordCheck {
  private static let ownNamespace: String = "urn:ferry:gpx-extensions"

  mutating func checkMarkup(of header: inout GPX.Header) {
    header.mixesVersions = false
    header.extensions = checked(header.extensions, adding: &header.extras)
    var metadata = header.metadata
    metadata.extensions = checked(metadata.extensions, adding: &metadata.extras)
    metadata.links = metadata.links.compactMap { checked($0) }
    if var author = metadata.author {
      author.link = author.link.flatMap { checked($0) }
      clear(&author.extras)
      metadata.author = author
    }
    if var copyright = metadata.copyright {
      check(&copyright)
      metadata.copyright = copyright
    }
    if var bounds = metadata.bounds {
      clear(&bounds.extras)
      // Bounds may hold no white space, which would indent a comment.
      metadata.extras.nodes += bounds.extras.nodes
      bounds.extras.nodes = []
      metadata.bounds = bounds
    }
    header.metadata = metadata
  }

  mutating func checked(_ link: GPX.Link) -> GPX.Link? {
    var link = link
    clear(&link.extras)
    guard let address = checked(address: link.address) else { return nil }
    link.address = address
    return link
  }

  /// The extensions as the schemas allow them, with the elements from `extras` that had no place in GPX.
  mutating func checked(_ extensions: Markup, adding extras: inout Extras) -> Markup {
    let strays = extras.nodes.filter { !$0.isRemark }
    extras.nodes.removeAll { !$0.isRemark }
    clear(&extras)
    guard !strays.isEmpty || extensions.hasTopText || extensions.topNames.contains(where: Self.lacksNamespace) else {
      return extensions
    }
    return Markup((extensions.nodes + strays).map { qualified($0) })
  }

  /// Garmin's schema has heart rates and cadences as whole numbers within a byte.
  mutating func checkedReadings(in extensions: Markup) -> Markup {
    let ranges: [String: (values: ClosedRange<Double>, facet: Facet)] = [
      "hr": (1...255, .gpxPointHeartRates), "cad": (0...254, .gpxPointCadences),
    ]
    var isValid = true
    extensions.forEachValue { name, text in
      if let range = ranges[name.local]?.values {
        isValid = isValid && UInt8(text).map(Double.init).map(range.contains) == true
      }
    }
    guard !isValid else { return extensions }
    return Markup(
      extensions.nodes.map { node in
        guard var element = node.element, element.name.local == "TrackPointExtension" else { return node }
        element.children = element.children.compactMap { child in
          guard var reading = child.element, let (values, facet) = ranges[reading.name.local] else { return child }
          guard let number = reading.text.trimmed.decimalValue, values.contains(number.rounded()) else {
            note(.dropped, facet, "Garmin's extension does not allow '\(reading.text.excerpt)'")
            return nil
          }
          if number != number.rounded() { note(.approximated, facet, "Garmin's extension has whole numbers") }
          reading.text = number.rounded().shortDecimalText
          return .element(reading)
        }
        return .element(element)
      })
  }

  private mutating func qualified(_ node: Markup.Node) -> Markup.Node {
    switch node {
    case .text(let text):
      note(.approximated, .gpxExtensions, "the loose text '\(text.trimmed.excerpt)' went into an extension")
      return .element(Self.moved(Markup.Element("text", text: text)))
    case .element(let element) where Self.lacksNamespace(element.name):
      note(.approximated, .gpxExtensions, "<\(element.name.local)> became an extension in \(Self.ownNamespace)")
      return .element(Self.moved(element))
    default:
      return node
    }
  }

  private static func lacksNamespace(_ name: Markup.Name) -> Bool {
    name.namespace?.isEmpty ?? true || GPX.Version.allCases.contains { $0.namespace == name.namespace }
  }

  private static func moved(_ element: Markup.Element) -> Markup.Element {
    var copy = element
    if lacksNamespace(copy.name) { copy.name = Markup.Name(copy.name.local, namespace: ownNamespace, prefix: "ferry") }
    copy.children = copy.children.map { $0.element.map { .element(moved($0)) } ?? $0 }
    return copy
  }

  /// Leaves only the comments.
  private mutating func clear(_ extras: inout Extras) {
    guard extras.hasUnknowns else { return }
    let names =
      extras.attributes.map { "the attribute '\($0.name.local)'" }
      + extras.originals.keys.sorted().map { "the markup on <\($0.tag)>" }
      + extras.nodes.filter { !$0.isRemark }.map { $0.element.map { "<\($0.name.local)>" } ?? "text" }
    note(.dropped, .gpxExtensions, "GPX has no place for \(names.listed.excerpt) there")
    extras = Extras(leading: extras.leading, nodes: extras.nodes.filter(\.isRemark))
  }

  private mutating func check(_ copyright: inout GPX.Copyright) {
    let text = Markup.Element("", children: copyright.extras.nodes.filter { $0.element == nil }).text.trimmed
    if isStrict, copyright.author.isEmpty, !text.isEmpty {
      note(.repaired, .gpxMetadata, "the text of the copyright became its author")
      copyright.author = text
      copyright.extras.nodes.removeAll { $0.element == nil && !$0.isRemark }
    }
    clear(&copyright.extras)
    copyright.license = copyright.license.flatMap { checked(address: $0) }
    guard let year = copyright.year, !ValueKind.time.admits("\(year.trimmed)-01-01T00:00:00") else { return }
    note(.dropped, .gpxValues, "GPX does not allow '\(year.excerpt)' as a year")
    copyright.year = nil
  }

  private mutating func checked(address: String) -> String? {
    // The schemas' type for links lets these characters pass unescaped.
    let tolerated = String(address.trimmed.map { $0.isASCII && !" <>\"{}|\\^`".contains($0) ? $0 : "_" })
    let hasStrayBracket = tolerated.split(separator: "/").dropFirst(2).joined().contains { $0 == "[" || $0 == "]" }
    if tolerated.isEmpty || (URL(string: tolerated, encodingInvalidCharacters: false) != nil && !hasStrayBracket) {
      return address
    }
    guard let escaped = URL(string: address.trimmed)?.absoluteString else {
      note(.dropped, .link, "'\(address.excerpt)' is not a URL")
      return nil
    }
    note(.approximated, .link, "'\(address.excerpt)' had to be escaped")
    return escaped
  }
}
