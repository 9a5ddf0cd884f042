import FerryStandard
import Foundation

/// What the page says of the server before there is any file.
struct About: Encodable {
  let fileMegabytes: Int
  let idleMinutes: Int
  /// What each option is for, by its name.
  let options: [String: String]

  init(_ settings: Settings, _ resolver: Resolver) {
    fileMegabytes = settings.fileMegabytes
    idleMinutes = (settings.idleSeconds + 59) / 60
    options = resolver.optionHelp
  }
}

/// What is in some files, and what can be done with it.
struct Contents: Encodable {
  struct Format: Encodable {
    let type: String
    let name: String
    let suffix: String?
    /// What a common format is for.
    let use: String?
    let isPicture: Bool
  }

  private static let mostColumns: Int = 6
  private static let mostFields: Int = 60
  private static let longestCell: Int = 80

  let records: String
  let facts: [[String]]
  let damage: [String]
  let notes: [String]
  let duplicateCount: Int
  let hasPositions: Bool
  let columns: [String]
  let rows: [[String]]
  /// Each field's name and its title.
  let fields: [[String]]
  /// Each edit's name, its help and any example.
  let edits: [[String]]
  let formats: [Format]

  init(_ survey: Survey, types: [ContentType], common: [ContentType: String]) {
    records = survey.description
    facts = survey.facts.map { [$0.label, $0.text] }
    damage = survey.losses.filter { $0.facet == .damage }.flatMap(\.examples).map(\.description)
    notes = survey.losses.filter { $0.facet != .damage }.map(\.line)
    duplicateCount = survey.duplicates.count
    hasPositions = survey.bounds != nil
    let own = survey.fields.filter { !$0.isOfRest }
    // The details of a value, such as a number's label, would crowd out the other values.
    let shown = Set(survey.firstRecords.joined().map(\.name).filter { !$0.contains(".") })
    let names = own.map(\.name).filter(shown.contains)
    let columns = Array((names.filter { $0 == "name" } + names.filter { $0 != "name" }).prefix(Self.mostColumns))
    self.columns = columns
    rows = survey.firstRecords.map { record in columns.map { name in Self.cell(record.filter { $0.name == name }) } }
    fields = own.prefix(Self.mostFields).map { [$0.name, $0.title] }
    edits = survey.edits.map { [$0.name, $0.help] + ($0.example.map { [$0] } ?? []) }
    formats = types.map { type in
      Format(
        type: type.identifier, name: type.displayName, suffix: type.preferredExtension, use: common[type],
        isPicture: type.conforms(to: .image))
    }
  }

  private static func cell(_ fields: [RecordField]) -> String {
    let texts = fields.map { field in
      switch field.value {
      // An address lists its parts, the empty ones too.
      case .text(let parts) where field.name == "address": parts.split(separator: ";").joined(separator: ", ")
      case .text(let text): text
      case .number(let number): number.formatted(.number.grouping(.never))
      case .time(let date): date.formatted(.iso8601.dateTimeSeparator(.space))
      case .position(let latitude, let longitude): String(format: "%.5f, %.5f", latitude, longitude)
      case .bytes(let data): data.count.formatted(.byteCount(style: .file))
      case .series(let series): series.count.formatted()
      }
    }
    let text = texts.joined(separator: ", ")
    return text.count > longestCell ? text.prefix(longestCell) + "…" : text
  }
}

/// What writing one type loses, in the report's words.
struct Outcome: Encodable {
  struct File: Encodable {
    let id: String
    let name: String
  }

  let overview: String
  let lines: [String]
  /// 0 if nothing is lost.
  let weight: Int
  /// Whether whole records do not arrive.
  let skips: Bool
  var file: File?

  init(_ report: TransferReport?) {
    let losses = report?.losses ?? []
    overview = report?.overview ?? ""
    lines = report?.briefLines ?? []
    weight = report?.weightOfLosses ?? 0
    skips = losses.contains { $0.kind == .skipped }
  }
}

struct Differences: Encodable {
  let overview: String
  let lines: [String]

  init(_ comparison: RecordComparison) {
    overview = comparison.overview
    lines = comparison.briefLines
  }
}
