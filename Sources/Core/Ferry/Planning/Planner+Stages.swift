/// How a transfer's inputs are read, and how its output is written.
struct TransferPlan: Sendable {
  /// A plan for each input. That of one with stages only says how its records are read.
  var plans: [Plan] = []
  /// The final writer, if there is one, and the transcoders after it.
  var tail: [Int] = []
  /// The stages that no input can reach but by a detour, which is then what the caller must have meant.
  var stagesByDetour: Set<Stage> = []
}

extension Planner {
  /// Plans each item to the first of its stages that it can reach, and the output from the last.
  func transferPlan(for items: [ItemProvider], sharingWriter: Bool) throws -> TransferPlan {
    var plan = TransferPlan()
    plan.stagesByDetour = try stagesByDetour(of: items)
    let journeys = items.map { journey(of: $0, stagesByDetour: plan.stagesByDetour) }
    (plan.plans, plan.tail) = try plans(for: journeys.map(\.outcome), sharingWriter: sharingWriter)
    for (index, journey) in journeys.enumerated() {
      guard var reading = journey.reading else { continue }
      // A record that a stage does not change goes on as it was read, whatever its copy has lost.
      let onward = items[index].stages.allSatisfy(\.isFilter) ? plan.plans[index].path.edges : []
      reading.onward = onward.map { graph.edges[$0].handler.fidelity }
      plan.plans[index] = reading
    }
    return plan
  }

  /// A stand-in for what comes out of an item's last stage. It offers nothing if a stage cannot be reached.
  func outcome(of item: ItemProvider) -> ItemProvider {
    (try? journey(of: item, stagesByDetour: stagesByDetour(of: [item])).outcome) ?? ItemProvider()
  }

  /// The plan to an item's first stage, and a stand-in for what comes out of its last.
  private func journey(of item: ItemProvider, stagesByDetour: Set<Stage>) -> (reading: Plan?, outcome: ItemProvider) {
    var reading: Plan?
    var outcome = item
    for stage in item.stages {
      guard let plan = plan(from: outcome, to: stage), let type = plan.stageType,
        stagesByDetour.contains(stage) || graph.isDirect(plan.path)
      else { continue }
      guard stage.changesInPlace else {
        reading = reading ?? plan
        if !stage.isFilter { outcome = item.standing(for: stage.output ?? type) }
        continue
      }
      if reading == nil, isOfOwnFormat(outcome, unlike: plan) { continue }
      reading = reading ?? plan
      // Each record goes on as what it was read as.
      outcome = item.standing(for: firstRecords(of: plan) ?? type)
    }
    return (reading, outcome)
  }

  /// Whether the destination's writer takes the item's records as they are, and would not if they were read for a stage.
  ///
  /// A table of people with their positions stays one of people on its way to vCard, also under an edit of places.
  private func isOfOwnFormat(_ item: ItemProvider, unlike staged: Plan) -> Bool {
    func isWrittenAsItIs(_ type: RecordType) -> Bool {
      guard let first = plans(for: item.standing(for: type)).first?.path.edges.first else { return false }
      return graph.edges[first].handler.isWriter
    }
    guard let stagedType = firstRecords(of: staged), !isWrittenAsItIs(stagedType),
      let ownType = plans(for: item.hidingValues).first.flatMap(firstRecords)
    else { return false }
    return ownType != RecordType(String.self) && isWrittenAsItIs(ownType)
  }

  private func firstRecords(of plan: Plan) -> RecordType? {
    let handlers = plan.path.edges.map { graph.edges[$0].handler }.filter { !$0.readsArchive }
    return plan.source.recordType ?? handlers.lazy.compactMap(\.output.recordType).first
  }

  private func stagesByDetour(of items: [ItemProvider]) throws -> Set<Stage> {
    var ways: [Stage: [Plan]] = [:]
    for item in items {
      var sources = [item]
      for stage in item.stages {
        guard let type = stage.input else { continue }
        ways[stage, default: []] += sources.compactMap { plan(from: $0, to: stage) }
        sources.append(item.standing(for: stage.output ?? type))
      }
    }
    for item in items {
      // A stage that nothing can reach would let everything by, as if all had passed its test.
      guard let type = item.stages.first(where: { ways[$0]?.isEmpty == true })?.input else { continue }
      throw aimed(at: type).noRoute(from: item)
    }
    return Set(ways.filter { !$0.value.contains { graph.isDirect($0.path) } }.keys)
  }

  /// The shortest of the best ways to the types that a stage takes.
  private func plan(from item: ItemProvider, to stage: Stage) -> Plan? {
    let plans = stage.forms.compactMap { type in
      var plan = aimed(at: type).plans(for: item.hidingValues).first
      plan?.stageType = type
      return plan
    }
    return plans.min { $0.path.edges.count < $1.path.edges.count }
  }

  private func aimed(at type: RecordType) -> Planner {
    Planner(graph: graph, tree: tree, target: .records(type), passesThrough: false)
  }
}

extension Graph {
  /// Whether a path costs a record at most one lossy step, so that it is still itself at the end.
  func isDirect(_ path: Path) -> Bool { Self.isDirect(path.edges.map { edges[$0].handler }) }

  static func isDirect(_ handlers: [Handler]) -> Bool {
    let steps = handlers.filter { $0.input.recordType != nil }
    return !steps.contains(where: \.isWriter) && steps.count { !$0.fidelity.keepsTheRest } <= 1
  }

  /// What records of a type come to when those that belong together are put together, as caches take in their children.
  func fullestForm(of node: Node) -> Node {
    let handlers = edges(leaving: node).map { edges[$0].handler }
    return handlers.first { $0.combinesRecords && $0.fidelity.keepsTheRest }?.output ?? node
  }
}

extension ItemProvider {
  /// An item that is only planned for, as if it held records of `type`.
  fileprivate func standing(for type: RecordType) -> ItemProvider {
    var copy = self
    copy.representations = [Representation(node: .records(type), content: .lazy { _ in .values([]) })]
    return copy
  }
}
