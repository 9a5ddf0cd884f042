@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryZipKit

/// Records that wait for the end of the input, since a child may come in any file, before its cache or after it.
final class HeldWaypoints {
  let backlog: GPX.Backlog = GPX.Backlog()
  /// Whether one of them is a cache, or says that it belongs to one.
  private(set) var isOfCaches: Bool = false
  private var links: ChildLinks = ChildLinks()
  /// Each with the cache that it led to when it came. Where queries overlap, that is the copy from its own.
  private var clues: [(position: Int, clue: ChildLinks.Clue, parent: Int?)] = []

  func append(_ record: GPX.Record, from location: Location) throws {
    if let point = record.waypoint {
      if point.hasListing { links.add(cache: point.name, at: backlog.count) }
      if let clue = ChildLinks.clue(in: point) { clues.append((backlog.count, clue, links.parent(by: clue))) }
      isOfCaches = isOfCaches || point.hasListing || point.claimsToBeChild
    }
    try backlog.append(record, from: location)
  }

  /// For the position of each cache that has children, theirs.
  var children: [Int: [Int]] {
    var children: [Int: [Int]] = [:]
    for (position, clue, earlier) in clues {
      if let parent = earlier ?? links.parent(by: clue) { children[parent, default: []].append(position) }
    }
    return children
  }

  /// Emits each waypoint that is no child as a cache, with its children.
  func emitCaches(_ context: HandlerContext, to emit: (Geocache) throws -> Void) throws {
    let children = children
    let taken = Set(children.values.joined())
    let current = context.location
    defer { context.location = current }
    for position in 0..<backlog.count where !taken.contains(position) {
      let (record, location) = try backlog.record(at: position)
      guard var cache = record.waypoint.map(Geocache.init) else { continue }
      let points = try (children[position] ?? []).compactMap { try backlog.record(at: $0).record.waypoint }
      cache.children = points.map(Geocache.Child.init)
      context.location = location
      try emit(cache)
    }
  }
}
