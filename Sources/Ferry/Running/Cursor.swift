/// Where a record stands on its way, and where it can go from there. Cursors form a tree that grows as records
/// are declined, so each question is put to the graph once.
final class Cursor {
  /// The steps that led here.
  let prefix: [Int]
  /// The rest of the best route from here.
  private let planned: ArraySlice<Int>
  private let search: Search
  private var next: [Cursor] = []
  private var isExhausted: Bool = false

  init(prefix: [Int] = [], planned: ArraySlice<Int>, search: Search) {
    self.prefix = prefix
    self.planned = planned
    self.search = search
  }

  /// The place after the best step from here, or after the next best once `rank` better ones have declined.
  func step(_ rank: Int, in graph: Graph) -> (edge: Int, cursor: Cursor)? {
    while next.count <= rank && !isExhausted {
      let rest = next.isEmpty ? planned : alternative(in: graph)
      guard let edge = rest.first else {
        isExhausted = true
        break
      }
      next.append(Cursor(prefix: prefix + [edge], planned: rest.dropFirst(), search: search))
    }
    return rank < next.count ? next[rank].prefix.last.map { ($0, next[rank]) } : nil
  }

  private func alternative(in graph: Graph) -> ArraySlice<Int> {
    var search = search
    let tried = next.compactMap(\.prefix.last)
    search.prefix = prefix
    search.firstEdges = (prefix.last.map { graph.outgoing[graph.targets[$0]] } ?? search.firstEdges)
      .filter { !tried.contains($0) }
    return graph.paths(search).first?.edges.dropFirst(prefix.count) ?? []
  }
}
