import FerryBasics

/// All that is known of one kind of harm to one facet, from which a ``Loss`` gets its words.
struct LossSum: Sendable {
  /// How many titles a description gives before it only counts the others.
  private static let mostTitles: Int = 4
  private static let place: Noun = "place"

  private let kind: Loss.Kind
  private let facet: Facet
  private let exampleLimit: Int
  private var count: Int = 0
  private var examples: [Loss.Example] = []
  private var records: Census = Census()
  /// The latest file whose header was counted.
  private var latestFile: Location?
  /// The points, or whatever else the lost series are made of.
  private var amounts: Census = Census()
  private var fieldNames: Set<String> = []
  /// In the order in which they came. Those past `mostTitles` are only counted.
  private var titles: [String] = []
  private var knownTitles: Set<String> = []

  init(_ kind: Loss.Kind, _ facet: Facet, exampleLimit: Int) {
    self.kind = kind
    self.facet = facet
    self.exampleLimit = exampleLimit
  }

  var loss: Loss {
    Loss(kind: kind, facet: facet, count: count, examples: examples, fields: fieldNames.sorted(), description: phrase)
  }

  mutating func add(_ fields: [RecordField], from record: Noun?, headerOf file: Location?, example: () -> Loss.Example)
  {
    if file == nil || file != latestFile {
      count += 1
      if let record { records.add(record) }
    }
    latestFile = file ?? latestFile
    var longest: RecordField.Series?
    for field in fields {
      // A facet that goes whole is called by its own title, and not by those of its parts.
      if fieldNames.insert(field.name).inserted, field.facet == facet { note(title: field.title) }
      if case .series(let series) = field.value, series.count > longest?.count ?? 0 { longest = series }
    }
    if let longest { amounts.add(longest.unit, count: longest.count) }
    guard examples.count < exampleLimit else { return }
    let example = example()
    if example != examples.last, !example.description.isEmpty { examples.append(example) }
  }

  /// Adds the same harm as another transfer has counted it.
  mutating func add(_ other: LossSum) {
    count += other.count
    examples += other.examples.prefix(max(0, exampleLimit - examples.count))
    records.add(other.records)
    amounts.add(other.amounts)
    fieldNames.formUnion(other.fieldNames)
    for title in other.titles { note(title: title) }
    knownTitles.formUnion(other.knownTitles)
  }

  private mutating func note(title: String) {
    if knownTitles.insert(title).inserted, titles.count < Self.mostTitles { titles.append(title) }
  }

  private var phrase: String {
    switch kind {
    case .dropped where facet == .unknown:
      return "may have dropped details that Ferry cannot see"
    case .unavailable:
      return "did without \(count.counting("unavailable representation"))"
    case .skipped where facet == .record:
      var skipped = records
      skipped.add(.record, count: count - records.total)
      return "skipped \(skipped)"
    case .repaired:
      return "repaired \(subject) in \(Self.place.counting(count))"
    default:
      let amount = amounts.total > 0 ? " (\(amounts))" : ""
      return "\(kind) \(subject) \(scope)\(amount)"
    }
  }

  /// What was harmed, such as "birthdays and anniversaries".
  private var subject: String {
    guard !titles.isEmpty else { return facet.title }
    let unlisted = knownTitles.count - titles.count
    return (titles + (unlisted > 0 ? [unlisted.counting("other field")] : [])).listed
  }

  /// Where, such as "from 3 contacts".
  private var scope: String {
    guard records.total == count else { return "in \(Self.place.counting(count))" }
    switch kind {
    case .dropped: return "from \(records)"
    case .invented: return "for \(records)"
    default: return "in \(records)"
    }
  }
}
