extension Facet {
  /// A cache's code.
  public static let geocacheCode: Facet = Facet("geocache.code", title: "codes")
  /// Who hid it and who owns it.
  public static let geocacheOwner: Facet = Facet("geocache.owner", title: "owners")
  /// Its type.
  public static let geocacheKind: Facet = Facet("geocache.type", title: "cache types")
  /// The size of its container.
  public static let geocacheContainer: Facet = Facet("geocache.container", title: "container sizes")
  /// Its difficulty and terrain.
  public static let geocacheRatings: Facet = Facet("geocache.ratings", title: "ratings")
  /// Its long description.
  public static let geocacheDescription: Facet = Facet("geocache.description", title: "long descriptions")
  /// The clue that helps a finder locate it.
  public static let geocacheHint: Facet = Facet("geocache.hint", title: "hints")
  /// The user's own note.
  public static let geocachePersonalNote: Facet = Facet("geocache.personal-note", title: "personal notes")
  /// The posted position of a solved cache.
  public static let geocachePostedCoordinate: Facet = Facet("geocache.posted-coordinate", title: "posted positions")
  /// The rest of a listing: its status, region and date, the site's ids, and its formatting.
  public static let geocacheDetails: Facet = Facet("geocache.details", title: "listing details")
}

// A geocache is a point whose listing is among its properties. Its children follow it as places of their own.
extension Place {
  /// The property that makes a place a geocache.
  @_spi(Plugins) public static let cacheCodeProperty: String = "cache_code"

  /// The property that ties a child to the cache with that code.
  @_spi(Plugins) public static let parentCodeProperty: String = "parent_code"

  /// The property that has the position of a cache's listing, once its own is the solved one.
  @_spi(Plugins) public static let postedPositionProperty: String = "posted_position"

  /// The properties of a listing, each with its facet.
  @_spi(Plugins) public static let facetsOfListing: [String: Facet] = [
    cacheCodeProperty: .geocacheCode, "cache_type": .geocacheKind, "container": .geocacheContainer,
    "difficulty": .geocacheRatings, "terrain": .geocacheRatings, "owner": .geocacheOwner, "placed_by": .geocacheOwner,
    "hint": .geocacheHint, "personal_note": .geocachePersonalNote, postedPositionProperty: .geocachePostedCoordinate,
    "status": .geocacheDetails, "country": .geocacheDetails, "state": .geocacheDetails,
    "long_description": .geocacheDescription,
  ]

  /// The facets of those properties.
  @_spi(Plugins) public static let listingFacets: [Facet] = Set(facetsOfListing.values).sorted()

  /// Whether the place is a geocache, with its listing among its properties.
  @_spi(Plugins) public var isCache: Bool { index(ofProperty: Self.cacheCodeProperty) != nil }
}
