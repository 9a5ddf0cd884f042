@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryText
@_spi(Plugins) import FerryXMLKit

extension Converter<Gist, Geocache> {
  static var fromGist: Self {
    Converter(keeps: Fidelity(Gist.commonFacets)) { gist in
      Geocache(
        name: gist.name ?? "", summary: gist.summary, coordinate: gist.coordinate, image: gist.image, link: gist.link)
    }
  }
}

extension Converter<Geocache, Gist> {
  static var toGist: Self {
    let fidelity = Fidelity(Gist.commonFacets).risking(.time).folding(
      Geocache.shownFacets + [.geocacheOwner, .gpxComment], into: .summary)
    return Converter(keeps: fidelity) { cache, context in
      var gist = cache.gist(adding: [], context)
      gist.time = cache.gistTime(context)
      return gist
    }
  }
}

extension Converter<Geocache, String> {
  /// What a person wants in the field.
  static var textForm: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link] + Geocache.shownFacets)
      .approximating(.geocacheChildren, .geocacheOwner, because: "they became lines of the note").folding(
        [.gpxComment], into: .summary)
    return Converter(keeps: fidelity) { cache, context in
      let children = cache.children.map { child in
        let title = [child.name ?? child.kind, child.code].compactMap(\.self).withoutRepeats
        let parts = [
          title.first.map { $0 + (title.count > 1 ? " (\(title[1]))" : "") }, child.coordinate?.degreesAndMinutes,
          child.note?.textOfHTML,
        ]
        return "- " + parts.compactMap(\.self).joined(separator: ": ").lines.joined(separator: " ")
      }
      return cache.gist(adding: children, context).text(inMinutes: true, reportingTo: context)
    }
    .declining("it has no name, summary, position or link") {
      $0.listing == nil && $0.coordinate == nil
        && $0.facets.isDisjoint(with: [.name, .summary, .coordinate, .link, .gpxComment])
    }
  }
}

extension Geocache {
  /// What a note about a cache says of its listing in full.
  fileprivate static let shownFacets: [Facet] = [
    .geocacheCode, .geocacheKind, .geocacheContainer, .geocacheRatings, .geocacheHint, .geocachePersonalNote,
  ]

  /// The day of an event, whose hour stands only in its text, or the time of a plain waypoint.
  fileprivate func gistTime(_ context: HandlerContext) -> Gist.Time? {
    guard isListed else {
      guard let time = origin?.time else { return nil }
      if time.date == nil { context.report(.dropped, .time, "'\(time.description.excerpt)' is no time") }
      return time.date.map { .instant($0) }
    }
    let isEvent = listing?.kind?.rawValue.asciiLowercased.containsBytes(of: "event") == true
    guard isEvent, context.mayArrive(.time), let text = listing?.hidden?.description else { return nil }
    return CalendarDay(String(text.trimmed.prefix("2024-05-01".count))).map { .day($0) }
  }

  fileprivate func gist(adding lastLines: [String], _ context: HandlerContext) -> Gist {
    reportUnusableValues(context)
    var lines = context.trimming(summary, of: .summary).map { [$0] } ?? []
    if let origin, let comment = origin.comment?.trimmed.nonBlank {
      let repeatsName = comment == name.trimmed || comment == origin.name?.trimmed
      if !repeatsName, !lines.contains(comment) { lines.append(comment) }
    }
    if let listing {
      var status = listing.isAvailable ? nil : "disabled"
      if listing.isArchived { status = "archived" }
      let facts = [
        listing.code, listing.kind?.rawValue, listing.container?.rawValue,
        (listing.placedBy ?? listing.owner).map { "by \($0)" }, status,
      ]
      let ratings = [
        listing.difficulty.map { "Difficulty \($0.ratingText)" }, listing.terrain.map { "Terrain \($0.ratingText)" },
      ]
      lines.insert(
        contentsOf: [facts, ratings].compactMap { $0.compactMap(\.self).joined(separator: ", ").nonBlank }, at: 0)
      lines += [listing.hint.map { "Hint: \($0)" }, listing.personalNote.map { "Note: \($0)" }].compactMap(\.self)
    }
    return Gist(
      name: context.trimming(name, of: .name), summary: (lines + lastLines).joined(separator: "\n").nonBlank,
      coordinate: coordinate, link: link, image: image)
  }

  /// Reports a position or a link of the waypoint that only GPX could carry on.
  func reportUnusableValues(_ context: HandlerContext) {
    guard let origin else { return }
    if coordinate == nil { _ = context.coordinate(of: origin) }
    let address = origin.links.first?.address
    if link == address.flatMap({ URL(string: $0.trimmed) }) { _ = context.link(from: address) }
  }
}
