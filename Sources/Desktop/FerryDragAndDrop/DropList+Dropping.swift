import Ferry

/// What became of one dropped item.
public enum DropResult: Sendable {
  /// It became these rows. The report is `nil` for a row that was only reordered.
  case inserted([RowID], report: TransferReport?)
  /// Its placeholder is gone, and its source is as it was. A cancelled load gives `CancellationError`.
  case failed(any Error)
}

/// A drop whose items may still be loading.
public struct Drop: Sendable {
  fileprivate let loads: [Task<DropResult, Never>]

  /// A result for each item, in their order, once all have one.
  public var results: [DropResult] {
    get async {
      var results: [DropResult] = []
      for load in loads { results.append(await load.value) }
      return results
    }
  }

  /// Cancels the loads that have not finished.
  public func cancel() {
    for load in loads { load.cancel() }
  }
}

extension DropList {
  /// What dropping at a gap, or without a destination, would do. It only plans.
  public func proposal(for session: ItemDragSession, at gap: Int? = nil) -> ProposedDrop {
    let operation = policy.operation(for: session)
    guard operation == .copy || operation == .move else { return ProposedDrop(operation) }
    let arriving = session.items.filter { operation == .copy || $0.origin?.list !== self }
    let routes = arriving.map {
      resolver.route(from: source(of: $0, moving: operation == .move).provider, to: Value.self)
    }
    guard !routes.contains(nil) else { return ProposedDrop(.forbidden) }
    let mayLose = Set(routes.flatMap { $0?.mayLose ?? [] }).sorted()
    // What may only be approximated often is not, so the load decides that.
    let isRefused = operation == .move && !allowsLossyMoves && routes.contains { $0?.mayDrop.isEmpty == false }
    let intent: ProposedDrop.Intent = gap == nil ? .unspecified : .insertAt(clamped(gap))
    return ProposedDrop(isRefused ? .forbidden : operation, intent: intent, mayLose: mayLose)
  }

  /// Performs the drop that ``proposal(for:at:)`` describes and ends the session, or returns `nil` if that refuses it.
  ///
  /// Each item gets a placeholder at once, which its rows replace. A moved row leaves its list only after that.
  ///
  /// - Parameters:
  ///   - session: The drag.
  ///   - gap: A place among the ``entries`` as they are before anything moves, or `nil` to append.
  @discardableResult
  public func drop(_ session: ItemDragSession, at gap: Int? = nil) -> Drop? {
    let proposal = proposal(for: session, at: gap)
    guard proposal.isAccepted else { return nil }
    session.end()
    notePositions()
    var arrivals: [Entry] = []
    var tasks: [Task<DropResult, Never>] = []
    var moved: Set<RowID> = []
    for item in session.items {
      if proposal.operation == .move, let origin = item.origin, origin.list === self {
        let row = index(of: origin.row).flatMap { moved.insert(origin.row).inserted ? entries[$0] : nil }
        arrivals += [row].compactMap(\.self)
        tasks.append(Task { row.map { .inserted([$0.id], report: nil) } ?? .failed(Self.rowIsGone) })
      } else {
        let placeholder = Entry(loadingName: item.provider.suggestedName)
        let task = load(item, moving: proposal.operation == .move, into: placeholder.id)
        arrivals.append(placeholder)
        tasks.append(task)
        loads[placeholder.id] = task
      }
    }
    let place = clamped(gap)
    entries =
      entries[..<place].filter { !moved.contains($0.id) } + arrivals
      + entries[place...].filter { !moved.contains($0.id) }
    return Drop(loads: tasks)
  }

  private static var rowIsGone: TransferError {
    TransferError(.unavailable, "the row was removed while it was being moved")
  }

  /// What to load for an item now. Loss is measured from the offer that is loaded, so a move may not take a lesser one.
  private func source(of item: DragItem, moving: Bool) -> (provider: ItemProvider, revision: Int?) {
    let row = item.origin.flatMap { $0.list.current($0.row) }
    let provider = row?.provider ?? item.provider
    return (moving && !allowsLossyMoves ? provider.firstOffer : provider, row?.revision)
  }

  private func load(_ item: DragItem, moving: Bool, into placeholder: RowID) -> Task<DropResult, Never> {
    Task { [weak self, resolver, options] in
      defer { self?.loads[placeholder] = nil }
      do {
        while let before = self?.source(of: item, moving: moving) {
          let loaded = try await resolver.loadAll(Value.self, from: before.provider, options: options)
          try Task.checkCancellation()
          let origin = moving ? item.origin : nil
          if let origin {
            guard let now = origin.list.current(origin.row) else { throw Self.rowIsGone }
            // The row was edited meanwhile, and deleting it now would lose the edit.
            guard now.revision == before.revision else { continue }
          }
          if let self { return try commit(loaded, into: placeholder, moving: moving, from: origin) }
        }
        throw CancellationError()
      } catch {
        if let index = self?.index(of: placeholder) { self?.entries.remove(at: index) }
        return .failed(error)
      }
    }
  }

  private func commit(
    _ loaded: Loaded<[Value]>, into placeholder: RowID, moving: Bool, from source: (list: any RowSource, row: RowID)?
  ) throws -> DropResult {
    guard let index = index(of: placeholder) else { throw CancellationError() }
    guard !loaded.value.isEmpty else { throw TransferError(nothingIn: loaded.report, became: "dropped here") }
    if moving, !allowsLossyMoves, loaded.report.losses.contains(where: { $0.kind != .invented && $0.kind != .repaired })
    {
      throw TransferError(refusing: loaded.report)
    }
    let rows = loaded.value.map { Entry(value: $0) }
    // Observers hear of it only once the row is in one list, and no longer in both.
    isBatching = true
    entries.replaceSubrange(index...index, with: rows)
    isBatching = false
    if let source { source.list.remove(source.row) }
    onChange()
    return .inserted(rows.map(\.id), report: loaded.report)
  }
}
