/// Sums losses by kind and facet, so that a million records make a few lines.
struct LossTally: Sendable {
  /// What a comparison needs to know of the losses beyond their sums.
  struct Evidence {
    /// The values and names that were dropped. A later step may know a value by another name than the input does, and
    /// have made a name of a key.
    var droppedTexts: Set<String> = []
    var skippedLocations: Set<Location> = []
    /// What was skipped, and what was dropped of no record in particular.
    var leftovers: [Leftover] = []
  }

  /// One thing that a reader has left out.
  struct Leftover {
    let kind: Loss.Kind
    let facet: Facet
    let fields: [RecordField]
    let example: Loss.Example
  }

  let exampleLimit: Int
  /// It is kept only if it is set.
  var evidence: Evidence?
  var keepsLeftovers: Bool = false
  /// The files of which something was dropped or skipped. `nil` stands for any of them.
  private(set) var shortenedFiles: Set<String?> = []
  private var latestShortened: [String?] = []
  /// There are few, and each record asks for several, so they are searched and not hashed.
  private var sums: [LossSum] = []

  init(exampleLimit: Int) { self.exampleLimit = exampleLimit }

  /// Adds one loss.
  ///
  /// - Parameters:
  ///   - kind: What happened.
  ///   - facet: What it happened to.
  ///   - sources: The files whose content it happened to, or `[nil]` if that is not known.
  ///   - fields: The fields that it happened to, as far as they are known.
  ///   - record: The kind of the record that held them, or `nil` for a loss at a place in the input.
  ///   - file: The file that the record is a header of. All the headers of one file count once.
  ///   - carrier: What they were put into, and the kind of the record that has arrived with that.
  ///   - example: Where it happened, which is asked only for the first few.
  mutating func add(
    _ kind: Loss.Kind, _ facet: Facet, in sources: [String?] = [nil], fields: [RecordField] = [],
    from record: Noun? = nil, headerOf file: Location? = nil, into carrier: (facet: Facet, record: Noun)? = nil,
    example: () -> Loss.Example
  ) {
    if kind == .dropped || kind == .skipped, sources != latestShortened {
      shortenedFiles.formUnion(sources)
      latestShortened = sources
    }
    sums[makeIndex(of: kind, facet)].add(fields, from: record, headerOf: file, into: carrier, example: example)
    guard evidence != nil else { return }
    if kind == .skipped && facet == .record { evidence?.skippedLocations.insert(example().location) }
    if keepsLeftovers, kind == .skipped || (kind == .dropped && record == nil) {
      evidence?.leftovers.append(Leftover(kind: kind, facet: facet, fields: fields, example: example()))
    }
    guard kind == .dropped else { return }
    evidence?.droppedTexts.formUnion(fields.flatMap { [$0.name, $0.value.spelling].compactMap(\.self) })
  }

  /// Whether adding such a loss would ask for its example.
  func wantsExample(of kind: Loss.Kind, _ facet: Facet, in fields: [RecordField]) -> Bool {
    let isEvidence = evidence != nil && (kind == .skipped || keepsLeftovers)
    guard !isEvidence, let index = index(of: kind, facet) else { return true }
    return sums[index].lacksExamples || fields.indices.contains { fields[$0].topic != nil }
  }

  /// Adds many at once, of which only the first few have an example.
  mutating func add(_ kind: Loss.Kind, _ facet: Facet, count: Int, examples: [Loss.Example]) {
    for index in 0..<count {
      let example = index < examples.count ? examples[index] : .none
      add(kind, facet, in: [example.location.file]) { example }
    }
  }

  /// Adds the losses of another transfer.
  mutating func add(_ other: LossTally) {
    for sum in other.sums { sums[makeIndex(of: sum.kind, sum.facet)].add(sum) }
  }

  var isEmpty: Bool { sums.isEmpty }

  /// Takes back all that was counted of one kind to one facet.
  mutating func remove(_ kind: Loss.Kind, _ facet: Facet) { sums.removeAll { $0.kind == kind && $0.facet == facet } }

  /// The sums, the gravest kinds first.
  var sorted: [LossSum] {
    Loss.Kind.bySeverity.flatMap { kind in sums.filter { $0.kind == kind }.sorted { $0.facet < $1.facet } }
  }

  var losses: [Loss] { sorted.map(\.loss) }

  private func index(of kind: Loss.Kind, _ facet: Facet) -> Int? {
    sums.indices.first { sums[$0].facet == facet && sums[$0].kind == kind }
  }

  private mutating func makeIndex(of kind: Loss.Kind, _ facet: Facet) -> Int {
    if let known = index(of: kind, facet) { return known }
    sums.append(LossSum(kind, facet, exampleLimit: exampleLimit))
    return sums.count - 1
  }
}

extension Loss.Example {
  /// What stands in the place of an example that nobody will see.
  static var none: Self { Self(location: Location(), detail: "") }
}
