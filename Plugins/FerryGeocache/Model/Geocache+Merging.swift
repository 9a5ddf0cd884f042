import FerryGPX
import FerryKit

extension Geocache: MergeableRecord {
  /// What a cache is known by: its code, or all that it holds if it has none.
  public struct MergeKey: Hashable {
    fileprivate var code: String?
    fileprivate var cache: Geocache?
    /// A cache's equality leaves out what only its waypoint has.
    fileprivate var waypoint: GPX.Point?
  }

  /// The code. Waypoints without a listing are the same only if they are equal.
  public var mergeKeys: [MergeKey] {
    guard let code = listing?.code?.trimmed.nonBlank else { return [MergeKey(cache: self, waypoint: origin)] }
    return [MergeKey(code: code.asciiUppercased)]
  }

  /// The code, under which a table's rows may belong to it.
  public var kinship: Kinship? { listing?.code?.trimmed.nonBlank.map { .head($0.asciiUppercased) } }

  /// The newest listing, with the logs, children and personal notes of all.
  ///
  /// The newest has the latest log, and otherwise comes last. Each value of an older one that it replaces is reported.
  /// Excerpts that come after all whole listings are edits of that.
  public func merged(with later: [Geocache], _ context: HandlerContext) -> Geocache {
    let firstEdit = later.lastIndex { !$0.isExcerpt }.map { $0 + 1 } ?? 0
    var result = firstEdit == 0 ? self : newest(besides: Array(later[..<firstEdit]), context)
    for edit in later[firstEdit...] { result.apply(edit, context) }
    return result
  }

  private func newest(besides later: [Geocache], _ context: HandlerContext) -> Geocache {
    let byAge = ([self] + later).map { (cache: $0, latest: $0.latestLog) }.sorted { $0.latest < $1.latest }
    let newestFirst = byAge.reversed().map(\.cache)
    var result = newestFirst[0]
    guard result.listing != nil else { return self }
    let logs = newestFirst.flatMap { $0.listing?.logs ?? [] }.withoutRepeats
    if logs != result.listing?.logs {
      result.listing?.logs = logs.sorted { $0.date?.date ?? .distantPast > $1.date?.date ?? .distantPast }
    }
    let notes = newestFirst.compactMap(\.listing?.personalNote).withoutRepeats
    result.listing?.personalNote = notes.joined(separator: "\n").nonBlank
    result.children = Self.united(newestFirst.flatMap(\.children), context)
    for older in newestFirst.dropFirst() { result.fillGaps(from: older) }
    let kept = Set(result.fields)
    let united: Set<Facet> = [.geocacheLogs, .geocacheChildren, .geocachePersonalNote]
    for field in newestFirst.dropFirst().flatMap(\.fields) where !united.contains(field.facet) && !kept.contains(field)
    {
      let older = RecordField(field.name, field.facet, field.value, title: "older \(field.title)")
      context.report(.dropped, older, "the newer listing differs in its \(field.name)")
    }
    return result
  }

  private var latestLog: Date { listing?.logs.compactMap(\.date?.date).max() ?? .distantPast }

  /// Takes what a user has added to an older copy, and what a short listing leaves out.
  private mutating func fillGaps(from older: Geocache) {
    image = image ?? older.image
    link = link ?? older.link
    guard var own = listing, let other = older.listing else { return }
    if own.postedCoordinate == nil, other.postedCoordinate != nil {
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

  /// The first child of each code.
  private static func united(_ children: [Child], _ context: HandlerContext) -> [Child] {
    var codes: Set<String> = []
    return children.withoutRepeats.filter { child in
      guard let code = child.code, !codes.insert(code.asciiUppercased).inserted else { return true }
      context.report(.dropped, .geocacheChildren, "kept the newer of two different children \(code.excerpt)")
      return false
    }
  }
}
