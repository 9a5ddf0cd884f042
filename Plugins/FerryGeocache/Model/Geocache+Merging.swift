@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit

@_spi(Plugins) extension Geocache: MergeableRecord {
  /// What a cache is known by: its code, or all that it holds if it has none.
  private struct Key: Hashable {
    var code: String?
    var cache: Geocache?
    /// A cache's equality leaves out what only its waypoint has.
    var waypoint: GPX.Point?
  }

  /// The code. Waypoints without a listing are the same only if they are equal.
  public var mergeKeys: [some Hashable] {
    guard let code = listing?.code?.trimmed.nonBlank else { return [Key(cache: self, waypoint: origin)] }
    return [Key(code: code.asciiUppercased)]
  }

  /// The code, under which a table's rows may belong to it.
  public var kinship: Kinship? { listing?.code?.trimmed.nonBlank.map { .head($0.asciiUppercased) } }

  /// The name and the position of a waypoint that is no cache.
  public var keyAcrossTypes: String? { isListed ? nil : Gist(name: name, coordinate: coordinate).waypointKey }

  /// The newest listing, with the logs, children and personal notes of all.
  ///
  /// The newest has the latest log, and otherwise comes last. Each value of another that it replaces is reported. An
  /// excerpt is an edit of what comes before it.
  public func merged(with later: [Geocache], _ context: HandlerContext) -> Geocache {
    var result = self
    var rest = later[...]
    while let next = rest.first {
      if next.isExcerpt || !isListed {
        if next != result || next.origin != result.origin { result.apply(next, context) }
        rest.removeFirst()
      } else {
        let listings = rest.prefix { !$0.isExcerpt }
        result = result.newest(besides: Array(listings), context)
        rest.removeFirst(listings.count)
      }
    }
    return result
  }

  private func newest(besides later: [Geocache], _ context: HandlerContext) -> Geocache {
    let byAge = ([self] + later).map { (cache: $0, latest: $0.latestLog) }.sorted { $0.latest < $1.latest }
    let newestFirst = byAge.reversed().map(\.cache)
    var result = newestFirst[0]
    let logs = newestFirst.flatMap { $0.listing?.logs ?? [] }.withoutRepeats
    if logs != result.listing?.logs {
      result.listing?.logs = logs.sorted { $0.date?.date ?? .distantPast > $1.date?.date ?? .distantPast }
    }
    let notes = newestFirst.compactMap(\.listing?.personalNote).withoutRepeats
    result.listing?.personalNote = notes.joined(separator: "\n").nonBlank
    result.children = Self.united(newestFirst.flatMap(\.children), context)
    for older in newestFirst.dropFirst() { result.fillGaps(from: older) }
    let united: Set<Facet> = [.geocacheLogs, .geocacheChildren, .geocachePersonalNote]
    for (other, latest) in byAge.dropLast().reversed() {
      let fields = other.fields.filter { !united.contains($0.facet) && !result.keepsAsPosted($0) }
      // Only logs tell a listing's age.
      if latest != .distantPast, latest < byAge[byAge.count - 1].latest {
        context.reportReplaced(fields, in: result, as: "older", by: "the newer listing")
      } else {
        context.reportReplaced(fields, in: result, as: "conflicting", by: "the listing that was kept")
      }
    }
    return result
  }

  private var latestLog: Date { listing?.logs.compactMap(\.date?.date).max() ?? .distantPast }

  /// Takes what a user has added to an older copy, and what a short listing leaves out.
  private mutating func fillGaps(from older: Geocache) {
    image = image ?? older.image
    link = link ?? older.link
    guard var own = listing, let other = older.listing else { return }
    // A row does not say whether its position is solved. That of a traditional cache never is.
    let mayBeSolved = older.isExcerpt && own.kind != .traditional && older.coordinate != coordinate
    if own.postedCoordinate == nil, older.coordinate != nil, other.postedCoordinate != nil || mayBeSolved {
      own.postedCoordinate = coordinate
      coordinate = older.coordinate
    }
    if own.description == nil {
      own.description = other.description
      own.isDescriptionHTML = other.isDescriptionHTML
    }
    own.hint = own.hint ?? other.hint
    listing = own
  }

  /// The first child of each code. One that must be worked out keeps the position that a user has given another copy.
  private static func united(_ children: [Child], _ context: HandlerContext) -> [Child] {
    var united: [Child] = []
    var indices: [String: Int] = [:]
    for child in children.withoutRepeats {
      guard let code = child.code, let index = indices[code.asciiUppercased] else {
        if let code = child.code { indices[code.asciiUppercased] = united.count }
        united.append(child)
        continue
      }
      var other = child
      united[index].coordinate = united[index].coordinate ?? other.coordinate
      other.coordinate = other.coordinate ?? united[index].coordinate
      guard other != united[index] else { continue }
      context.report(.dropped, .geocacheChildren, "kept one of two different children \(code.excerpt)")
    }
    return united
  }
}
