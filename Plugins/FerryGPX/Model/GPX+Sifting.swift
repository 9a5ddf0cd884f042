import FerryXMLKit

extension GPX.Record {
  /// The record with only the texts, links and extensions that pass a test.
  ///
  /// A header's bounds, XML comments, and whatever else has no member in the model go too.
  ///
  /// - Parameters:
  ///   - keepsText: Whether a name, a description, a link or the like stays.
  ///   - siftMarkup: Gives what stays of some extensions.
  @_spi(Plugins) public func keeping(
    texts keepsText: @escaping (String) -> Bool, extensions siftMarkup: @escaping (Markup) -> Markup
  )
    -> GPX.Record
  {
    let sieve = Sieve(keepsText: keepsText, siftMarkup: siftMarkup)
    switch self {
    case .header(let header): return .header(sieve.header(header))
    case .waypoint(let point): return .waypoint(sieve.point(point))
    case .route(let route):
      return .route(GPX.Route(content: sieve.content(route.content), parts: route.points.map(sieve.point)))
    case .track(let track):
      return .track(GPX.Track(content: sieve.content(track.content), parts: track.segments.map(sieve.segment)))
    }
  }
}

private struct Sieve {
  let keepsText: (String) -> Bool
  let siftMarkup: (Markup) -> Markup

  func header(_ header: GPX.Header) -> GPX.Header {
    let old = header.metadata
    var sifted = header
    sifted.creator = text(header.creator)
    sifted.schemaLocations = header.schemaLocations.filter { $0.allSatisfy(keepsText) }
    sifted.extras = Extras()
    sifted.extensions = markup(header.extensions)
    sifted.metadata = GPX.Metadata(name: text(old.name), description: text(old.description))
    if text(old.time?.description) != nil { sifted.metadata.time = old.time }
    sifted.metadata.author = old.author.map {
      GPX.Person(name: text($0.name), email: text($0.email), link: $0.link.flatMap(link))
    }
    sifted.metadata.copyright = old.copyright.flatMap { notice in
      text(notice.author).map { GPX.Copyright(author: $0, year: text(notice.year), license: text(notice.license)) }
    }
    sifted.metadata.links = old.links.compactMap(link)
    sifted.metadata.keywords = text(old.keywords)
    sifted.metadata.extensions = markup(old.extensions)
    return sifted
  }

  func segment(_ segment: GPX.Segment) -> GPX.Segment {
    var sifted = GPX.Segment(points: segment.points.map(point))
    sifted.content = content(segment.content)
    return sifted
  }

  func point(_ point: GPX.Point) -> GPX.Point {
    var sifted = point
    sifted.content = content(point.content)
    if !sifted.content.isOrdinary {
      if text(point.elevation?.description) == nil { sifted.elevation = nil }
      if text(point.time?.description) == nil { sifted.time = nil }
    }
    // Half a position, or an impossible one, may still tell where it was.
    if point.coordinate == nil,
      text([point.latitude, point.longitude].map { $0?.description ?? "" }.joined(separator: " ")) == nil
    {
      sifted.coordinate = nil
    }
    return sifted
  }

  func content(_ content: Content) -> Content {
    var sifted = Content()
    let oddValues = content.isOrdinary ? [] : content.extras.oddValues
    for entry in content.entries {
      // What GPX does not allow in the place of a number or a time may be any text.
      let isAnyText = entry.field.isFreeText || !oddValues.isEmpty
      sifted[entry.field] = isAnyText ? text(entry.value) : entry.value
    }
    sifted.extensions = markup(content.extensions)
    guard !content.isOrdinary else { return sifted }
    sifted.links = content.links.compactMap(link)
    sifted.extras.oddValues = oddValues
    return sifted
  }

  private func text(_ text: String?) -> String? { text.flatMap { keepsText($0) ? $0 : nil } }

  private func link(_ link: GPX.Link) -> GPX.Link? {
    text(link.address).map { GPX.Link($0, text: text(link.text), mimeType: text(link.mimeType)) }
  }

  private func markup(_ markup: Markup) -> Markup { markup.isEmpty ? markup : siftMarkup(markup) }
}
