@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Geocache {
  private static let child: Noun = Noun("child", plural: "children")

  /// The fields of a cache and its listing.
  public static let fieldNames: Set<String> = [
    "name", "summary", "position", "link", "image", "children", "code", "owner", "placed-by", "type", "container",
    "difficulty", "terrain", "attribute", "description", "hint", "logs", "trackables", "personal-note",
    "posted-position", "hidden", "country", "state", "status",
  ]

  /// The members that are set, and what the cache remembers of its waypoint.
  public var fields: [RecordField] {
    var fields = Gist(name: name.nonBlank, summary: summary, coordinate: coordinate, link: link, image: image).fields
    fields += listing?.fields ?? []
    fields.add("children", .geocacheChildren, .series(of: children, unit: Self.child))
    fields += extensions.fields(under: .gpxExtensions)
    guard var rest = origin else { return fields }
    rest.extensions = Markup()
    let restated = restatedFacets
    return fields + GPX.Record.waypoint(rest).fields.filter { !restated.contains($0.facet) }
  }

  /// The listing's fields alone are enough for its own facets.
  @_spi(Plugins) public func fields(under facets: Set<Facet>) -> [RecordField] {
    facets == [.geocacheDetails] ? listing?.fields ?? [] : fields
  }

  /// "cache", or "waypoint" for one that came from GPX without a listing.
  public var recordKind: Noun? { !isListed && hasOrigin ? "waypoint" : "cache" }

  /// Its children.
  @_spi(Plugins) public var containedRecords: [Noun: Int] { children.isEmpty ? [:] : [Self.child: children.count] }

  /// The facets of its waypoint that the cache's own members say again.
  var restatedFacets: Set<Facet> {
    guard isListed else { return Gist.commonFacets }
    let hasFurtherLinks = origin?.links.count ?? 0 > 1
    // Any other symbol says more, as `Geocache Found` does.
    let hasOwnSymbol = origin?.symbol?.nonBlank.map { $0.trimmed != "Geocache" } ?? false
    return Gist.commonFacets.union([.gpxType, .gpxTime])
      .union(Set(holding: [.gpxSymbol: !hasOwnSymbol, .gpxLinkDetails: !hasFurtherLinks]))
  }
}

extension Geocache.Listing {
  fileprivate var fields: [RecordField] {
    var fields: [RecordField] = []
    fields.add("code", .geocacheCode, text: code)
    fields.add("owner", .geocacheOwner, text: owner)
    fields.add("placed-by", .geocacheOwner, text: placedBy)
    fields.add("type", .geocacheKind, text: kind?.rawValue)
    fields.add("container", .geocacheContainer, text: container?.rawValue)
    fields.add("difficulty", .geocacheRatings, number: difficulty)
    fields.add("terrain", .geocacheRatings, number: terrain)
    for attribute in attributes {
      fields.add("attribute", .geocacheAttributes, text: (attribute.applies ? "" : "no ") + attribute.label)
    }
    fields.add("description", .geocacheDescription, text: description)
    fields.add("hint", .geocacheHint, text: hint)
    fields.add("logs", .geocacheLogs, .series(of: logs, unit: "log"))
    fields.add("trackables", .geocacheTrackables, .series(of: trackables, unit: "trackable"))
    fields.add("personal-note", .geocachePersonalNote, text: personalNote)
    fields.add("posted-position", .geocachePostedCoordinate, postedCoordinate?.fieldValue)
    fields.add("hidden", .geocacheDetails, hidden?.fieldValue, title: "dates of hiding")
    fields.add("country", .geocacheDetails, text: country, title: "countries")
    fields.add("state", .geocacheDetails, text: state, title: "states")
    if isArchived { fields.add("status", .geocacheDetails, text: "archived", title: "statuses") }
    if !isAvailable { fields.add("status", .geocacheDetails, text: "disabled", title: "statuses") }
    return fields + (rest.value ?? [])
  }
}

extension RecordField.Value {
  fileprivate static func series(of values: [some Hashable & Sendable], unit: Noun) -> Self? {
    values.isEmpty ? nil : .series(RecordField.Series(count: values.count, of: unit) { values })
  }
}

@_spi(Plugins) extension Geocache: EditableRecord {
  /// Sets or removes `name`, `summary`, `position`, `link` or `image`.
  public mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    var gist = Gist(name: self.name, summary: summary, coordinate: coordinate, link: link, image: image)
    guard gist.setField(name, to: value) else { return false }
    self.name = gist.name ?? ""
    summary = gist.summary
    coordinate = gist.coordinate
    link = gist.link
    image = gist.image
    return true
  }
}
