@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Geocache {
  /// GSAK's fields that the listing models, in the order of its schema.
  private static let gsakOrder: [String] = ["LatBeforeCorrect", "LonBeforeCorrect", "GcNote"]

  /// Makes a cache of a waypoint, with the listing that is among its extensions, if one is.
  init(_ point: GPX.Point) {
    let isOrphan = point.claimsToBeChild
    self.init(
      name: point.name ?? "", summary: point.description?.nonBlank,
      coordinate: isOrphan ? point.childCoordinate : point.coordinate,
      link: point.links.first?.address.trimmed.nonBlank.flatMap { URL(string: $0) })
    origin = point
    extensions = point.extensions
    guard point.hasListing else { return }
    var nodes = point.extensions.nodes
    guard let index = nodes.firstIndex(where: { $0.element?.name.isListing == true }),
      let cache = nodes.remove(at: index).element
    else { return }
    var listing = Listing(cache)
    name = cache.field("name") ?? point.links.first?.text?.nonBlank ?? name
    summary =
      cache.child("short_description").flatMap { $0.flag("html") == true ? $0.text.textOfHTML : $0.text.trimmed }?
      .nonBlank
    listing.code = point.name?.trimmed.nonBlank
    listing.hidden = point.time
    if let place = nodes.firstIndex(where: { $0.element?.name.isGSAK == true }), var gsak = nodes[place].element {
      let angles = Self.gsakOrder.prefix(2).map { gsak.field($0)?.mendedDecimal?.decimalValue ?? .nan }
      listing.postedCoordinate = Coordinate(latitude: angles[0], longitude: angles[1])
      listing.personalNote = gsak.field("GcNote") ?? listing.personalNote
      // Angles that make no position stay where they are.
      let taken = listing.postedCoordinate == nil ? Self.gsakOrder.dropFirst(angles.count) : Self.gsakOrder[...]
      gsak.children.removeAll { $0.element.map { taken.contains($0.name.local) } ?? false }
      nodes.replaceSubrange(place...place, with: gsak.children.isEmpty ? [] : [.element(gsak)])
    }
    self.listing = listing
    extensions = Markup(nodes)
  }

  /// The waypoint that the cache was read from, with whatever has changed since, or else a new one.
  var waypoint: GPX.Point {
    var point = origin ?? GPX.Point()
    let old = Geocache(point)
    if coordinate != old.coordinate { point.coordinate = coordinate }
    if link != old.link {
      let text = point.links.first?.text ?? (listing == nil ? nil : name)
      point.links.replaceSubrange(
        0..<min(1, point.links.count), with: link.map { [GPX.Link($0.absoluteString, text: text)] } ?? [])
    }
    guard let listing else {
      if name != old.name || old.listing != nil { point.name = name.isEmpty ? nil : name }
      if summary != old.summary || old.listing != nil { point.description = summary }
      point.extensions = extensions
      return point
    }
    guard name != old.name || summary != old.summary || listing != old.listing || extensions != old.extensions else {
      return point
    }
    let before = old.listing ?? Listing()
    var cache = point.extensions.elements.first(where: \.name.isListing) ?? .emptyListing
    cache.update("name", from: cache.field("name"), to: name, order: Listing.order)
    if summary != old.summary || old.listing == nil {
      cache.update("short_description", from: cache.child("short_description")?.text, to: summary, order: Listing.order)
      if summary != nil {
        cache.edit("short_description", order: Listing.order) { $0[attribute: "html"] = false.groundspeakText }
      }
    }
    listing.apply(to: &cache, changing: before)
    if listing.personalNote != before.personalNote { cache.update("personal_note", from: "", to: nil, order: []) }
    point.name = listing.code
    point.time = listing.hidden
    if name != old.name || old.listing == nil
      || (listing.placedBy, listing.kind, listing.difficulty, listing.terrain) != (
        before.placedBy, before.kind, before.difficulty, before.terrain
      )
    {
      restate(listing, in: &point)
    }
    point.extensions = Markup(
      [.element(cache)] + extensionsWithGSAK(listing, hasOwnNote: cache.field("personal_note") != nil))
    return point
  }

  /// Fills in the plain GPX fields, for devices that know no listings.
  private func restate(_ listing: Listing, in point: inout GPX.Point) {
    let ratings = listing.difficulty.flatMap { difficulty in
      listing.terrain.map { " (\(difficulty.ratingText)/\($0.ratingText))" }
    }
    point.description = [name, listing.placedBy.map { " by \($0)" }, listing.kind.map { ", \($0)" }, ratings]
      .compactMap(\.self).joined()
    point.symbol = point.symbol ?? "Geocache"
    point.type = "Geocache" + (listing.kind.map { "|\($0)" } ?? "")
    if !point.links.isEmpty { point.links[0].text = name }
  }

  private func extensionsWithGSAK(_ listing: Listing, hasOwnNote: Bool) -> [Markup.Node] {
    var nodes = extensions.nodes
    let place = nodes.firstIndex { $0.element?.name.isGSAK == true }
    var gsak = place.flatMap { nodes[$0].element } ?? .emptyGSAK
    let posted = listing.postedCoordinate
    for (name, value) in zip(
      Self.gsakOrder,
      [posted?.latitude.decimalText, posted?.longitude.decimalText, hasOwnNote ? nil : listing.personalNote])
    {
      gsak.update(name, from: nil, to: value, order: Self.gsakOrder)
    }
    if let place { nodes[place] = .element(gsak) } else if !gsak.children.isEmpty { nodes.append(.element(gsak)) }
    return nodes
  }
}

extension Geocache.Child {
  /// Makes a child of a waypoint, which `waypoint(parent:)` gives back whole.
  init(_ point: GPX.Point) {
    let kind =
      point.type.flatMap { $0.hasPrefix("Waypoint|") ? $0.trimmingPrefix("Waypoint|").nonBlank : nil }
      ?? point.symbol?.nonBlank
    self.init(
      code: point.name?.nonBlank, name: point.description?.nonBlank, kind: kind, coordinate: point.childCoordinate,
      note: point.comment?.nonBlank)
    origin = point
  }

  /// The child as a waypoint.
  ///
  /// - Parameter parent: The code of its cache, which is stated if the child's own code does not show it.
  func waypoint(parent: String?) -> GPX.Point {
    var point = origin ?? GPX.Point()
    let old = Self(point)
    if code != old.code { point.name = code }
    if name != old.name { point.description = name }
    if note != old.note { point.comment = note }
    if coordinate != old.coordinate { point.coordinate = coordinate }
    if kind != old.kind {
      point.symbol = kind
      point.type = kind.map { "Waypoint|\($0)" }
    }
    guard let parent else { return point }
    var links = ChildLinks()
    links.add(cache: parent, at: 0)
    guard links.parent(by: ChildLinks.clue(in: point)) == nil || point.statedParent.map({ $0 != parent }) == true
    else { return point }
    var gsak = point.extensions.elements.first(where: \.name.isGSAK) ?? .emptyGSAK
    gsak.update("Parent", from: nil, to: parent, order: [])
    point.extensions.nodes = [.element(gsak)] + point.extensions.nodes.filter { $0.element?.name.isGSAK != true }
    return point
  }
}
