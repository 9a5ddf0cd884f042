/// Which of a list of records are the same thing, directly or by way of others. It takes linear time.
struct Twins {
  /// For each record, an earlier one that is the same thing, or itself.
  private var earlier: [Int]
  private var groups: [Int: [Int]] = [:]

  init(among records: [(any MergeableRecord)?]) {
    earlier = Array(records.indices)
    var holders: [RecordKey: Int] = [:]
    for case (let index, let record?) in records.enumerated() {
      for key in record.erasedMergeKeys {
        if let holder = holders.updateValue(index, forKey: key) { join(holder, index) }
      }
    }
    for index in records.indices where !isFirst(index) { groups[first(of: index), default: []].append(index) }
  }

  func isFirst(_ index: Int) -> Bool { earlier[index] == index }

  func later(than first: Int) -> [Int] { groups[first] ?? [] }

  private mutating func join(_ one: Int, _ other: Int) {
    let firsts = (first(of: one), first(of: other))
    earlier[max(firsts.0, firsts.1)] = min(firsts.0, firsts.1)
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
