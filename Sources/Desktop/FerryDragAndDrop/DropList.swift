import Ferry
@_spi(Plugins) import FerryBasics

/// What a row is known by, whatever its value and wherever it stands.
public struct RowID: Hashable, Sendable {
  private let value: UUID = UUID()
}

/// A list that a dragged row came from.
@MainActor
protocol RowSource: AnyObject, Sendable {
  /// The row as it is now, or `nil` if it is gone. The revision changes with each edit.
  func current(_ id: RowID) -> (provider: ItemProvider, revision: Int)?
  func remove(_ id: RowID)
}

/// The model behind a table or a grid that rows can be dragged out of, within and into.
///
/// Rows go by identity, so the list may change in any way during a drag or a load. Letting go of it cancels its loads.
@MainActor
public final class DropList<Value: Sendable>: RowSource {
  /// A row, or a placeholder for an item that is loading.
  public struct Entry: Identifiable, Sendable {
    /// Its identity.
    public let id: RowID = RowID()
    /// The row's value, or `nil` for a placeholder.
    public internal(set) var value: Value?
    /// The suggested name of the item that a placeholder stands for.
    public internal(set) var loadingName: String?
    var revision: Int = 0
  }

  /// What to show, in order.
  public internal(set) var entries: [Entry] { didSet { if !isBatching { onChange() } } }
  /// The rows' values, without the placeholders.
  public var values: [Value] { entries.compactMap(\.value) }

  /// Chooses between copying and moving.
  public var policy: DropPolicy = .standard
  /// Whether a row may be moved here although some of it would be lost. By default such a move is refused.
  public var allowsLossyMoves: Bool = false
  /// Makes the item for a row that is dragged. Its first offer stands for the whole row, and a move loads only that.
  public var makeItem: (Value) -> ItemProvider = { ItemProvider($0) }
  /// How dropped items are loaded.
  public var options: TransferOptions = TransferOptions()
  /// Called after each change of ``entries``.
  public var onChange: () -> Void = {}

  let resolver: Resolver
  var loads: [RowID: Task<DropResult, Never>] = [:]
  var isBatching: Bool = false
  /// Where the rows stood when a drag last began or ended, which saves a search for each of many.
  private var positions: [RowID: Int] = [:]

  /// Makes a list.
  public init(_ values: [Value] = [], resolver: Resolver) {
    entries = values.map { Entry(value: $0) }
    self.resolver = resolver
  }

  deinit {
    for load in loads.values { load.cancel() }
  }

  /// Adds a row at a gap, or at the end.
  @discardableResult
  public func insert(_ value: Value, at gap: Int? = nil) -> RowID {
    let entry = Entry(value: value)
    entries.insert(entry, at: clamped(gap))
    return entry.id
  }

  /// Changes a row's value. It does nothing if the row is gone.
  public func update(_ id: RowID, to value: Value) {
    guard let index = index(of: id), var entry = entries[index].value == nil ? nil : entries[index] else { return }
    entry.value = value
    entry.revision = entry.revision + 1
    entries[index] = entry
  }

  /// Removes a row, or a placeholder, whose load is then cancelled. It does nothing if that is gone.
  public func remove(_ id: RowID) {
    loads[id]?.cancel()
    if let index = index(of: id) { entries.remove(at: index) }
  }

  /// The item for dragging a row, or `nil` if that is gone or is a placeholder. Its local object is the ``RowID``.
  public func dragItem(for id: RowID) -> DragItem? {
    guard let (provider, _) = current(id) else { return nil }
    var item = DragItem(provider, localObject: id)
    item.origin = (self, id)
    return item
  }

  /// Starts dragging rows, or returns `nil` if none of them is there.
  public func beginDrag(_ ids: [RowID], allowsMove: Bool = true) -> ItemDragSession? {
    notePositions()
    let items = ids.withoutRepeats.compactMap(dragItem)
    return items.isEmpty ? nil : ItemDragSession(items: items, allowsMove: allowsMove)
  }

  func current(_ id: RowID) -> (provider: ItemProvider, revision: Int)? {
    index(of: id).flatMap { index in entries[index].value.map { (makeItem($0), entries[index].revision) } }
  }

  func notePositions() { positions = Dictionary(uniqueKeysWithValues: zip(entries.lazy.map(\.id), 0...)) }

  func index(of id: RowID) -> Int? {
    if let known = positions[id], known < entries.count, entries[known].id == id { return known }
    return entries.firstIndex { $0.id == id }
  }

  func clamped(_ gap: Int?) -> Int { min(max(gap ?? .max, 0), entries.count) }
}
