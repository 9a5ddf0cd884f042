/// Collects the records of one side of a comparison, and brings them to one type.
///
/// A record that cannot become that type stays what it is, and what one loses on the way is still compared.
final class Gathering {
  private let graphs: GraphCache
  private let cancellation: Cancellation
  private(set) var records: [TrackedRecord] = []
  var keepsLeftovers: Bool = false
  /// What its readers have left out.
  var leftovers: [LossTally.Leftover] = []
  /// The other side, if its records are likely to come again in their order.
  private let model: Gathering?

  init(using graphs: GraphCache, until cancellation: Cancellation, following model: Gathering? = nil) {
    self.model = model
    self.graphs = graphs
    self.cancellation = cancellation
  }

  func add(_ record: TrackedRecord) {
    // After a rewrite, both sides then take the room of one.
    if let twin = model?.records.dropFirst(records.count).first, record.isSame(as: twin) {
      record.shareValue(of: twin)
    }
    records.append(record)
  }

  /// Reads bytes as what they are or, where that is in doubt, as `wanted`.
  func read(_ item: ItemProvider, preferring wanted: RecordType, options: TransferOptions) throws {
    let readings = graphs.readings(of: item)
    let reading = readings.first { $0.type == wanted } ?? readings.first(where: \.isCertain)
    try read(item, as: reading?.type ?? wanted, options: options)
  }

  /// Reads an item as records of one type, whatever else it may look like.
  func read(_ item: ItemProvider, as type: RecordType, options: TransferOptions) throws {
    let transfer = try TransferOrder([item], to: .records(type), using: graphs, options: options, until: cancellation)
      .trial()
    try transfer?.gather(into: self)
  }

  /// The records as `type`.
  ///
  /// - Parameters:
  ///   - type: The type that both sides are compared as.
  ///   - combines: Whether those that belong together are then put together, as caches take in their children.
  ///   - hasOwnFormat: Whether both sides are of one format.
  func records(as type: RecordType, combines: Bool, hasOwnFormat: Bool = false) throws -> [ComparedRecord] {
    let goal = Node.records(type)
    let graph = graphs.planner(for: [], to: goal).graph
    let fullest = combines ? graph.fullestForm(of: goal) : goal
    // A record that has its fullest form on the way is not taken apart, only to be put together again.
    var brought = try convert(records, in: graph, allowsFallbacks: true) { $0 == fullest ? fullest : goal }
    if fullest != goal {
      brought = try convert(brought, in: graph, allowsFallbacks: false) { $0 == goal ? fullest : $0 }
    }
    return brought.map { ComparedRecord($0, hasOwnFormat: hasOwnFormat) }
  }

  private func convert(
    _ records: [TrackedRecord], in graph: Graph, allowsFallbacks: Bool, to goal: @escaping (Node) -> Node
  ) throws
    -> [TrackedRecord]
  {
    let nodes = records.lazy.map { Node.records(RecordType(type(of: $0.value))) }
    guard nodes.contains(where: { goal($0) != $0 }) else { return records }
    let environment = HandlerEnvironment(types: graphs.catalog.tree, cancellation: cancellation)
    let run = TransferRun(
      environment: environment, account: TransferAccount(exampleLimit: 0),
      progress: ProgressMeter(calling: nil, until: cancellation), graphs: graphs, isTrial: true)
    var converted: [TrackedRecord] = []
    let router = RecordRouter(
      graph: graph, run: run,
      destination: .gathering(goal: goal, allowsFallbacks: allowsFallbacks) { converted.append($0) })
    defer { router.stop() }
    for (record, node) in zip(records, nodes) { try router.enter(record, at: node) }
    try router.finish()
    return converted
  }
}
