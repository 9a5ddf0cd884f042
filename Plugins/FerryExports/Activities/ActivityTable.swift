@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryZipKit

/// Strava's `activities.csv`. Its headings are in the account's language, but its first columns are always the same.
struct ActivityTable {
  /// What the table says of one activity.
  struct Row: Sendable {
    let title: String?
    let sport: String?
    let summary: String?
    let line: Int?

    /// A file may also have waypoints, which keep their own names.
    func describe(_ place: Place) -> Place {
      guard place.measures != nil else { return place }
      var place = place
      place.name = title ?? place.name
      place.summary = summary ?? place.summary
      // A file's own sport comes before a word that Ferry does not know, but old GPX files have only a number.
      let hasOwn = place[property: "type"]?.isDecimal == false
      let isKnown = sport.map(sports.values.contains) ?? false
      if let sport, !hasOwn || (isKnown && !place.activity.isLaterLeg) { place[property: "type"] = sport }
      return place
    }
  }

  private static let folder: String = "activities/"
  private static let titleColumn: Int = 2
  private static let sportColumn: Int = 3
  private static let summaryColumn: Int = 4
  private static let sports: [String: String] = Dictionary(
    uniqueKeysWithValues: [
      "cycling":
        "ride,virtual ride,radfahrt,virtuelle radfahrt,vélo,sortie vélo,vélo virtuel,bicicleta,ciclismo,giro,pedalada,fietsrit",
      "running":
        "run,virtual run,trail run,lauf,laufen,traillauf,course à pied,course,carrera,corsa,corrida,hardlopen,hardloopsessie",
      "walking": "walk,spaziergang,gehen,marche,caminata,camminata,caminhada,wandeling",
      "hiking": "hike,wanderung,wandern,randonnée,senderismo,excursionismo,escursione,escursionismo,trilha",
      "swimming": "swim,schwimmen,natation,natación,nuotata,nuoto,natação,zwemmen",
      "e_biking": "e-bike ride,e-bike-radfahrt,e-bike-fahrt,vélo électrique,bicicleta eléctrica",
      "rowing": "rowing,rudern,aviron,remo,canottaggio,roeien",
    ].flatMap { sport, words in words.split(separator: ",").map { (String($0), sport) } })

  private var rows: [String: Row] = [:]
  /// Activities that were entered by hand.
  private var rowsWithoutFile: [Row] = []
  /// The headings of the other columns that have values.
  private var otherHeadings: [String] = []

  /// - Parameter name: An entry's name in lower case.
  static func isTable(_ name: String) -> Bool { name == "activities.csv" || name.hasSuffix("/activities.csv") }

  /// Whether an entry stands where the table's files do.
  static func isListed(_ name: String) -> Bool { name.hasPrefix(folder) || name.containsBytes(of: "/" + folder) }

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    var table = try TableReader(source, context, wanting: "an activity's columns") {
      $0.count > Self.sportColumn ? $0.count : 0
    }
    var filled: Set<Int> = []
    while let cells = try table.nextRow() {
      let fileColumn = cells.indices.last { cells[$0].hasPrefix(Self.folder) }
      func text(_ column: Int) -> String? { column == fileColumn ? nil : cells.dropFirst(column).first?.nonBlank }
      let sport = text(Self.sportColumn).map { Self.sports[$0.trimmed.lowercased()] ?? $0 }
      let row = Row(
        title: text(Self.titleColumn), sport: sport, summary: text(Self.summaryColumn), line: context.location.line)
      if let fileColumn { rows[cells[fileColumn].trimmed.asciiLowercased] = row } else { rowsWithoutFile.append(row) }
      filled.formUnion(cells.indices.filter { $0 > Self.summaryColumn && text($0) != nil })
    }
    otherHeadings = filled.sorted().map { table.headings.dropFirst($0).first ?? "column \($0 + 1)" }.withoutRepeats
  }

  /// - Parameter name: An entry's name in lower case.
  mutating func takeRow(ofFile name: String) -> Row? {
    name.firstRange(of: Self.folder).flatMap { rows.removeValue(forKey: String(name[$0.lowerBound...])) }
  }

  /// Reports the rows that no file has taken, and the columns that no activity gets.
  func reportRest(to context: HandlerContext) {
    for row in (rowsWithoutFile + rows.values).sorted(by: { $0.line ?? 0 < $1.line ?? 0 }) {
      context.report(.skipped, .record, "'\(row.title?.excerpt ?? "")': the export has no file of it", line: row.line)
    }
    for heading in otherHeadings {
      let topic = RecordField.Topic(
        heading, .exportTable, title: "'\(heading.excerpt)' in the table of activities", role: .fileDetail)
      context.report(.dropped, RecordField(heading, about: topic, .text(heading)), "")
    }
  }
}
