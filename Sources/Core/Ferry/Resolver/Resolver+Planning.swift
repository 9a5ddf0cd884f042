extension Resolver {
  private static let mostRoutes: Int = 16

  /// The route that loading `type` from the item would take, or `nil` if there is none. It loads nothing.
  public func route(from item: ItemProvider, to type: (some Sendable).Type) -> Route? {
    routes(from: item, to: .records(RecordType(type)), limit: 1).first
  }

  /// The route that getting the item as `type` would take, or `nil` if there is none. It loads nothing.
  public func route(from item: ItemProvider, to type: ContentType) -> Route? {
    routes(from: item, to: .bytes(type), limit: 1).first
  }

  /// The routes by which a file of one type is read and rewritten as another, best first.
  package func routes(from source: ContentType, to target: ContentType) -> [Route] {
    let item = ItemProvider(data: Data(), type: source)
    return routes(from: item, to: .bytes(target), limit: Self.mostRoutes, passesThrough: false)
  }

  /// Whether there is a route to values of `type`. Apple's counterpart is `canLoadObject`.
  public func canLoad(_ type: (some Sendable).Type, from item: ItemProvider) -> Bool {
    !graphs.planner(for: [item], to: .records(RecordType(type))).plans(for: afterStages(item)).isEmpty
  }

  /// Whether there is a route to bytes of `type`.
  public func canLoad(_ type: ContentType, from item: ItemProvider) -> Bool {
    !graphs.planner(for: [item], to: .bytes(type)).plans(for: afterStages(item)).isEmpty
  }

  /// What to plan for in the place of an item with stages: the records that come out of its last.
  func afterStages(_ item: ItemProvider) -> ItemProvider {
    item.stages.isEmpty ? item : graphs.planner(for: [item], to: .bytes(.data)).outcome(of: item)
  }

  package func noRoute(from item: ItemProvider, to type: ContentType) -> TransferError {
    graphs.planner(for: [item], to: .bytes(type)).noRoute(from: item)
  }

  private func routes(from item: ItemProvider, to target: Node, limit: Int, passesThrough: Bool = true) -> [Route] {
    let item = afterStages(item)
    let planner = graphs.planner(for: [item], to: target, passesThrough: passesThrough && item.stages.isEmpty)
    return planner.plans(for: item, limit: limit).map { planner.route($0, of: item) }
  }
}
