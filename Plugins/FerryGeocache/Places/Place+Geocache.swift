@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit
@_spi(Plugins) import FerryZipKit

extension Place {
  fileprivate init(_ cache: Geocache, _ context: HandlerContext) {
    var point = cache.waypoint
    guard var listing = cache.listing else {
      self.init(point, context)
      return
    }
    // The waypoint's own fields only say the listing again.
    point.name = cache.name
    point.description = cache.summary
    point.type = nil
    point.symbol = cache.origin?.symbol
    point.extensions = cache.extensions
    if point.links.count == 1 { point.links[0].text = nil }
    self.init(point, context)
    let others = properties
    properties = [Property(Self.cacheCodeProperty, listing.code ?? "")]
    let text = listing.isDescriptionHTML ? listing.description?.textOfHTML : listing.description
    if text != listing.description { context.report(.approximated, .geocacheDescription, "its HTML became plain text") }
    listing.description = text
    for field in ListingField.all { addProperty(field.name, field.text(listing), isNumber: field.isNumber) }
    properties += others
    // The listing's own members have all been taken, so it is its rest that has a topic.
    for field in cache.fields(under: [.geocacheDetails]) where field.facet == .geocacheDetails && field.topic != nil {
      context.report(.dropped, field, "")
    }
  }
}

extension Converter<Geocache, Place> {
  static var fromCache: Self {
    let fidelity = Fidelity(Place.waypointFacets + Place.listingFacets + [.geocacheChildren])
      .risking(.gpxLinkDetails, .gpxExtensions, .geocacheDescription, .geocacheChildren, .geocacheDetails)
      .requiring(.coordinate)
    return Converter(keeps: fidelity) { context, emit in
      RecordSink { cache in
        let place = Place(cache, context)
        if cache.listing == nil && !cache.children.isEmpty {
          context.report(.approximated, .geocacheChildren, "without a listing, they become places of their own")
        }
        let children = cache.children.map { child in
          var point = child.waypoint(parent: nil)
          point.coordinate = child.coordinate
          var part = Place(point, context)
          part.addProperty(Place.parentCodeProperty, cache.listing?.code)
          return part
        }
        for part in [place] + children { try emit(part) }
      }
    }
  }
}

extension Converter<Place, Geocache> {
  /// It takes only a cache or a child of one. A cache waits for the children that follow it.
  static var toCache: Self {
    let fidelity = Fidelity(Place.waypointFacets + Place.listingFacets)
      .approximating(.placeFolder, because: Place.reasonForFoldersInGPX).requiring(.geocacheCode)
    return Converter(keeps: fidelity) { context, emit in
      var latest: (cache: Geocache, location: Location)?
      func emitLatest() throws {
        guard let (cache, location) = latest.take() else { return }
        let current = context.location
        context.location = location
        try emit(cache)
        context.location = current
      }
      return RecordSink { place in
        var rest = place
        let parent = place.isCache ? nil : rest.takeProperty(Place.parentCodeProperty)
        if parent != nil, parent?.asciiUppercased == latest?.cache.listing?.code?.asciiUppercased {
          latest?.cache.children.append(Geocache.Child(rest.waypoint))
          return
        }
        try emitLatest()
        latest = (place.isCache ? Geocache(listedAs: place, context) : Geocache(place.waypoint), context.location)
      } finish: {
        try emitLatest()
      }
    }
    .combiningRecords
    .narrowing
    // A child, such as a puzzle's final stage, may have none.
    .declining("it has no position") {
      $0.coordinate == nil && ($0.isCache || $0[property: Place.parentCodeProperty] == nil)
    }
    .declining("it is no single point") { $0.shapes.count > 1 || $0.shapes.contains { !$0.runs.isEmpty } }
  }
}

extension Geocache {
  fileprivate init(listedAs place: Place, _ context: HandlerContext) {
    var rest = place
    var listing = Geocache.Listing(code: rest.takeProperty(Place.cacheCodeProperty)?.nonBlank)
    for field in ListingField.all {
      guard let text = rest[property: field.name] else { continue }
      if field.read(text, &listing) {
        rest[property: field.name] = nil
      } else {
        let detail = "the \(field.name) '\(text.excerpt)' is no \(field.expectation), and was kept as text"
        context.report(.approximated, RecordField(field.name, field.facet, .text(text)), detail)
      }
    }
    let point = rest.waypoint
    self.init(point)
    listing.hidden = point.time
    self.listing = listing
    isExcerpt = true
  }
}
