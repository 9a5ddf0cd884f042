/// Where a record stands on its way, and where it can go from there.
///
/// Positions form a tree that grows as records are declined, so each question is put to the graph once.
final class RoutePosition {
  /// One way on from a position.
  struct Move {
    let number: Int
    let edge: Graph.Edge
    let destination: RoutePosition
  }

  let node: Node
  /// The numbers of the edges that led here.
  let taken: [Int]
  private let graph: Graph
  /// The rest of the best route from here.
  private let planned: ArraySlice<Int>
  private let search: Search
  /// The moves that are known so far, best first.
  private var moves: [Move] = []
  private var hasAllMoves: Bool = false
  /// The way by a special kind, if there is one, and the planned way. Any other is a fallback.
  private lazy var firstChoices: [ArraySlice<Int>] = {
    var search = search
    search.prefix = taken
    return [graph.wayBySpecialKind(from: node, besides: planned, search), planned].compactMap(\.self)
  }()

  /// The start of a plan, whose alternatives must end with one of `lastEdges` and then with `tail`.
  convenience init(startOf plan: Plan, lastEdges: [Int], tail: [Int], in graph: Graph) {
    var search = Search(from: plan.source, lastEdges: lastEdges, tail: tail, in: graph)
    search.excluded = plan.excluded
    search.needsRecords = plan.needsRecords
    self.init(node: plan.source, taken: [], planned: plan.path.edges[...], search: search, graph: graph)
  }

  /// The start of the best route from `source`, or `nil` if there is none that `isAcceptable`.
  convenience init?(
    from source: Node, lastEdges: [Int], tail: [Int], needsRecords: Bool = false, in graph: Graph,
    where isAcceptable: (Path) -> Bool = { _ in true }
  ) {
    var search = Search(from: source, lastEdges: lastEdges, tail: tail, in: graph)
    search.needsRecords = needsRecords
    guard let path = graph.paths(search).first, isAcceptable(path) else { return nil }
    self.init(node: source, taken: [], planned: path.edges[...], search: search, graph: graph)
  }

  private init(node: Node, taken: [Int], planned: ArraySlice<Int>, search: Search, graph: Graph) {
    self.node = node
    self.taken = taken
    self.planned = planned
    self.search = search
    self.graph = graph
  }

  /// The start of a route from other bytes to where this one ends.
  func restarted(from type: ContentType, needsRecords: Bool) -> RoutePosition? {
    RoutePosition(
      from: .bytes(type), lastEdges: search.lastEdges, tail: search.tail,
      needsRecords: needsRecords || search.needsRecords, in: graph)
  }

  /// The start of an archive's reading, if the type is one. Its files then find their routes to where this one ends.
  func restarted(atArchive type: ContentType) -> RoutePosition? {
    guard let reader = graph.edges(leaving: .bytes(type)).first(where: { graph.edges[$0].handler.readsArchive }) else {
      return nil
    }
    return RoutePosition(node: .bytes(type), taken: [], planned: [reader], search: search, graph: graph)
  }

  /// How good the best route through here is.
  var rank: Rank? { Path(in: graph).appending(taken + planned, in: graph)?.rank }

  /// The handlers that led here.
  var handlers: [Handler] { taken.map { graph.edges[$0].handler } }

  /// The first edge of the best route from here.
  var plannedEdge: Int? { planned.first }

  /// The handlers on the best route from here.
  var plannedHandlers: [Handler] { planned.map { graph.edges[$0].handler } }

  /// The best move from here, or the next best once `rank` better ones have declined.
  func move(_ rank: Int) -> Move? {
    while moves.count <= rank && !hasAllMoves { findNextMove() }
    return rank < moves.count ? moves[rank] : nil
  }

  /// The best move and, if they are allowed, the next best ones. Each is searched for only when it is asked for.
  func moves(allowingFallbacks: Bool) -> Moves { Moves(position: self, allowsFallbacks: allowingFallbacks) }

  struct Moves: Sequence, IteratorProtocol {
    fileprivate let position: RoutePosition
    fileprivate let allowsFallbacks: Bool
    fileprivate var rank: Int = 0

    mutating func next() -> (move: Move, isFallback: Bool)? {
      let isFallback = rank > 0 && rank >= position.firstChoices.count
      guard !isFallback || allowsFallbacks, let move = position.move(rank) else { return nil }
      rank += 1
      return (move, isFallback)
    }
  }

  private func findNextMove() {
    let route = moves.count < firstChoices.count ? firstChoices[moves.count] : bestUntriedRoute()
    guard let number = route.first else {
      hasAllMoves = true
      return
    }
    let edge = graph.edges[number]
    let destination = RoutePosition(
      node: edge.handler.output, taken: taken + [number], planned: route.dropFirst(), search: search, graph: graph)
    moves.append(Move(number: number, edge: edge, destination: destination))
  }

  private func bestUntriedRoute() -> ArraySlice<Int> {
    let tried = moves.map(\.number)
    let leaving = taken.last.map { graph.outgoing[graph.targets[$0]] } ?? search.firstEdges
    var search = search
    search.prefix = taken
    search.firstEdges = leaving.filter { !tried.contains($0) }
    return graph.paths(search).first?.edges.dropFirst(taken.count) ?? []
  }
}
