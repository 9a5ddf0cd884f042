/// Which of a list of records are the same thing, directly or by way of others. It takes linear time.
struct Twins {
  /// How many records that are told apart are remembered under one key, so that no input makes the search slow.
  private static let mostHolders: Int = 8

  /// For each record, an earlier one that is the same thing, or itself.
  private var earlier: [Int]
  /// Those of each group that has any, under its first record.
  private var distinctions: [Int: [String: String]] = [:]
  private var groups: [Int: [Int]] = [:]

  init(among records: [(any MergeableRecord)?], keys: (any MergeableRecord) -> [RecordKey] = { $0.erasedMergeKeys }) {
    earlier = Array(records.indices)
    var firstHolders: [RecordKey: Int] = [:]
    var furtherHolders: [RecordKey: [Int]] = [:]
    for case (let index, let record?) in records.enumerated() {
      if case let own = record.distinctions, !own.isEmpty { distinctions[index] = own }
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
    for index in records.indices where !isFirst(index) { groups[first(of: index), default: []].append(index) }
  }

  func isFirst(_ index: Int) -> Bool { earlier[index] == index }

  func later(than first: Int) -> [Int] { groups[first] ?? [] }

  /// - Returns: `false` if something tells the two apart.
  private mutating func join(_ one: Int, _ other: Int) -> Bool {
    let firsts = (first(of: one), first(of: other))
    let (kept, joining) = (min(firsts.0, firsts.1), max(firsts.0, firsts.1))
    if kept != joining, let more = distinctions[joining] {
      let known = distinctions[kept] ?? [:]
      guard more.allSatisfy({ known[$0.key] ?? $0.value == $0.value }) else { return false }
      distinctions[kept] = known.merging(more) { own, _ in own }
    }
    earlier[joining] = kept
    return true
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
