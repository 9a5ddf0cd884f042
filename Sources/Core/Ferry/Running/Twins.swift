/// Which of a list of records are the same thing, directly or by way of others. It takes linear time.
struct Twins {
  /// How many records that are told apart are remembered under one key, so that no input makes the search slow.
  private static let mostHolders: Int = 8

  private let records: [(any MergeableRecord)?]
  /// For each record, an earlier one that is the same thing, or itself.
  private var earlier: [Int]
  /// Those of each group, under its first record. They are worked out only once a group shares a key with another.
  private var knownDistinctions: [Int: [String: String]] = [:]
  private var groups: [Int: [Int]] = [:]

  init(among records: [(any MergeableRecord)?]) {
    self.records = records
    earlier = Array(records.indices)
    join { $0.erasedMergeKeys }
  }

  /// Joins the groups that share one of these keys, unless something tells them apart.
  mutating func join(by keys: (any MergeableRecord) -> [RecordKey]) {
    var firstHolders: [RecordKey: Int] = [:]
    var furtherHolders: [RecordKey: [Int]] = [:]
    for case (let index, let record?) in records.enumerated() {
      for key in keys(record) {
        guard let holder = firstHolders[key] else {
          firstHolders[key] = index
          continue
        }
        let further = furtherHolders[key] ?? []
        let hasJoined = join(holder, index) || further.contains { join($0, index) }
        if !hasJoined, further.count < Self.mostHolders { furtherHolders[key] = further + [index] }
      }
    }
    groups = [:]
    for index in records.indices where !isFirst(index) { groups[first(of: index), default: []].append(index) }
  }

  func isFirst(_ index: Int) -> Bool { earlier[index] == index }

  func later(than first: Int) -> [Int] { groups[first] ?? [] }

  /// - Returns: `false` if something tells the two apart.
  private mutating func join(_ one: Int, _ other: Int) -> Bool {
    let firsts = (first(of: one), first(of: other))
    let (kept, joining) = (min(firsts.0, firsts.1), max(firsts.0, firsts.1))
    guard kept != joining else { return true }
    let more = distinctions(ofGroup: joining)
    if !more.isEmpty {
      let known = distinctions(ofGroup: kept)
      guard more.allSatisfy({ known[$0.key] ?? $0.value == $0.value }) else { return false }
      knownDistinctions[kept] = known.merging(more) { own, _ in own }
    }
    earlier[joining] = kept
    return true
  }

  private mutating func distinctions(ofGroup first: Int) -> [String: String] {
    if let known = knownDistinctions[first] { return known }
    let own = records[first]?.distinctions ?? [:]
    knownDistinctions[first] = own
    return own
  }

  private mutating func first(of index: Int) -> Int {
    var index = index
    while earlier[index] != index {
      // Each search halves the chain for the next.
      earlier[index] = earlier[earlier[index]]
      index = earlier[index]
    }
    return index
  }
}
