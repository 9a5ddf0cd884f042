@_exported import Ferry

/// One thing that is being dragged. Apple's counterpart is `UIDragItem`.
public struct DragItem: Sendable {
  /// Its representations.
  public var provider: ItemProvider
  /// Whatever its own app wants to know it by. No other process sees this.
  public var localObject: (any Sendable)?
  /// The row that it was dragged from.
  var origin: (list: any RowSource, row: RowID)?

  /// Makes an item that belongs to no list. If it is moved, the app lets go of it once its ``DropResult`` is in.
  public init(_ provider: ItemProvider, localObject: (any Sendable)? = nil) {
    self.provider = provider
    self.localObject = localObject
  }
}

/// A drag, from its start to its drop. Apple's counterparts are `UIDragSession` and `UIDropSession`.
@MainActor
public final class ItemDragSession {
  /// The items, in the order in which they were picked up.
  public private(set) var items: [DragItem]
  /// Whether the drag began in this app.
  public let isLocal: Bool
  /// Whatever this app wants to know of the drag. No other process sees this.
  public var localContext: (any Sendable)?
  /// Whether the source lets its items be moved. Between apps there is only copying.
  public let allowsMove: Bool
  /// Whether it was dropped or cancelled, after which no target takes it.
  public private(set) var hasEnded: Bool = false

  /// Starts a drag in this app.
  public init(items: [DragItem], allowsMove: Bool = true, localContext: (any Sendable)? = nil) {
    self.items = items
    isLocal = true
    self.allowsMove = allowsMove
    self.localContext = localContext
  }

  /// Stands for a drag, or a paste, from another app.
  public init(external providers: [ItemProvider]) {
    items = providers.map { DragItem($0.forOtherProcesses) }
    isLocal = false
    allowsMove = false
  }

  /// Adds an item, unless the drag has ended or already has that row.
  public func add(_ item: DragItem) {
    guard !hasEnded, item.origin == nil || !items.contains(where: { $0.origin?.row == item.origin?.row }) else {
      return
    }
    items.append(item)
  }

  /// Ends the drag.
  public func end() { hasEnded = true }

  /// Whether there are items, and each has a route to `type`. It loads nothing.
  public func canLoad(_ type: (some Sendable).Type, using resolver: Resolver) -> Bool {
    !items.isEmpty && items.allSatisfy { resolver.canLoad(type, from: $0.provider) }
  }

  /// The facets that loading the items as `type` may lose. It loads nothing, so it can run while hovering.
  public func mayLose(loading type: (some Sendable).Type, using resolver: Resolver) -> [Facet] {
    Set(items.flatMap { resolver.route(from: $0.provider, to: type)?.mayLose ?? [] }).sorted()
  }

  /// The values of all items, in their order.
  ///
  /// - Throws: `TransferError` if an item has no route, or is malformed.
  public func loadAll<Value: Sendable>(
    _ type: Value.Type, using resolver: Resolver, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<[Value]> {
    try await resolver.loadAll(type, from: items.map(\.provider), options: options)
  }
}
