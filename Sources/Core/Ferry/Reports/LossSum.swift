@_spi(Plugins) import FerryBasics

/// All that is known of one kind of harm to one facet, from which a ``Loss`` and its lines get their words.
struct LossSum: Sendable {
  /// The harm to the fields that share a line.
  private struct Part {
    var share: LossShare = LossShare()
    var example: Loss.Example? { didSet { hasExample = example != nil } }
    /// This is asked for each loss of each record, and comparing the example with `nil` would copy it.
    private(set) var hasExample: Bool = false

    mutating func add(_ other: Part) {
      share.add(other.share)
      example = example ?? other.example
    }
  }

  /// How many titles of content a line gives before it only counts the others.
  private static let mostTitles: Int = 4

  let kind: Loss.Kind
  let facet: Facet
  private let exampleLimit: Int
  private var whole: LossShare = LossShare()
  private var examples: [Loss.Example] = []
  private(set) var fieldNames: Set<String> = []
  /// Whether it was ever reported without a field, and so may be about any of the facet's.
  private(set) var coversFacet: Bool = false
  /// Whether any of its fields is of a part of the facet, as when that goes whole.
  private(set) var isOfParts: Bool = false
  private var hasTopics: Bool = false
  private var titles: [RecordField.Topic.Role: [String]] = [:]
  private var knownTitles: Set<String> = []
  /// What the fields were put into, with the records that have arrived so.
  private var carrier: (facet: Facet, records: Census)?
  private var content: Part = Part()
  /// By their titles.
  private var measurements: [String: Part] = [:]

  init(_ kind: Loss.Kind, _ facet: Facet, exampleLimit: Int) {
    self.kind = kind
    self.facet = facet
    self.exampleLimit = exampleLimit
  }

  var count: Int { whole.count }
  var valueCount: Int { whole.valueCount }
  @inline(__always) var lacksExamples: Bool { examples.count < exampleLimit || !content.hasExample }

  var loss: Loss {
    let measured = titles[.measurement] ?? []
    let others = titles[.content, default: []] + fileDetails
    return Loss(
      kind: kind, facet: facet, count: count, examples: examples, fields: fieldNames.sorted(),
      description: phrase(of: whole, titles: measured + Self.abridged(others)),
      fullPhrase: Uncompared(phrase(of: whole, titles: measured + others)))
  }

  /// A line for each measurement, and one for the content. The file's own details have none.
  var lines: [ReportLine] {
    var lines = titles[.measurement, default: []].compactMap { title in
      measurements[title].map { line(of: $0, titles: [title], isMeasurement: true) }
    }
    if content.share.count > 0 {
      // A part is what a record has measured, as the heart rates are of a track, unless its topic says otherwise.
      var line = line(of: content, titles: titles[.content] ?? [], isMeasurement: facet.whole != nil && !hasTopics)
      line.whole = hasTopics ? facet.whole : nil
      if carrier?.records.total == count { line.carrier = carrier }
      lines.append(line)
    }
    return lines
  }

  /// The titles of what a file has said of itself.
  var fileDetails: [String] { titles[.fileDetail] ?? [] }

  mutating func add(
    _ fields: [RecordField], from record: Noun?, headerOf file: Location?, into carrier: (facet: Facet, record: Noun)?,
    example: () -> Loss.Example
  ) {
    if let carrier {
      if self.carrier == nil { self.carrier = (carrier.facet, Census()) }
      if self.carrier?.facet == carrier.facet { self.carrier?.records.add(carrier.record) }
    }
    whole.add(fields, from: record, headerOf: file)
    coversFacet = coversFacet || fields.isEmpty
    var isAllContent = true
    // This runs for each loss of each record, and an index copies no field.
    for index in fields.indices {
      if !fieldNames.contains(fields[index].name) { noteFirst(fields[index]) }
      if fields[index].topic != nil, role(of: fields[index]) != .content { isAllContent = false }
    }
    let contentFields = isAllContent ? fields : fields.filter { role(of: $0) == .content }
    if isAllContent || !contentFields.isEmpty {
      content.share.add(contentFields, from: record, headerOf: file)
      if !content.hasExample { content.example = example() }
    }
    if !isAllContent { addMeasurements(among: fields, from: record, headerOf: file, example: example) }
    guard examples.count < exampleLimit else { return }
    let example = example()
    if example != examples.last, !example.description.isEmpty { examples.append(example) }
  }

  /// Adds the same harm as another transfer has counted it.
  mutating func add(_ other: LossSum) {
    whole.add(other.whole)
    if carrier?.facet == other.carrier?.facet, let more = other.carrier?.records { carrier?.records.add(more) }
    carrier = carrier ?? other.carrier
    examples += other.examples.prefix(max(0, exampleLimit - examples.count))
    fieldNames.formUnion(other.fieldNames)
    coversFacet = coversFacet || other.coversFacet
    for (role, titles) in other.titles {
      for title in titles { note(title: title, as: role) }
    }
    content.add(other.content)
    for (title, part) in other.measurements { measurements[title, default: Part()].add(part) }
  }

  /// A facet that goes whole is called by its own title, and not by those of its parts.
  private func role(of field: RecordField) -> RecordField.Topic.Role {
    guard field.facet == facet else { return .content }
    return field.role == .fileDetail && kind != .dropped ? .content : field.role
  }

  private mutating func noteFirst(_ field: RecordField) {
    fieldNames.insert(field.name)
    if let topic = field.topic { fieldNames.insert(topic.name) }
    hasTopics = hasTopics || field.topic != nil
    if field.facet == facet { note(title: field.title, as: role(of: field)) } else { isOfParts = true }
  }

  private mutating func note(title: String, as role: RecordField.Topic.Role) {
    if knownTitles.insert(title).inserted { titles[role, default: []].append(title) }
  }

  private mutating func addMeasurements(
    among fields: [RecordField], from record: Noun?, headerOf file: Location?, example: () -> Loss.Example
  ) {
    for (title, fields) in Dictionary(grouping: fields.filter { role(of: $0) == .measurement }, by: \.title) {
      var part = measurements[title] ?? Part(example: example())
      part.share.add(fields, from: record, headerOf: file)
      measurements[title] = part
    }
  }

  private func line(of part: Part, titles: [String], isMeasurement: Bool) -> ReportLine {
    ReportLine(
      kind: kind, isMeasurement: isMeasurement, titles: titles.isEmpty ? [facet.title] : titles,
      text: phrase(of: part.share, titles: Self.abridged(titles)), share: part.share,
      example: part.example.flatMap { $0.description.isEmpty ? nil : $0 })
  }

  private func phrase(of share: LossShare, titles: [String]) -> String {
    switch kind {
    case .dropped where facet == .unknown:
      return "may have dropped details that Ferry cannot see"
    case .unavailable:
      return "did without \(share.count.counting("unavailable representation"))"
    case .skipped where facet == .record:
      var skipped = share.records
      skipped.add(.record, count: share.count - skipped.total)
      return "skipped \(skipped)"
    default:
      if let things = facet.countedThings { return "\(kind) \(things.counting(share.count))" }
      return share.phrase(kind, titles.isEmpty ? facet.title : titles.listed)
    }
  }

  static func abridged(_ titles: [String]) -> [String] {
    guard titles.count > mostTitles else { return titles }
    return titles.prefix(mostTitles) + ["\(titles.count - mostTitles) more"]
  }
}
