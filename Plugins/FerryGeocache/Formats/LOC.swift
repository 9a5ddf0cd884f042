@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit
@_spi(Plugins) import FerryZipKit

/// Geocaching.com's `.loc`. A waypoint that is no cache has its name as the id and its summary as the text.
enum LOC {
  static let facets: [Facet] = [
    .name, .summary, .coordinate, .link, .geocacheCode, .geocacheOwner, .geocacheContainer, .geocacheRatings,
  ]
  static let fidelity: Fidelity = Fidelity(facets).risking(.name, .summary, .geocacheOwner, .geocacheContainer)
    .requiring(.coordinate)

  static let format: XMLFormat = XMLFormat(
    root: "loc", textElements: ["name", "link"], recordElements: ["waypoint"])
  private static let cacheType: String = "Geocache"
  private static let reasons: [Facet: String] = [
    .summary: "a cache has no summary in LOC", .geocacheContainer: "LOC has no number for that size",
    .name: "LOC has one text for a title and an owner", .geocacheOwner: "LOC names one owner, after the title",
  ]
  private static let containers: [String: Geocache.Container] = [
    "1": Geocache.Container(rawValue: "Not chosen"), "2": .micro, "3": .regular, "4": .large,
    "5": Geocache.Container(rawValue: "Virtual"),
    "6": .other, "8": .small,
  ]

  /// The texts that were taken of a waypoint.
  private struct Entry {
    var id: String?
    var text: String?
    var angles: [String?]?
    var link: String?
    /// What follows `Geocache|` in its type, if it is a cache.
    var kind: String?
    /// Its difficulty, its terrain and its container.
    var details: [String: String] = [:]
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Geocache) throws -> Void) throws
  {
    let rest = RecordRest(glossary: topic)
    var xml = try XMLClaims(source, as: format, rest: rest, context)
    while try xml.next() {
      // These only say which program has made the file.
      for name in ["version", "src"] { _ = xml.attribute(name, \.self) }
      xml.enter()
      while try xml.next() {
        guard xml.name.asciiLowercased == "waypoint" else { continue }
        context.location.line = xml.line
        xml.startPaths()
        let cache = cache(of: try entry(takenFrom: &xml), leavingIn: rest, context)
        rest.report(to: context)
        try emit(cache)
      }
    }
  }

  private static func topic(of subject: String, at path: String) -> RecordField.Topic {
    switch subject {
    case "@text": RecordField.Topic(subject, .gpxLinkDetails, title: "link texts")
    case XMLClaims.remarkSubject: RecordField.Topic(subject, .gpxXMLComments, title: Facet.gpxXMLComments.title)
    default: RecordField.Topic(subject, .gpxExtensions, title: "'\(subject.excerpt)'")
    }
  }

  private static func entry(takenFrom xml: inout XMLClaims) throws -> Entry {
    var entry = Entry()
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "name" where entry.id == nil && entry.text == nil:
        entry.id = xml.attribute("id", \.nonBlank)
        entry.text = try xml.take(\.nonBlank)
      case "coord" where entry.angles == nil:
        entry.angles = ["lat", "lon"].map { xml.attribute($0, \.trimmed) }
        xml.enter()
        // Anything inside it is left over.
        while try xml.next() {}
      case "link" where entry.link == nil:
        _ = xml.attribute("text") { $0.isEmpty || $0.hasSuffix(" Details") ? $0 : nil }
        entry.link = try xml.take(\.nonBlank)
      case "type":
        try xml.take(into: &entry.kind) { type in
          type.startsIgnoringCase(with: cacheType) ? type.dropFirst(cacheType.count).trimmingPrefix("|").trimmed : nil
        }
      case "difficulty", "terrain", "container":
        try xml.take(into: &entry.details[xml.name], \.nonBlank)
      default: break
      }
    }
    return entry
  }

  private static func cache(of entry: Entry, leavingIn rest: RecordRest, _ context: HandlerContext) -> Geocache {
    func number(_ text: String?) -> Double? {
      guard let text, let mended = text.mendedDecimal else { return nil }
      if mended != text { context.report(.repaired, .gpxValues, "read '\(text.excerpt)' as \(mended.excerpt)") }
      return mended.decimalValue
    }
    func rating(_ name: String) -> Double? {
      guard let text = entry.details[name] else { return nil }
      let value = number(text)
      if value == nil { context.report(.dropped, .geocacheRatings, "the \(name) '\(text.excerpt)' is no number") }
      return value
    }

    let angles = entry.angles ?? [nil, nil]
    let position = Coordinate(latitude: number(angles[0]) ?? .nan, longitude: number(angles[1]) ?? .nan)
    if position == nil, angles.contains(where: { $0?.nonBlank != nil }) {
      let spelling = angles.map { $0?.excerpt ?? "" }.joined(separator: ", ")
      context.report(.dropped, .coordinate, "'\(spelling)' is not on the earth")
    }
    var cache = Geocache(name: entry.id ?? entry.text ?? "", coordinate: position, link: context.link(from: entry.link))
    guard let kind = entry.kind else {
      if entry.id != nil { cache.summary = entry.text }
      for (name, text) in entry.details.sorted(by: <) { rest.add(.text(text), at: name, of: name) }
      return cache
    }
    let (title, owner) = split(entry.text ?? entry.id ?? "")
    let container = entry.details["container"].map { containers[$0] ?? Geocache.Container(rawValue: $0) }
    cache.name = title
    cache.listing = Geocache.Listing(
      code: entry.id, kind: kind.nonBlank.map(Geocache.Kind.init), container: container,
      difficulty: rating("difficulty"), terrain: rating("terrain"))
    cache.listing?.placedBy = owner
    return cache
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
      cache.reportUnusableValues(context)
      let fitted = fitted(cache)
      if fitted != cache { context.reportChanges(from: cache, to: fitted) { reasons[$0.field.facet] } }
      try xml.write([.element(waypoint(of: cache))])
      try xml.flush(to: sink, context)
    } finish: {
      xml.endDocument(root: "loc")
      try xml.flush(to: sink, context)
    }
  }

  /// The cache as it will read back. Its title and one owner share a text.
  private static func fitted(_ cache: Geocache) -> Geocache {
    guard let listing = cache.listing else { return cache }
    var fitted = cache
    let (title, owner) = split(text(of: cache))
    fitted.name = title
    fitted.summary = nil
    if listing.owner != owner { fitted.listing?.owner = nil }
    if listing.placedBy ?? listing.owner != owner { fitted.listing?.placedBy = owner }
    if number(of: listing.container) == nil { fitted.listing?.container = nil }
    return fitted
  }

  private static func text(of cache: Geocache) -> String {
    guard let listing = cache.listing else { return cache.summary ?? "" }
    guard let owner = listing.placedBy ?? listing.owner else { return cache.name }
    return "\(cache.name) by \(owner)"
  }

  private static func number(of container: Geocache.Container?) -> String? {
    containers.first { $0.value == container }?.key
  }

  private static func waypoint(of cache: Geocache) -> Markup.Element {
    let listing = cache.listing
    var name = Markup.Element("name", text: text(of: cache))
    name[attribute: "id"] = cache.isListed ? listing?.code : cache.name
    var position = Markup.Element("coord")
    position[attribute: "lat"] = cache.coordinate?.latitude.decimalText
    position[attribute: "lon"] = cache.coordinate?.longitude.decimalText
    var children = [name, position]
    func add(_ name: Markup.Name, _ text: String?, attributes: [Markup.Attribute] = []) {
      if let text { children.append(Markup.Element(name, attributes: attributes, text: text)) }
    }

    add("type", cache.isListed ? cacheType : nil)
    let label = cache.isListed ? "Cache Details" : "Waypoint Details"
    add("link", cache.link?.absoluteString, attributes: [Markup.Attribute("text", label)])
    add("difficulty", listing?.difficulty?.ratingText)
    add("terrain", listing?.terrain?.ratingText)
    add("container", number(of: listing?.container))
    return Markup.Element("waypoint", children: children.map(Markup.Node.element))
  }
}
