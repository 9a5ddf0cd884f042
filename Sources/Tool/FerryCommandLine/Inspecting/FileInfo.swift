@_spi(Plugins) import FerryKit

/// What `info` says of one file, which is also its JSON.
struct FileInfo: Encodable, Sendable {
  struct Summary: Encodable, Sendable {
    var format: String?
    /// The records in words.
    var contents: String?
    var start: String?
    var end: String?
    /// In metres, like the climb.
    var distance: Double?
    var climb: Double?
    /// In seconds, without pauses.
    var duration: Double?
    var failedFixes: Int?
    var spikes: Int?
    /// The metres that those add to the distance.
    var detour: Double?
    var bounds: [String: Double]?
    var types: [String: Int]?
    var duplicates: Int?
    /// The names of records that are probably the same, and that `--unique` leaves apart.
    var alike: [[String]]?
    /// How many records have each field.
    var fields: [String: Int]?
  }

  private enum CodingKeys: CodingKey {
    case file, type, records, summary, losses, error
  }

  private static let mostTypes: Int = 12
  private static let mostFields: Int = 60

  let file: String
  private(set) var type: String = ContentType.data.identifier
  private(set) var records: [String: Int] = [:]
  private(set) var summary: Summary = Summary()
  private(set) var losses: [Loss] = []
  private(set) var error: String?
  private var totals: [(label: String, text: String?)] = []
  /// The name, the count and the title of each field that a test can name.
  private var fields: [(name: String, count: Int, title: String)] = []
  /// The fields that are named after the file's own paths, which say little to a person.
  private var rest: [Survey.Field] = []

  init(of path: String, type stated: ContentType?, _ session: Session, options: TransferOptions) async throws {
    file = path
    do {
      let item = try session.item(at: path, type: stated, options: options)
      let found = item.types.first ?? .data
      type = found.identifier
      summary.format = found.nameForPeople
      guard !session.resolver.readings(of: item).isEmpty else { throw session.cannotRead(item) }
      // Any picture can become a record, and so holds none.
      guard !found.conforms(to: .image) else {
        summary.contents = "none: it is a picture"
        return
      }
      take(try await session.resolver.survey([item], options: options))
    } catch let error as TransferError {
      self.error = error.namingFlags.description
    }
  }

  var text: String {
    let rows = facts.map { "  " + $0.label.padded(to: "duplicates  ".count) + $0.text }
    return (["\(file): \(summary.format ?? "")"] + rows + fieldTable).joined(separator: "\n")
  }

  private mutating func take(_ survey: Survey) {
    for entry in survey.kinds.entries + survey.contained.entries {
      records[entry.noun.singular, default: 0] += entry.count
    }
    losses = survey.losses
    totals = survey.facts
    let measured = Measures.names.compactMap { name in
      survey.measures[name].flatMap { $0.count > 0 ? (name, $0.count, Measures.titles[name] ?? name) : nil }
    }
    fields = survey.fields.filter { !$0.isOfRest }.map { ($0.name, $0.count, $0.title) } + measured
    rest = survey.fields.filter(\.isOfRest)
    summary.contents = survey.kinds.total > 0 ? survey.description : "none"
    summary.start = survey.times.map { Timestamp.text(of: $0.lowerBound) }
    summary.end = survey.times.map { Timestamp.text(of: $0.upperBound) }
    summary.distance = survey.total(of: "distance")
    summary.duration = survey.total(of: "duration")
    summary.climb = survey.total(of: "climb")
    summary.failedFixes = survey.failedFixCount > 0 ? survey.failedFixCount : nil
    if !survey.spikes.isEmpty {
      summary.spikes = survey.spikes.count
      summary.detour = survey.spikes.map(\.detour).reduce(0, +).rounded()
    }
    if let (latitudes, longitudes) = survey.bounds {
      summary.bounds = [
        "south": latitudes.lowerBound, "west": longitudes.lowerBound, "north": latitudes.upperBound,
        "east": longitudes.upperBound,
      ]
    }
    summary.types = survey.types.isEmpty ? nil : survey.types
    let duplicates = survey.duplicates
    summary.duplicates = duplicates.count
    summary.alike = duplicates.probable.isEmpty ? nil : duplicates.probable
    summary.fields = Dictionary(
      survey.fields.map { ($0.name, $0.count) } + measured.map { ($0.0, $0.1) }, uniquingKeysWith: +)
  }

  private var facts: [(label: String, text: String)] {
    let further: [(label: String, text: String?)] = [
      ("bounds", boundsText),
      ("besides", besidesText),
      ("note", summary.failedFixes.map { "passed over \(Noun("position").counting($0)) at 0, 0, which means no fix" }),
      ("flaw", spikesText),
      ("duplicates", summary.duplicates.flatMap { $0 > 0 ? "\($0.withDigitGroups), which --unique merges" : nil }),
      ("alike", alikeText),
    ]
    let problems = losses.map { loss in
      let line = loss.line
      if loss.facet == .damage { return ("damage", "\(line); convert it with --salvage") }
      return loss.kind == .repaired ? ("flaw", "\(line); convert does that by itself") : ("note", line)
    }
    let all = [("records", summary.contents)] + totals + further
    return all.compactMap { label, text in text.map { (label, $0) } } + problems
  }

  private var besidesText: String? {
    func titles(_ role: RecordField.Topic.Role) -> [String] {
      rest.filter { $0.role == role }.map(\.title).withoutRepeats
    }
    let details = titles(.fileDetail).isEmpty ? [] : ["the file's own details"]
    return (titles(.measurement) + titles(.content).prefix(Self.mostTypes) + details).listed.nonBlank
  }

  private var alikeText: String? {
    guard let groups = summary.alike else { return nil }
    let shown = groups.prefix(Self.mostTypes).map { $0.prefix(Self.mostTypes).map { "'\($0.excerpt)'" }.listed }
    let rest = groups.count > shown.count ? ["\(groups.count - shown.count) more, which --json lists"] : []
    return (shown + rest).joined(separator: "; ") + " (probably the same, but --unique does not merge them)"
  }

  private var spikesText: String? {
    guard let count = summary.spikes, let detour = summary.detour else { return nil }
    return
      "\(Noun("spike").counting(count)), a detour of \(detour.lengthText) that nobody made; --edit despike mends that"
  }

  private var boundsText: String? {
    guard let bounds = summary.bounds else { return nil }
    let corners = [["south", "west"], ["north", "east"]].map { edges in
      edges.compactMap { bounds[$0]?.text(places: 5) }.joined(separator: ", ")
    }
    return corners.withoutRepeats.joined(separator: " to ")
  }

  private var fieldTable: [String] {
    guard !fields.isEmpty else { return [] }
    let shown = fields.prefix(Self.mostFields)
    let rows = shown.map { ["  " + $0.name.excerpt, $0.count.withDigitGroups, $0.title] }
    let hasPositions = summary.bounds != nil
    let heading =
      "  fields for --where, besides kind\(hasPositions ? " and near" : ""), and how many records have each:"
    let rest = fields.count > shown.count ? ["    and \(fields.count - shown.count) more, which --json lists"] : []
    return [heading] + rows.alignedLines + rest
  }
}
