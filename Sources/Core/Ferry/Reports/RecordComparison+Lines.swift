import FerryBasics

// A comparison in words.
extension RecordComparison {
  /// What so many records or more have in common is said once.
  private static let fewestSharing: Int = 4

  /// A line for each entry, and under it one for each of its differences.
  public var description: String { isSame ? "nothing differs" : lines.joined(separator: "\n") }

  package var lines: [String] {
    missing.map(\.headlineOfMissing) + changed.flatMap(\.lines) + added.map { $0.headline("was added") }
  }

  /// The counts, such as "5 the same, 1 changed".
  public var overview: String {
    guard !isSame else { return "nothing differs in \(Noun.record.counting(sameCount))" }
    let unreadCount = missing.count { $0.obstacle != nil }
    let counts = [
      (sameCount, "the same"), (changed.count, "changed"), (missing.count - unreadCount, "missing"),
      (added.count, "added"), (unreadCount, "not compared"),
    ]
    return counts.filter { $0.0 > 0 }.map { "\($0.withDigitGroups) \($1)" }.joined(separator: ", ")
  }

  /// The lines of the description with the largest differences first, and one line for what many records share.
  public var briefLines: [String] {
    let unread = missing.filter { $0.obstacle != nil }
    return Self.lines(of: missing.filter { $0.obstacle == nil }, "is missing", "are missing")
      + Self.lines(ofUnread: unread) + briefLinesOfChanged + Self.lines(of: added, "was added", "were added")
  }

  private static func lines(of entries: [Entry], _ verb: String, _ pluralVerb: String) -> [String] {
    entries.map(\.kind).withoutRepeats.flatMap { kind -> [String] in
      let own = entries.filter { $0.kind == kind }
      guard own.count >= fewestSharing else { return own.map { $0.headline(verb) } }
      return ["\(kind.counting(own.count)) \(pluralVerb): \(own.map(\.description).abridged)"]
    }
  }

  private static func lines(ofUnread entries: [Entry]) -> [String] {
    let shown = entries.count > fewestSharing ? entries.prefix(fewestSharing - 1) : entries[...]
    let rest = entries.count - shown.count
    return shown.map(\.headlineOfMissing) + (rest > 0 ? ["\(rest.withDigitGroups) more parts were not compared"] : [])
  }

  private var briefLinesOfChanged: [String] {
    var sharers: [String: [(entry: Int, difference: FieldDifference)]] = [:]
    for (index, entry) in changed.enumerated() {
      for difference in entry.differences { sharers[difference.likeness, default: []].append((index, difference)) }
    }
    let shared = sharers.filter { Set($0.value.map(\.entry)).count >= Self.fewestSharing }
    var blocks = shared.sorted { $0.key < $1.key }.map { _, all in
      (size: all.map(\.difference).size, lines: [line(ofShared: all)])
    }
    for var entry in changed {
      entry.differences.removeAll { shared[$0.likeness] != nil }
      if !entry.differences.isEmpty { blocks.append((entry.differences.size, entry.lines)) }
    }
    return blocks.sorted { $0.size > $1.size }.flatMap(\.lines)
  }

  private func line(ofShared all: [(entry: Int, difference: FieldDifference)]) -> String {
    guard let (index, largest) = all.max(by: { $0.difference.gap?.amount ?? 0 < $1.difference.gap?.amount ?? 0 }) else {
      return ""
    }
    var kinds = Census()
    for entry in all.map(\.entry).withoutRepeats { kinds.add(changed[entry].kind) }
    guard let gap = largest.gap else {
      let example = largest.isOfWholeTopic ? "" : ": \(largest.detail)"
      return "\(largest.subject): \(largest.kind) in \(kinds), such as \(changed[index])\(example)"
    }
    let amount = gap.text(in: largest.field.facet.unit)
    let spot = gap.spot.map { ", at \($0)" } ?? ""
    return "\(largest.subject): up to \(amount) apart in \(kinds), the most in \(changed[index])\(spot)"
  }
}

extension RecordComparison.Entry: CustomStringConvertible {
  static let file: Noun = "file"

  /// The record's name and locations.
  public var description: String { headline(nil) }

  fileprivate var lines: [String] {
    let details = differences.filter { $0.field.role == .fileDetail }
    let others = differences.filter { $0.field.role != .fileDetail }
    var lines = others.sorted { [$0].size > [$1].size }.map(\.line).withoutRepeats
    if !details.isEmpty {
      lines.append("the file's own details: " + details.map(\.field.title).withoutRepeats.abridged)
    }
    return [headline("differs")] + lines.map { "  " + $0 }
  }

  fileprivate var headlineOfMissing: String {
    obstacle.map { (locations.first ?? Location()).prefixing("not compared, because \($0)") } ?? headline("is missing")
  }

  fileprivate func headline(_ verb: String?) -> String {
    let unnamed = kind == Self.file ? "the file itself" : kind.singular.withArticle
    let subject = name?.nonBlank.map { "'\($0.excerpt)'" } ?? unnamed
    let places = locations.map(\.description).filter { !$0.isEmpty }.joined(separator: "; ")
    return [subject, verb, places.nonBlank.map { "(\($0))" }].compactMap(\.self).joined(separator: " ")
  }
}

extension FieldDifference {
  /// Whether it is one of the many paths of a topic, of which nothing is on the other side.
  fileprivate var isOfWholeTopic: Bool { field.topic.map { $0.name != field.name } == true && isTotal }

  /// Such paths share a line.
  fileprivate var line: String {
    isOfWholeTopic ? "\(field.title): \(kind)" + (cause.map { ", and \($0)" } ?? "") : description
  }

  /// What it has in common with those of other records that are said together.
  fileprivate var likeness: String { "\(subject) \(kind)" }
}

extension [FieldDifference] {
  /// How much they come to: the widest gap in its unit, or else the number of values.
  fileprivate var size: Double {
    Swift.max(map { $0.gap?.amount ?? 0 }.max() ?? 0, Double(filter { $0.gap == nil }.map(\.count).reduce(0, +)))
  }
}
