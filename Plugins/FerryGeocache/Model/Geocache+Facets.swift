@_spi(Plugins) import FerryGPX
import FerryKit

extension Facet {
  /// Its attributes.
  public static let geocacheAttributes: Facet = Facet("geocache.attributes", title: "attributes")
  /// Its logs.
  public static let geocacheLogs: Facet = Facet("geocache.logs", title: "logs")
  /// Its trackables.
  public static let geocacheTrackables: Facet = Facet("geocache.trackables", title: "trackables")
  /// Its child waypoints.
  public static let geocacheChildren: Facet = Facet("geocache.children", title: "child waypoints")
  /// The index of a GGZ archive, in a report of caches that it cannot list.
  static let geocacheIndex: Facet = Facet("geocache.index", title: "the device's index")
}

@_spi(Plugins) extension Geocache: DetailedRecord {}

extension Geocache: FacetedRecord {
  /// The common facets, a waypoint's and a listing's.
  public static let possibleFacets: Set<Facet> = GPX.Record.possibleFacets.subtracting([
    .gpxPoints, .gpxNumber, .gpxMetadata,
  ]).union([
    .image, .geocacheCode, .geocacheOwner, .geocacheKind, .geocacheContainer, .geocacheRatings, .geocacheAttributes,
    .geocacheDescription, .geocacheHint, .geocacheLogs, .geocacheTrackables, .geocachePersonalNote,
    .geocachePostedCoordinate, .geocacheChildren, .geocacheDetails,
  ])

  /// The facets of the members that are set, and of what the cache remembers of its waypoint.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(minimumCapacity: Gist.commonFacets.count)
    if name.nonBlank != nil { facets.insert(.name) }
    if summary != nil { facets.insert(.summary) }
    if coordinate != nil { facets.insert(.coordinate) }
    if image != nil { facets.insert(.image) }
    if link != nil { facets.insert(.link) }
    if !children.isEmpty { facets.insert(.geocacheChildren) }
    if !extensions.isEmpty { facets.insert(.gpxExtensions) }
    if var rest = origin {
      rest.extensions = Markup()
      let restated = restatedFacets
      for facet in rest.facets where !restated.contains(facet) { facets.insert(facet) }
    }
    guard let listing else { return facets }
    let hasDetails =
      (hasOrigin && !isExcerpt) || listing.hidden != nil || listing.country != nil || listing.state != nil
      || listing.isArchived
      || !listing.isAvailable
    return facets.union(
      Set(holding: [
        .geocacheCode: listing.code != nil, .geocacheOwner: listing.owner != nil || listing.placedBy != nil,
        .geocacheKind: listing.kind != nil, .geocacheContainer: listing.container != nil,
        .geocacheRatings: listing.difficulty != nil || listing.terrain != nil,
        .geocacheAttributes: !listing.attributes.isEmpty,
        .geocacheDescription: listing.description != nil, .geocacheHint: listing.hint != nil,
        .geocacheLogs: !listing.logs.isEmpty,
        .geocacheTrackables: !listing.trackables.isEmpty, .geocachePersonalNote: listing.personalNote != nil,
        .geocachePostedCoordinate: listing.postedCoordinate != nil, .geocacheDetails: hasDetails,
      ]))
  }

  /// The name.
  public var recordName: String? { name.nonBlank }
}
