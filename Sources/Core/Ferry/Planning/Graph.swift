import FerryBasics

/// A set of handlers, numbered for searching, with the searches that were made in it.
final class Graph: Sendable {
  final class Edge: Sendable {
    let handler: Handler
    let effect: FacetTable.Effect
    let readerOrder: Int
    let writerOrder: Int
    let makesProse: Bool

    init(_ handler: Handler, effect: FacetTable.Effect) {
      self.handler = handler
      self.effect = effect
      readerOrder = handler.isReader ? handler.order : 0
      writerOrder = handler.isWriter ? handler.order : 0
      makesProse = handler.makesProse
    }
  }

  let edges: [Edge]
  let facets: FacetTable
  let nodes: [Node]
  let numbers: [Node: Int]
  /// The edges that leave each node. Bytes also take those of their type's ancestors that no nearer reader shadows.
  let outgoing: [[Int]]
  let incoming: [[Int]]
  /// The nodes that each edge can be taken from.
  let sources: [[Int]]
  /// The node that each edge leads to.
  let targets: [Int]
  /// Those of the first 128 facets that each edge keeps intact.
  let keptFacets: [UInt128]
  /// Whether each node is text with a structure, after which no path may come to a reader of prose.
  let isStructuredText: [Bool]
  let hasFolds: Bool
  /// Whether anything can arrive other than intact.
  let approximates: Bool
  private let byInput: [Node: [Int]]
  private let searches: Locked<[Search: [Path]]> = Locked([:])

  init(_ handlers: [Handler]) {
    var ends: Set<Node> = Set(minimumCapacity: handlers.count)
    for index in handlers.indices {
      ends.insert(handlers[index].input)
      ends.insert(handlers[index].output)
    }
    let nodes = ends.map { ($0.sortKey, $0) }.sorted { $0.0 < $1.0 }.map(\.1)
    let numbers = Dictionary(uniqueKeysWithValues: zip(nodes, 0...))
    let facets = FacetTable(handlers.map { $0.fidelity })
    let sorted = handlers.indices.map { (numbers[handlers[$0].input] ?? 0, numbers[handlers[$0].output] ?? 0, $0) }
      .sorted(by: <)
    let edges = sorted.map { Edge(handlers[$2], effect: facets.effect(of: handlers[$2].fidelity)) }
    targets = sorted.map(\.1)
    keptFacets = edges.map { $0.effect.keeps.low }
    var byInput: [Node: [Int]] = Dictionary(minimumCapacity: nodes.count)
    for (number, edge) in sorted.enumerated() { byInput[nodes[edge.0], default: []].append(number) }
    let outgoing = nodes.map { Self.edges(leaving: $0, among: edges, byInput) }
    isStructuredText = zip(nodes, outgoing).map { node, numbers in
      Self.isStructuredText(node, leftBy: numbers.map { edges[$0] })
    }
    var incoming = [[Int]](repeating: [], count: nodes.count)
    var sources = [[Int]](repeating: [], count: edges.count)
    for (number, target) in targets.enumerated() { incoming[target].append(number) }
    for node in nodes.indices {
      for number in outgoing[node] { sources[number].append(node) }
    }
    self.nodes = nodes
    self.numbers = numbers
    self.facets = facets
    self.edges = edges
    self.byInput = byInput
    self.outgoing = outgoing
    self.incoming = incoming
    self.sources = sources
    hasFolds = edges.contains { !$0.effect.folds.isEmpty }
    approximates = hasFolds || edges.contains { $0.effect.keeps != $0.effect.passes }
  }

  func edges(leaving node: Node) -> [Int] { Self.edges(leaving: node, among: edges, byInput) }

  func isStructuredText(_ node: Node) -> Bool {
    Self.isStructuredText(node, leftBy: edges(leaving: node).map { edges[$0] })
  }

  func edges(entering node: Node) -> [Int] { numbers[node].map { incoming[$0] } ?? [] }

  /// The types that some handler writes.
  var writableTypes: [ContentType] {
    zip(nodes, incoming).compactMap { $1.isEmpty ? nil : $0.contentType }
  }

  func paths(_ search: Search) -> [Path] {
    if let known = searches.withLock({ $0[search] }) { return known }
    let found = pathsPastSpecialKinds(search) ?? search.run(in: self)
    searches.withLock { $0[search] = found }
    return found
  }

  private static func edges(leaving node: Node, among edges: [Edge], _ byInput: [Node: [Int]]) -> [Int] {
    guard let type = node.contentType else { return byInput[node] ?? [] }
    let all = type.lineage.flatMap { byInput[.bytes($0)] ?? [] }
    return all.filter { number in
      let edge = edges[number]
      guard edge.handler.isReader, let general = edge.handler.input.contentType, general != type else { return true }
      if edge.handler.readsOnlyInputOfItsType { return false }
      return !all.contains { other in
        edges[other].handler.output == edge.handler.output
          && edges[other].handler.input.contentType?.ancestors.contains(general) == true
      }
    }
  }

  /// Only text that can be had as it is, in a string or by a reader of prose, could be taken for notes.
  private static func isStructuredText(_ node: Node, leftBy edges: [Edge]) -> Bool {
    guard let type = node.contentType, edges.contains(where: { $0.handler.readsUnstructured }) else { return false }
    let encodings: [ContentType] = [.plainText, .utf8PlainText, .utf16PlainText]
    let hasOwnReader = edges.contains { edge in
      guard edge.handler.readsStructure, let own = edge.handler.input.contentType else { return false }
      return own.conforms(to: .plainText) && !encodings.contains(own)
    }
    return hasOwnReader || !type.isProse
  }
}
