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
  private static let metresPerKilometre: Double = 1000

  let file: String
  private(set) var type: String = ContentType.data.identifier
  private(set) var records: [String: Int] = [:]
  private(set) var summary: Summary = Summary()
  private(set) var losses: [Loss] = []
  private(set) var error: String?
  private var fields: [Survey.Field] = []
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
      take(try await Survey.best(of: item, in: session.resolver, options: options))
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
    fields = survey.fields.filter { !$0.isOfRest }
    rest = survey.fields.filter(\.isOfRest)
    var contents = survey.kinds.entries.map { $0.noun.counting($0.count) }
    if survey.contained.total > 0 { contents.append(survey.contained.description) }
    summary.contents = contents.listed.nonBlank ?? "none"
    summary.start = survey.times.map { Timestamp.text(of: $0.lowerBound) }
    summary.end = survey.times.map { Timestamp.text(of: $0.upperBound) }
    // Absurd values may add up to more than a number holds.
    let measures = survey.measures.filter(\.value.isFinite).mapValues { $0.rounded() }
    summary.distance = measures["distance"]
    summary.duration = measures["duration"]
    summary.climb = measures["climb"]
    summary.failedFixes = survey.failedFixCount > 0 ? survey.failedFixCount : nil
    if !survey.spikes.isEmpty {
      summary.spikes = survey.spikes.count
      summary.detour = survey.spikes.map(\.detour).reduce(0, +).rounded()
    }
    if let latitudes = survey.latitudes, let longitudes = survey.longitudes {
      summary.bounds = [
        "south": latitudes.lowerBound, "west": longitudes.lowerBound, "north": latitudes.upperBound,
        "east": longitudes.upperBound,
      ]
    }
    summary.types = survey.types.isEmpty ? nil : survey.types
    let duplicates = survey.duplicates
    summary.duplicates = duplicates.count
    summary.alike = duplicates.probable.isEmpty ? nil : duplicates.probable
    summary.fields = Dictionary(uniqueKeysWithValues: survey.fields.map { ($0.name, $0.count) })
  }

  private var facts: [(label: String, text: String)] {
    let all: [(String, String?)] = [
      ("records", summary.contents), ("types", typesText), ("dates", datesText),
      ("distance", summary.distance.map(Self.text(ofMetres:))),
      ("duration", durationText),
      ("climb", summary.climb.map { "\($0.shortDecimalText) m" }), ("bounds", boundsText),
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

  private var typesText: String? {
    guard let types = summary.types?.sorted(by: { ($1.value, $0.key) < ($0.value, $1.key) }) else { return nil }
    let shown = types.prefix(Self.mostTypes).map { "\($0.value.withDigitGroups) \($0.key.excerpt)" }
    return (shown + (types.count > shown.count ? ["others"] : [])).listed
  }

  private var datesText: String? {
    guard let start = summary.start, let end = summary.end else { return nil }
    let days = [start, end].map { String($0.prefix { $0 != "T" }) }
    guard days[0] == days[1] else { return days.joined(separator: " to ") }
    let clocks = [start, end].map { String($0.dropFirst(days[0].count + 1).prefix("14:30".count)) }
    return "\(days[0]), \(clocks.withoutRepeats.joined(separator: " to ")) UTC"
  }

  private static func text(ofMetres metres: Double) -> String {
    metres < metresPerKilometre ? "\(metres.shortDecimalText) m" : "\((metres / metresPerKilometre).text(places: 2)) km"
  }

  private var spikesText: String? {
    guard let count = summary.spikes, let detour = summary.detour else { return nil }
    return
      "\(Noun("spike").counting(count)), a detour of \(Self.text(ofMetres: detour)) that nobody made; --edit despike mends that"
  }

  private var durationText: String? {
    guard let seconds = summary.duration.flatMap({ Int(exactly: $0) }), seconds >= 0 else { return nil }
    let (hours, rest) = seconds.quotientAndRemainder(dividingBy: 3600)
    return "\(hours):\((rest / 60).zeroPadded(to: 2)):\((rest % 60).zeroPadded(to: 2))"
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

extension Double {
  fileprivate func text(places: Int) -> String {
    let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
    return ((self * scale).rounded() / scale).shortDecimalText
  }
}
