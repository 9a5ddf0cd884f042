import FerryBasics

/// Holds the records of `unique` until the last has come, and then sends on one for each thing.
struct Merger {
  /// A record with where it stands and goes on to.
  private struct Waiting {
    var record: TrackedRecord
    let node: Node
    let next: RecordRouter
    let isCompared: Bool
  }

  private let graph: Graph
  private let run: TransferRun
  private let context: HandlerContext
  private var waiting: [Waiting] = []

  init(graph: Graph, run: TransferRun, context: HandlerContext) {
    self.graph = graph
    self.run = run
    self.context = context
  }

  mutating func add(_ record: TrackedRecord, at node: Node, isCompared: Bool, then next: RecordRouter) {
    waiting.append(Waiting(record: record, node: node, next: next, isCompared: isCompared))
  }

  mutating func finish() throws {
    let all = try mergingAcrossTypes(in: unitingKin(in: waiting))
    waiting = []
    let twins = Twins(among: all.map { $0.isCompared ? $0.record.value as? any MergeableRecord : nil })
    let fileOrder = Dictionary(zip(run.account.files, 0...)) { first, _ in first }
    for (index, entry) in all.enumerated() where twins.isFirst(index) {
      // A step that has held records back has let those of later files pass them.
      let group = ([entry.record] + twins.later(than: index).map { all[$0].record }).sorted {
        fileOrder[$0.account.location.file] ?? 0 < fileOrder[$1.account.location.file] ?? 0
      }
      try entry.next.enter(group.count == 1 ? group[0] : merged(group[0], with: Array(group[1...])), at: entry.node)
    }
  }

  private func merged(_ first: TrackedRecord, with later: [TrackedRecord]) -> TrackedRecord {
    func merge<Record: MergeableRecord>(_ value: Record) -> Record {
      value.merged(with: later.compactMap { $0.value as? Record }, context)
    }

    guard let value = first.value as? any MergeableRecord else { return first }
    run.account.noteMerge(of: later, into: first)
    context.account.openRecord = first.account
    let result = TrackedRecord(merge(value), at: first.account.location)
    var account = context.account.openRecord.take() ?? first.account
    account.attribute { files(of: [first] + later, losing: $0.facet, in: result) }
    first.account = account
    return first.replaced(by: result.value)
  }

  /// The files of the records that have a value under `facet` which the merged one lacks, or else those of all.
  private func files(of records: [TrackedRecord], losing facet: Facet, in merged: TrackedRecord) -> [String?] {
    let kept = Set(merged.fields(under: [facet]))
    let losers = records.filter { record in
      record.fields(under: [facet]).contains { $0.facet.isWithin(facet) && !kept.contains($0) }
    }
    return (losers.isEmpty ? records : losers).map(\.account.location.file)
  }

  /// Brings the records of one ``Kinship`` to one type, as a table's rows become the cache that a GPX file has too.
  private func unitingKin(in all: [Waiting]) throws -> [Waiting] {
    var families: [String: [(index: Int, isHead: Bool)]] = [:]
    for (index, entry) in all.enumerated() where entry.isCompared {
      if let kinship = entry.record.faceted?.kinship {
        families[kinship.key, default: []].append((index, kinship.isHead))
      }
    }
    var replacements: [Int: [Waiting]] = [:]
    for family in families.values.sorted(by: { $0[0].index < $1[0].index }) {
      let nodes = family.filter(\.isHead).map { all[$0.index].node }.withoutRepeats
      for node in nodes {
        guard let fuller = nodes.first(where: { combines(node, into: $0) }) else { continue }
        let own = family.filter { all[$0.index].node == node }
        // A dependent must follow its head, which a sorted table need not have it do.
        let ordered = (own.filter(\.isHead) + own.filter { !$0.isHead }).map(\.index)
        for index in ordered { replacements[index] = [] }
        replacements[ordered[0]] = try converting(ordered.map { all[$0] }, to: fuller)
      }
    }
    guard !replacements.isEmpty else { return all }
    return all.indices.flatMap { replacements[$0] ?? [all[$0]] }
  }

  /// Merges records into those of a fuller type that have their key. Of several with one key, the first meets the first.
  private func mergingAcrossTypes(in all: [Waiting]) throws -> [Waiting] {
    let nodes = all.filter(\.isCompared).map(\.node).withoutRepeats
    guard nodes.count > 1 else { return all }
    var all: [Waiting?] = all
    func keys(at node: Node) -> [(key: String, index: Int)] {
      all.indices.compactMap { index in
        guard let entry = all[index], entry.isCompared, entry.node == node else { return nil }
        return (entry.record.value as? any MergeableRecord)?.keyAcrossTypes.map { ($0, index) }
      }
    }
    for node in nodes {
      guard let fuller = nodes.first(where: { combines(node, into: $0) }) else { continue }
      var homes = Dictionary(grouping: keys(at: fuller), by: \.key).mapValues { $0.map(\.index)[...] }
      for (key, index) in keys(at: node) {
        guard let home = homes[key]?.first, let entry = all[index], let whole = all[home] else { continue }
        let parts = try converting([entry], to: fuller, allowingFallbacks: true).filter { !$0.record.isHeader }
        guard parts.map(\.node) == [fuller] else { continue }
        if homes[key]?.count != 1 { homes[key]?.removeFirst() }
        all[home]?.record = merged(whole.record, with: parts.map(\.record))
        all[index] = nil
      }
    }
    return all.compactMap(\.self)
  }

  private func combines(_ node: Node, into other: Node) -> Bool {
    graph.edges(leaving: node).contains {
      graph.edges[$0].handler.combinesRecords && graph.edges[$0].handler.output == other
    }
  }

  private func converting(_ entries: [Waiting], to goal: Node, allowingFallbacks: Bool = false) throws -> [Waiting] {
    var results: [TrackedRecord] = []
    let router = RecordRouter(
      graph: graph, run: run,
      destination: .gathering(goal: { _ in goal }, allowsFallbacks: allowingFallbacks) { results.append($0) })
    defer { router.stop() }
    for entry in entries { try router.enter(entry.record, at: entry.node) }
    try router.finish()
    return results.map { record in
      Waiting(
        record: record, node: .records(RecordType(type(of: record.value))), next: entries[0].next, isCompared: true)
    }
  }
}
