/// A caller's stage at work.
final class RunningStage {
  /// What the caller's closure has said of a record.
  private enum Decision {
    case keep, leaveOut
    case keepEqual(EditSequence.Result)
    /// A map's value of another type.
    case convert(any Sendable)
    case change([EditSequence.Result])

    /// Whether both keep their records as they are, or both leave them out.
    func isLike(_ other: Decision) -> Bool {
      switch (self, other) {
      case (.convert, _), (_, .convert), (.change, _), (_, .change): false
      case (.leaveOut, .leaveOut): true
      case (.leaveOut, _), (_, .leaveOut): false
      default: true
      }
    }

    /// What goes on in the place of `value`.
    func results(for value: any Sendable) -> [any Sendable] {
      switch self {
      case .keep, .keepEqual: [value]
      case .leaveOut: []
      case .convert(let value): [value]
      case .change(let results): results.map(\.value)
      }
    }
  }

  /// Whether records are brought to it even through several steps that lose something.
  let allowsDetours: Bool
  private let stage: Stage
  private let graph: Graph
  private let run: TransferRun
  private let context: HandlerContext
  private let lastLeg: RecordRouter
  /// The lenses through which a map sees records that are written in their own format.
  private let lenses: [RecordLens]
  private let forms: [Node]
  private var fullestForms: [Node: [Node]] = [:]
  private var merger: Merger
  private var joiner: Joiner?
  /// What a filter has said of each head, which holds for its dependents too.
  private var verdicts: [String: Bool] = [:]
  private var unsentHeaders: [TrialCopies.Copy] = []
  /// Set for a map that may hide a place.
  private var unseen: UnseenRecords?

  init(_ stage: Stage, allowsDetours: Bool, before lastLeg: RecordRouter, in graph: Graph, _ run: TransferRun) {
    self.stage = stage
    self.allowsDetours = allowsDetours
    self.lastLeg = lastLeg
    self.graph = graph
    self.run = run
    context = run.makeContext()
    merger = Merger(graph: graph, run: run, context: context)
    if case .edit(let edits) = stage.work { joiner = Joiner(edits, context) }
    var lenses: [RecordLens] = []
    if case .transform = stage.work {
      let all = run.graphs.catalog.lenses
      if stage.changesInPlace {
        lenses = all.filter { $0.inner == stage.input && lastLeg.takesAsItIs(.records($0.outer)) }
      }
      if stage.input?.type is any HidesInMaps.Type { unseen = UnseenRecords(context, lenses: all) }
    }
    self.lenses = lenses
    forms = (stage.forms + lenses.map(\.outer)).map(Node.records)
  }

  /// The nodes at one of which a record that stands at `node` must be before the stage takes it.
  func goals(from node: Node) -> [Node] {
    guard forms.isEmpty else { return forms }
    if stage.changesInPlace, !stage.needsFullestForms { return [node] }
    if let known = fullestForms[node] { return known }
    let fullest = [graph.fullestForm(of: node)]
    fullestForms[node] = fullest
    return fullest
  }

  /// Sends a record on its way to the stage. Edits of every type see it first, as what it is.
  func admit(_ record: TrackedRecord, at node: Node, by route: (TrackedRecord, Node) throws -> Void) throws {
    guard case .edit(let edits) = stage.work, edits.hasEditOfEveryType, !goals(from: node).contains(node) else {
      return try route(record, node)
    }
    try send(record, at: node, by: decision(on: record, at: node), to: route)
  }

  func take(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    switch stage.work {
    case .unique:
      merger.add(record, at: node, isCompared: !record.isHeader, then: next)
    case .filter where record.isHeader, .transform where record.isHeader:
      try letBy(record, at: node, then: next)
    case .filter, .transform, .edit:
      if try joiner?.hold(record, at: node, then: next) == true { return }
      try send(record, at: node, by: decision(on: record, at: node), to: next.enter)
    }
  }

  /// Whether a record is brought to it as a copy, so that one which it does not change can go on as it was.
  var looksAtCopies: Bool { stage.looksAtCopies }

  /// Decides on the copies of a record.
  ///
  /// - Parameters:
  ///   - trial: What has come of the record.
  ///   - original: The record.
  ///   - node: Where that stands.
  ///   - next: The leg after the stage.
  ///   - undo: Takes out of the books what making the copies has cost, if they are not needed.
  func take(_ trial: TrialCopies, of original: TrackedRecord, at node: Node, then next: RecordRouter, undo: () -> Void)
    throws
  {
    // A converter makes its header only once, so that waits for the first copy which does go on.
    unsentHeaders += trial.copies.filter(\.record.isHeader)
    let copies = trial.copies.filter { !$0.record.isHeader }
    let ofOthers: Decision = stage.others == .keep ? .keep : .leaveOut
    let decisions = try copies.map { try $0.hasArrived ? decision(on: $0.record, at: $0.node) : ofOthers }
    if !trial.mayNotMatchRecord, let first = decisions.first {
      if decisions.allSatisfy(first.isLike) {
        undo()
        try releaseUnseen()
        if case .leaveOut = first { return run.account.noteFiltered(original) }
        return try letBy(original, at: node, then: next)
      }
      if let changes = changes(to: original, at: node, by: Array(zip(copies, decisions))) {
        undo()
        try releaseUnseen()
        return try letBy(putting(changes, into: original), at: node, then: next)
      }
    }
    for header in unsentHeaders { try letBy(header.record, at: header.node, then: next) }
    unsentHeaders = []
    for (copy, decision) in zip(copies, decisions) {
      guard copy.hasArrived || stage.others == .leaveOut else {
        try letBy(copy.record, at: copy.node, then: next)
        continue
      }
      try send(copy.record, at: copy.node, by: decision, to: next.enter)
    }
  }

  /// What the stage has changed in the copies of a record, unless it is better that the copies go on.
  ///
  /// They do only if the record is to become something else anyway, and has no room for a change that they would deliver.
  private func changes(to original: TrackedRecord, at node: Node, by decisions: [(TrialCopies.Copy, Decision)])
    -> CopyChanges?
  {
    guard stage.changesInPlace, let (first, decision) = decisions.first,
      decision.results(for: first.record.value).count == 1
    else { return nil }
    var changes = CopyChanges(to: original.value)
    for (index, (copy, decision)) in decisions.enumerated() {
      changes.add(from: copy.record.value, to: decision.results(for: copy.record.value), isOfWhole: index == 0)
    }
    if lastLeg.takesAsItIs(node) { return changes }
    let onward = lastLeg.plannedHandlers(from: first.node) ?? []
    let wouldArrive = changes.misfits.contains { field in
      onward.allSatisfy { $0.fidelity.fate(of: field.facet) != .dropped }
    }
    return wouldArrive || !changes.isChanged ? nil : changes
  }

  private func putting(_ changes: CopyChanges, into original: TrackedRecord) -> TrackedRecord {
    for field in changes.misfits {
      let detail = "the \(original.kind.singular) has no room for that change, and keeps what it had"
      original.account.note(.init(kind: .dropped, facet: field.facet, fields: [field], detail: detail))
    }
    guard changes.isChanged else { return original }
    noteChange(of: original)
    return original.edited(to: changes.value)
  }

  private func decision(on record: TrackedRecord, at node: Node) throws -> Decision {
    context.location = record.account.location
    return try context.locatingErrors {
      switch stage.work {
      case .filter(let isIncluded):
        return try verdict(on: record, by: isIncluded) ? .keep : .leaveOut
      case .transform(let transform) where stage.changesInPlace:
        return try decision(on: record) {
          try lenses.editing(record.value, at: node, context) { try map($0, by: transform).map { [$0] } ?? [] }
        }
      case .transform(let transform):
        return try map(record.value, by: transform).map(Decision.convert) ?? .leaveOut
      case .edit(let edits):
        run.account.hasEdits = true
        return try decision(on: record) {
          try edits.apply(to: record.value, at: node, isHeader: record.isHeader, context)
        }
      case .unique:
        return .keep
      }
    }
  }

  /// Runs a map's closure, and learns whether that hides a place.
  private func map(_ value: any Sendable, by transform: (any Sendable) throws -> (any Sendable)?) throws
    -> (any Sendable)?
  {
    guard let requests = unseen?.requests else { return try transform(value) }
    let result = try requests.listening { try transform(value) }
    try unseen?.noteRunOfClosure()
    return result
  }

  private func verdict(on record: TrackedRecord, by isIncluded: (any Sendable) throws -> Bool) rethrows -> Bool {
    let own = try isIncluded(record.value)
    // A filter of one type is about each record of it. Only one that takes each as what it is sees a whole.
    guard stage.input == nil, let kinship = record.faceted?.kinship else { return own }
    if kinship.isHead { verdicts[kinship.key] = own }
    return verdicts[kinship.key] ?? own
  }

  /// Runs a change, whose reports go onto the record.
  private func decision(on record: TrackedRecord, by change: () throws -> [EditSequence.Result]) rethrows -> Decision {
    let earlierSkips = context.account.reportedSkips
    context.account.openRecord = record.account
    let results = try change()
    record.account = context.account.openRecord.take() ?? record.account
    // A record that an edit has skipped is in the books already.
    if results.isEmpty, context.account.reportedSkips == earlierSkips, !record.isHeader { return .leaveOut }
    if results.count == 1, record.isEqual(to: results[0].value) { return .keepEqual(results[0]) }
    return .change(results)
  }

  private func send(
    _ record: TrackedRecord, at node: Node, by decision: Decision, to next: (TrackedRecord, Node) throws -> Void
  ) throws {
    try releaseUnseen()
    switch decision {
    case .leaveOut: run.account.noteFiltered(record)
    case .convert(let value):
      run.account.isAbridged = true
      try next(record.replaced(by: value), stage.output.map(Node.records) ?? node)
    case .change(let results):
      guard let first = results.first else {
        run.account.isAbridged = true
        run.account.lacksRecords = true
        if record.isHeader { run.account.settle(record.account) }
        return
      }
      noteChange(of: record)
      try next(record.edited(to: first.value), first.node)
      for part in results.dropFirst() { try next(TrackedRecord(part.value, at: record.account.location), part.node) }
    // Equality need not cover all of a value.
    case .keepEqual(let result) where result.node == node: try next(record.replaced(by: result.value), node)
    case .keep, .keepEqual: try next(record, node)
    }
  }

  private func noteChange(of record: TrackedRecord) {
    if case .edit = stage.work { run.account.noteEdited(record) } else { run.account.isAbridged = true }
  }

  /// Takes a record that could not become what the stage wants.
  func takeOther(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    if stage.input == nil { return try take(record, at: node, then: next) }
    if stage.others == .leaveOut && !record.isHeader { return run.account.noteFiltered(record) }
    try letBy(record, at: node, then: next)
  }

  /// Sends on what has waited, with one record for each thing.
  func finish() throws {
    try send(unseen: unseen?.release(isAtEnd: true) ?? [])
    try merger.finish()
    try joiner?.finish()
  }

  /// Sends on a record that the stage's own work has not seen as what it is.
  private func letBy(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    // It waits too, so that the order stays.
    if case .unique = stage.work { return merger.add(record, at: node, isCompared: false, then: next) }
    guard let ready = unseen?.add(UnseenRecords.Entry(record: record, node: node, next: next)) else {
      return try next.enter(record, at: node)
    }
    try send(unseen: ready)
  }

  private func releaseUnseen() throws { try send(unseen: unseen?.release() ?? []) }

  private func send(unseen entries: [UnseenRecords.Entry]) throws {
    guard !entries.isEmpty, let unseen else { return }
    for entry in entries {
      var decision = Decision.keep
      if !unseen.requests.actions.isEmpty {
        context.location = entry.record.account.location
        decision = try self.decision(on: entry.record) { try unseen.hiding(in: entry.record, at: entry.node) }
      }
      try send(entry.record, at: entry.node, by: decision, to: entry.next.enter)
    }
  }
}

extension RecordRouter {
  /// Whether records of a type come to the end of this leg without being converted.
  fileprivate func takesAsItIs(_ node: Node) -> Bool {
    guard let handlers = plannedHandlers(from: node) else { return false }
    return handlers.first?.isWriter ?? true
  }
}

extension TrackedRecord {
  func isEqual(to other: any Sendable) -> Bool { (value as? any Equatable)?.isEqual(to: other) == true }
}

extension Equatable {
  fileprivate func isEqual(to other: any Sendable) -> Bool { self == other as? Self }
}
