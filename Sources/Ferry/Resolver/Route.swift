/// A way from one of an item's representations to what was asked for, with what it may lose.
///
/// A route predicts. The ``TransferReport`` of a run says what the records really lost.
public struct Route: Hashable, Sendable, CustomStringConvertible {
  /// One handler on a route.
  public struct Step: Hashable, Sendable, CustomStringConvertible {
    /// The identifier of the content type, or the name of the Swift type, that goes in.
    public let input: String
    /// The same for what comes out.
    public let output: String
    /// The name of the plugin that the handler belongs to.
    public let plugin: String

    /// Both ends, such as `public.vcard -> Contact`.
    public var description: String { "\(input) -> \(output)" }
  }

  /// The type of the representation that is used, or `nil` if that is a value.
  public let source: ContentType?
  /// The type of the bytes that arrive, which may be a subtype of the one asked for, or `nil` if values arrive.
  public let target: ContentType?
  /// The steps. There are none if a value or bytes are handed over as they are.
  public let steps: [Step]
  /// The facets that may not arrive. It holds ``Facet/unknown`` if there may be more than Ferry can name.
  public let mayDrop: [Facet]
  /// The facets that may arrive inexactly, or inside another.
  public let mayApproximate: [Facet]
  /// The facets that may be made up.
  public let mayInvent: [Facet]
  /// The types on the way, such as `public.vcard -> Contact -> String`.
  public let description: String

  /// The facets that may be dropped or approximated.
  public var mayLose: [Facet] { (mayDrop + mayApproximate).sorted() }
}

extension Route {
  /// - Parameter held: What the source's values hold, if they are at hand.
  init(_ path: Path, from source: Node, holding held: Set<Facet>?, in graph: Graph) {
    let handlers = path.edges.map { graph.edges[$0].handler }
    let nodes = [source] + handlers.map(\.output)
    var universe: Set<Facet> = []
    var absent: Set<Facet> = []
    var isOpen = handlers.contains { $0.fidelity.isUnverified }
    // Each record type adds what it can hold, as far as that can have come through: reading reveals facets.
    var sofar = Path(in: graph)
    for (index, node) in nodes.enumerated() {
      if index > 0 { sofar = sofar.appending(path.edges[index - 1], in: graph) ?? sofar }
      guard let type = node.recordType else { continue }
      let possible = type.possibleFacets
      if index == 0, let held { absent = (possible ?? []).subtracting(held) }
      let revealed = (index == 0 ? held : nil) ?? possible ?? []
      universe.formUnion(revealed.filter { sofar.arrival.present.contains(graph.facets.number(of: $0)) })
      if possible == nil, index < handlers.count, !handlers[index].needsNoAudit { isOpen = true }
    }
    let doubtful = universe.subtracting(absent).filter { !path.arrival.intact.contains(graph.facets.number(of: $0)) }
    let approximated = doubtful.filter { path.arrival.survives(graph.facets.number(of: $0)) }
    self.init(
      source: source.contentType, target: nodes.last?.contentType, steps: handlers.map(\.step),
      mayDrop: doubtful.subtracting(approximated).union(isOpen ? [.unknown] : []).sorted(),
      mayApproximate: approximated.sorted(), mayInvent: Set(handlers.flatMap(\.fidelity.invented)).sorted(),
      description: nodes.map(\.description).joined(separator: " -> "))
  }
}
