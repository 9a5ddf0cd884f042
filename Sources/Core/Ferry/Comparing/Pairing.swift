import FerryBasics

/// Finds which records of a result stand for which of the sources, in linear time.
///
/// It goes from the surest signs to the weakest, and each pass sees only the records that are still alone.
struct Pairing {
  /// Records that stand for one another, by their positions on either side.
  struct Group {
    var sources: [Int]
    var results: [Int]
    /// Whether the first of each are equal.
    var isEqual: Bool = false
    /// Whether its sources are the same thing, which the result has once.
    var isMerge: Bool = false
  }

  /// What two records may have in common. The shape is whether they are lines.
  private enum Clue {
    case name, position, time, shape
  }

  private static let passes: [[Clue]] = [
    [.name, .position, .time, .shape], [.name, .position, .shape], [.position, .time, .shape], [.name, .time, .shape],
    [.name, .shape], [.position, .shape], [.time, .shape], [.name, .position], [.name], [.position],
  ]

  private struct Sign: Hashable {
    var name: String?
    var cell: Landmarks.Cell?
    var second: Double?
    var isExtended: Bool?
  }

  /// Of the results that share a key with a source, so many are looked at to find the nearest.
  private static let mostCandidates: Int = 4

  private(set) var groups: [Group] = []
  private(set) var loneSources: [Int]
  private(set) var loneResults: [Int]
  private let sources: [ComparedRecord]
  private let results: [ComparedRecord]
  /// The group that each result is in.
  private var groupOfResult: [Int?]
  private var sourceMarks: [Int: Landmarks] = [:]
  private var resultMarks: [Int: Landmarks] = [:]

  /// - Parameters:
  ///   - sources: The records before.
  ///   - results: The records after.
  ///   - allowsMerges: Whether several sources may meet in one result.
  init(_ sources: [ComparedRecord], _ results: [ComparedRecord], allowsMerges: Bool) {
    self.sources = sources
    self.results = results
    loneSources = Array(sources.indices)
    loneResults = Array(results.indices)
    groupOfResult = Array(repeating: nil, count: results.count)

    pairEqualRecords()
    pair { [$0.contentKey] }
    pair { $0.mergeKeys }
    if allowsMerges { joinMerged() }
    pairByLandmarks()
    pairLinesByAnyStart()
    joinParts()
    pairByUniqueValues()
    // Two files of one record each are surely meant to be held against each other.
    if sources.count == 1 && results.count == 1 && allowsMerges { pairRestInOrder(sparing: 0) }
  }

  /// Pairs each source with the result at its position, unless their numbers or their names speak against that.
  init?(inOrder sources: [ComparedRecord], _ results: [ComparedRecord]) {
    // A lone record has only one counterpart, whatever has become of its name.
    let isAlone = sources.count == 1 && results.count == 1
    guard isAlone || sources.elementsEqual(results, by: { $0.name == $1.name }) else { return nil }
    self.sources = sources
    self.results = results
    loneSources = []
    loneResults = []
    groupOfResult = Array(results.indices)
    groups = sources.indices.map { Group(sources: [$0], results: [$0], isEqual: sources[$0].isEqual(to: results[$0])) }
  }

  /// Pairs what is left in its order, but for so many sources. That is right where nothing has been sorted.
  mutating func pairRestInOrder(sparing count: Int) {
    let pairs = zip(loneSources.dropLast(count), loneResults)
    for (source, result) in pairs { add(Group(sources: [source], results: [result])) }
    let pairCount = Array(pairs).count
    loneSources.removeFirst(pairCount)
    loneResults.removeFirst(pairCount)
  }

  private var isDone: Bool { loneSources.isEmpty || loneResults.isEmpty }

  private mutating func add(_ group: Group) {
    for result in group.results { groupOfResult[result] = groups.count }
    groups.append(group)
  }

  private mutating func pairEqualRecords() {
    // Most outputs have their input's order, which is seen without hashing.
    let count = zip(sources, results).prefix { $0.isEqual(to: $1) }.count
    for index in 0..<count { add(Group(sources: [index], results: [index], isEqual: true)) }
    loneSources.removeFirst(count)
    loneResults.removeFirst(count)
    let start = groups.count
    pair { record in record.wholeKey.map { [$0] } ?? [] }
    for index in start..<groups.count { groups[index].isEqual = true }
  }

  private mutating func pair<Key: Hashable>(by keys: (ComparedRecord) -> [Key]) {
    pair(sourceKeys: { [sources] in keys(sources[$0]) }, resultKeys: { [results] in keys(results[$0]) })
  }

  /// Gives each lone source a lone result that shares one of its keys.
  private mutating func pair<Key: Hashable>(sourceKeys: (Int) -> [Key], resultKeys: (Int) -> [Key]) {
    guard !isDone else { return }
    var queues: [Key: [Int]] = [:]
    for result in loneResults.reversed() {
      for key in resultKeys(result) { queues[key, default: []].append(result) }
    }
    guard !queues.isEmpty else { return }
    var unpaired: [Int] = []
    for source in loneSources {
      if let result = takeLoneResult(from: &queues, under: sourceKeys(source), for: source) {
        add(Group(sources: [source], results: [result]))
      } else {
        unpaired.append(source)
      }
    }
    loneSources = unpaired
    loneResults = loneResults.filter { groupOfResult[$0] == nil }
  }

  private func takeLoneResult<Key>(from queues: inout [Key: [Int]], under keys: [Key], for source: Int) -> Int? {
    for key in keys {
      guard let index = queues.index(forKey: key) else { continue }
      while let next = queues.values[index].last, groupOfResult[next] != nil { queues.values[index].removeLast() }
      let candidates = queues.values[index].suffix(Self.mostCandidates).reversed().filter { groupOfResult[$0] == nil }
      if let first = candidates.first {
        return candidates.count == 1 ? first : nearest(to: sources[source], among: candidates)
      }
    }
    return nil
  }

  /// The first of the results that differ least from a source.
  private func nearest(to source: ComparedRecord, among candidates: [Int]) -> Int {
    var best = (result: candidates[0], count: Int.max)
    for result in candidates where best.count > 0 {
      let isEqual = source.isEqual(to: results[result])
      let count = isEqual ? 0 : FieldComparison().differences(from: source.fields, to: results[result].fields).count
      if count < best.count { best = (result, count) }
    }
    return best.result
  }

  /// Lets a source join the group of another that is the same thing, or of a result that is.
  private mutating func joinMerged() {
    guard !loneSources.isEmpty else { return }
    func keys(of record: ComparedRecord) -> [RecordKey] { record.mergeKeys + [record.wholeKey ?? record.contentKey] }
    var owners: [RecordKey: Int] = [:]
    for (number, group) in groups.enumerated() {
      let members = group.results.map { results[$0] } + (group.isEqual ? [] : group.sources.map { sources[$0] })
      for key in members.flatMap(keys) { owners[key] = owners[key] ?? number }
    }
    loneSources = loneSources.filter { source in
      let own = keys(of: sources[source])
      guard let number = own.lazy.compactMap({ owners[$0] }).first else { return true }
      groups[number].sources.append(source)
      groups[number].isMerge = true
      for key in own { owners[key] = owners[key] ?? number }
      return false
    }
  }

  private mutating func pairByLandmarks() {
    guard !isDone else { return }
    for source in loneSources { sourceMarks[source] = Landmarks(of: sources[source]) }
    for result in loneResults { resultMarks[result] = Landmarks(of: results[result]) }
    for pass in Self.passes {
      func signs(of record: ComparedRecord, _ marks: Landmarks?, reaching: Bool) -> [Sign] {
        var sign = Sign()
        if pass.contains(.name) { sign.name = record.name?.words.joined().nonBlank }
        if pass.contains(.time) { sign.second = marks?.second }
        if pass.contains(.shape) { sign.isExtended = marks?.isExtended }
        guard pass.contains(.name) == (sign.name != nil), pass.contains(.time) == (sign.second != nil) else {
          return []
        }
        guard pass.contains(.position) else { return [sign] }
        guard let cell = marks?.cells.first else { return [] }
        return (reaching ? cell.neighbourhood : [cell]).map { cell in
          sign.cell = cell
          return sign
        }
      }
      pair(
        sourceKeys: { [sources, sourceMarks] in signs(of: sources[$0], sourceMarks[$0], reaching: true) },
        resultKeys: { [results, resultMarks] in signs(of: results[$0], resultMarks[$0], reaching: false) })
    }
  }

  /// A place of several shapes may have kept only its line, and so start elsewhere.
  private mutating func pairLinesByAnyStart() {
    func starts(_ marks: Landmarks?) -> [Landmarks.Cell] { marks?.isExtended == true ? marks?.cells ?? [] : [] }
    pair(
      sourceKeys: { [sourceMarks] in starts(sourceMarks[$0]).flatMap(\.neighbourhood) },
      resultKeys: { [resultMarks] in starts(resultMarks[$0]) })
  }

  /// Lets a record join one that has it as a part, as a course has its turns, or a place its several shapes.
  private mutating func joinParts() {
    guard !loneSources.isEmpty || !loneResults.isEmpty else { return }
    var inSources: [Landmarks.Cell: [Int]] = [:]
    var inResults: [Landmarks.Cell: [Int]] = [:]
    // A shape may start where another does, and is then known by the name too.
    var wholes: [Sign: Int] = [:]
    for (number, group) in groups.enumerated().reversed() where !group.isEqual && !group.isMerge {
      let own = Landmarks(of: sources[group.sources[0]]).cells
      let other = Landmarks(of: results[group.results[0]]).cells
      if case let source = sources[group.sources[0]], Landmarks(of: source).isExtended {
        for cell in own { wholes[Sign(name: source.name, cell: cell)] = number }
      }
      for cell in own.unmatched(by: other) { inSources[cell, default: []].append(number) }
      for cell in other.unmatched(by: own) { inResults[cell, default: []].append(number) }
    }
    func owner(of record: ComparedRecord, among open: inout [Landmarks.Cell: [Int]]) -> Int? {
      guard !open.isEmpty, let cell = Landmarks(of: record).cells.first else { return nil }
      for near in cell.neighbourhood {
        if let number = open[near]?.popLast() { return number }
      }
      return nil
    }
    loneSources = loneSources.filter { source in
      guard let number = owner(of: sources[source], among: &inResults) else { return true }
      groups[number].sources.append(source)
      return false
    }
    loneResults = loneResults.filter { result in
      var whole: Int? {
        guard !wholes.isEmpty, case let marks = Landmarks(of: results[result]) else { return nil }
        return wholes.removeValue(forKey: Sign(name: results[result].name, cell: marks.cells.first))
      }
      guard let number = owner(of: results[result], among: &inSources) ?? whole else { return true }
      groups[number].results.append(result)
      groupOfResult[result] = number
      return false
    }
  }

  /// A value that only one record on either side has, such as an e-mail address, tells them for the same.
  private mutating func pairByUniqueValues() {
    guard !isDone else { return }
    func counts(_ indices: [Int], _ records: [ComparedRecord]) -> [String: Int] {
      Dictionary(indices.flatMap { records[$0].tellingTexts }.map { ($0, 1) }, uniquingKeysWith: +)
    }
    // What a third record has too, such as a town, tells nothing.
    let before = counts(Array(sources.indices), sources)
    let after = counts(Array(results.indices), results)
    pair { $0.tellingTexts.filter { before[$0] == 1 && after[$0] == 1 } }
  }
}

extension [Landmarks.Cell] {
  /// The cells for which `others` has none nearby. Each of those serves once.
  fileprivate func unmatched(by others: [Landmarks.Cell]) -> [Landmarks.Cell] {
    guard count > 1 else { return [] }
    var supply = Dictionary(others.map { ($0, 1) }, uniquingKeysWith: +)
    return filter { cell in
      guard let near = cell.neighbourhood.first(where: { supply[$0] ?? 0 > 0 }) else { return true }
      supply[near]? -= 1
      return false
    }
  }
}
