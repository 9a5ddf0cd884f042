@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit
@_spi(Plugins) import FerryZipKit

/// Geocaching.com's `.loc`. A waypoint that is no cache has its name as the id and its summary as the text.
enum LOC {
  static let facets: [Facet] = [
    .name, .summary, .coordinate, .link, .geocacheCode, .geocacheOwner, .geocacheContainer, .geocacheRatings,
  ]
  static let fidelity: Fidelity = Fidelity(facets).risking(.summary, .geocacheOwner, .geocacheContainer).requiring(
    .coordinate)

  static let format: XMLFormat = XMLFormat(
    root: "loc", textElements: ["name", "link"], recordElements: ["waypoint"])
  private static let cacheType: String = "Geocache"
  private static let ownAttributes: [String: [Markup.Name]] = [
    "name": ["id"], "coord": ["lat", "lon"], "link": ["text"],
  ]
  private static let containers: [String: Geocache.Container] = [
    "1": Geocache.Container(rawValue: "Not chosen"), "2": .micro, "3": .regular, "4": .large,
    "5": Geocache.Container(rawValue: "Virtual"),
    "6": .other, "8": .small,
  ]

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Geocache) throws -> Void) throws
  {
    var xml = try XMLReader(source, as: format, context)
    func report(_ node: Markup.Node) {
      if node.isRemark { context.report(.dropped, .gpxXMLComments, "a comment") }
      if case .text(let text) = node { context.report(.dropped, .gpxExtensions, "the text '\(text.trimmed.excerpt)'") }
    }
    while try xml.nextElement(passing: report) {
      while try xml.nextElement(passing: report) {
        context.location.line = xml.line
        let element = try xml.readElement()
        if element.name.local.asciiLowercased == "waypoint" {
          for node in element.children where node.element == nil && !node.isBlank { report(node) }
          try emit(cache(element, context))
        } else {
          context.report(.dropped, .gpxExtensions, "<\(element.name.local)>")
        }
      }
    }
  }

  private static func cache(_ waypoint: Markup.Element, _ context: HandlerContext) -> Geocache {
    func number(_ text: String?) -> Double? {
      guard let text = text?.trimmed, let mended = text.mendedDecimal else { return nil }
      if mended != text { context.report(.repaired, .gpxValues, "read '\(text.excerpt)' as \(mended.excerpt)") }
      return mended.decimalValue
    }
    let id = waypoint.child("name")?[attribute: "id"]?.nonBlank
    let text = waypoint.field("name")
    let angles = [Markup.Name("lat"), "lon"].map { waypoint.child("coord")?[attribute: $0] }
    var cache = Geocache(
      name: id ?? text ?? "", summary: id == nil ? nil : text,
      coordinate: Coordinate(latitude: number(angles[0]) ?? .nan, longitude: number(angles[1]) ?? .nan),
      link: context.link(from: waypoint.field("link")))
    if cache.coordinate == nil, angles.contains(where: { $0?.nonBlank != nil }) {
      context.report(
        .dropped, .coordinate, "'\(angles.map { $0?.excerpt ?? "" }.joined(separator: ", "))' is not on the earth")
    }
    var known = ["name", "coord", "link"]
    func rating(_ name: String) -> Double? {
      guard let text = waypoint.field(name) else { return nil }
      let value = number(text)
      if value == nil { context.report(.dropped, .geocacheRatings, "the \(name) '\(text.excerpt)' is no number") }
      return value
    }
    if let type = waypoint.field("type"), type.asciiLowercased.hasPrefix(cacheType.asciiLowercased) {
      let container = waypoint.field("container").map { containers[$0] ?? Geocache.Container(rawValue: $0) }
      let kind = type.dropFirst(cacheType.count).trimmingPrefix("|").trimmed.nonBlank
      cache.listing = Geocache.Listing(
        code: id, kind: kind.map(Geocache.Kind.init), container: container, difficulty: rating("difficulty"),
        terrain: rating("terrain"))
      let parts = split(text ?? id ?? "")
      cache.name = parts.title
      cache.summary = nil
      cache.listing?.placedBy = parts.owner
      known += ["type", "difficulty", "terrain", "container"]
    }
    reportRest(of: waypoint, besides: known, context)
    if let label = waypoint.child("link")?[attribute: "text"]?.nonBlank, !label.hasSuffix(" Details") {
      context.report(.dropped, .gpxLinkDetails, label.excerpt)
    }
    return cache
  }

  /// Reports the elements that are unknown or repeated, and what the others have beyond LOC's own.
  private static func reportRest(of waypoint: Markup.Element, besides known: [String], _ context: HandlerContext) {
    func report(_ what: String) { context.report(.dropped, .gpxExtensions, what) }
    func reportAttributes(of element: Markup.Element) {
      let own = ownAttributes[element.name.local] ?? []
      for attribute in element.attributes where !attribute.name.isDeclaration && !own.contains(attribute.name) {
        report("the attribute '\(attribute.name.local)' of <\(element.name.local)>")
      }
    }
    var unmet = Set(known)
    reportAttributes(of: waypoint)
    for element in waypoint.elements {
      let name = element.name.local
      guard unmet.remove(name) != nil else {
        if element.text.nonBlank != nil || !element.isPlain { report("<\(name)>") }
        continue
      }
      reportAttributes(of: element)
      let hasMarkup = element.children.contains { $0.element != nil || $0.isRemark }
      if hasMarkup || (name == "coord" && element.text.nonBlank != nil) { report("the markup inside <\(name)>") }
    }
  }

  /// Either part of `Title by Owner` may hold " by ", but a title does so more often.
  private static func split(_ text: String) -> (title: String, owner: String?) {
    guard let joint = text.ranges(of: " by ").last else { return (text, nil) }
    return (text[..<joint.lowerBound].trimmed, text[joint.upperBound...].trimmed.nonBlank)
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Geocache> {
    var xml = XMLWriter(namespace: "")
    try xml.startDocument(root: "loc", attributes: ["version": "1.0", "src": "Ferry"])
    return RecordSink { cache in
      try xml.write([.element(waypoint(cache, context))])
      try xml.flush(to: sink, context)
    } finish: {
      xml.endDocument(root: "loc")
      try xml.flush(to: sink, context)
    }
  }

  private static func waypoint(_ cache: Geocache, _ context: HandlerContext) -> Markup.Element {
    cache.reportUnusableValues(context)
    let angles = [("lat", cache.coordinate?.latitude), ("lon", cache.coordinate?.longitude)]
    var id: String? = cache.name
    var text: String = cache.summary ?? ""
    var type: String? = nil
    var details: [(Markup.Name, String?)] = []
    if let listing = cache.listing {
      let owner = listing.placedBy ?? listing.owner
      let size = containers.first { $0.value == listing.container }?.key
      id = listing.code
      text = cache.name + (owner.map { " by \($0)" } ?? "")
      type = cacheType
      details = [
        ("difficulty", listing.difficulty?.ratingText), ("terrain", listing.terrain?.ratingText), ("container", size),
      ]
      if cache.summary != nil { context.report(.dropped, .summary, "a cache has no summary in LOC") }
      if size == nil, let container = listing.container {
        context.report(.dropped, .geocacheContainer, "LOC has no number for '\(container)'")
      }
      if split(text).owner != owner || (listing.owner ?? owner) != owner {
        context.report(.approximated, .geocacheOwner, "LOC has only '\(text.excerpt)'")
      }
    }
    let children: [Markup.Element?] =
      [
        Markup.Element("name", attributes: id.map { [Markup.Attribute("id", $0)] } ?? [], text: text),
        Markup.Element("coord", attributes: angles.map { Markup.Attribute(Markup.Name($0), $1?.decimalText ?? "") }),
        type.map { Markup.Element("type", text: $0) },
        cache.link.map {
          Markup.Element(
            "link", attributes: [Markup.Attribute("text", "\(type == nil ? "Waypoint" : "Cache") Details")],
            text: $0.absoluteString)
        },
      ] + details.map { name, value in value.map { Markup.Element(name, text: $0) } }
    return Markup.Element("waypoint", children: children.compactMap { $0.map(Markup.Node.element) })
  }
}

extension Markup.Node {
  fileprivate var isBlank: Bool { if case .text(let text) = self { text.nonBlank == nil } else { false } }
}
