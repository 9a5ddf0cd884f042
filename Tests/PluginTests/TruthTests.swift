import FerryAddressBooks
import FerryFIT
import FerryGeoJSON
import FerryKML
import FerryPlaceTables
import FerryTCX
import Testing

/// Over generated records and every pair of formats: a field either comes back or is in the report, and never both.
struct TruthTests {
  static let placeFormats: [ContentType] = [
    .gpx11, .gpx10, .pocketQuery, .ggz, .geocache, .loc, .vCard, .plainText, .kml, .kmz, .geoJSON, .tcx, .fit,
    .placesCSV,
  ]
  static let contactFormats: [ContentType] = [
    .vCard4, .vCard3, .vCard21, .jCard, .gpx, .geocache, .plainText, .contactsCSV, .googleCSV, .outlookCSV, .ldif,
  ]

  @Test(arguments: placeFormats) func waypoints(from source: ContentType) async throws {
    try await check(RecordGenerator.waypoint, from: source, to: Self.placeFormats)
  }

  @Test(arguments: placeFormats) func tracks(from source: ContentType) async throws {
    try await check(RecordGenerator.track, from: source, to: Self.placeFormats)
  }

  @Test(arguments: placeFormats) func caches(from source: ContentType) async throws {
    try await check(RecordGenerator.cache, from: source, to: Self.placeFormats)
  }

  @Test(arguments: contactFormats) func contacts(from source: ContentType) async throws {
    try await check(RecordGenerator.contact, from: source, to: Self.contactFormats)
  }

  /// The first format is the records' own. It gets each change by itself, and the others a few random sets of them.
  private func check<Record>(_ generator: RecordGenerator<Record>, from source: ContentType, to targets: [ContentType])
    async throws
  {
    var random = SeededGenerator(seed: targets.firstIndex(of: source) ?? 0)
    var records = (0..<3).map { _ in generator.withSeveralChanges(using: &random) }
    if source == targets[0] { records += generator.withEachChange(using: &random) }
    for record in records {
      guard let file = try await trip(ItemProvider(record), to: source, as: Record.self) else { continue }
      compare([record], with: file, on: "\(Record.self) to \(source)")
      for target in targets {
        guard let next = try await trip(file.item, to: target, as: Record.self) else { continue }
        compare(file.records, with: next, after: file.lossesOnReading, on: "\(source) to \(target)")
      }
    }
  }

  private struct Trip<Record> {
    let item: ItemProvider
    let records: [Record]
    let lossesOnWriting: [Loss]
    let lossesOnReading: [Loss]
    /// Whether a cache went as a mere waypoint, of which its listing is an extension.
    let wentAsWaypoint: Bool
  }

  /// Writes an item and reads that back, unless the format has no place for it and says so.
  private func trip<Record: FacetedRecord>(_ item: ItemProvider, to type: ContentType, as _: Record.Type) async throws
    -> Trip<Record>?
  {
    do {
      let written = try await resolver.data(from: item, as: type, options: TransferOptions(rewrites: true))
      let file = try resolver.item(data: written.value)
      let read = try await resolver.loadAll(Record.self, from: file)
      return Trip(
        item: file, records: read.value.filter { !$0.isHeader }, lossesOnWriting: written.report.losses,
        lossesOnReading: read.report.losses,
        wentAsWaypoint: Record.self == Geocache.self && !"\(written.report.steps)".contains("Geocache"))
    } catch let error as TransferError where error.code == .noRecords || error.code == .noRoute {
      return nil
    }
  }

  private func compare<Record: FacetedRecord>(
    _ sent: [Record], with trip: Trip<Record>, after unseen: [Loss] = [], on way: String
  ) {
    let losses = trip.lossesOnWriting + trip.lossesOnReading
    guard !losses.contains(where: { $0.facet == .record }) else { return }
    let arrived = trip.records.flatMap(\.fields)
    let held = sent.flatMap(\.fields)
    let missing = held.filter { field in
      // LOC has one name for whoever stands behind a cache.
      let names = field.name == "owner" ? ["owner", "placed-by"] : [field.name]
      return !arrived.contains { names.contains($0.name) && $0.value == field.value }
    }
    for field in missing where !isShown(field, inNotesAmong: arrived) {
      var facets = [field.facet, field.facet.whole, trip.wentAsWaypoint ? .gpxExtensions : nil]
      // Without its cache's code, a child comes back as a record of its own.
      if field.facet == .geocacheChildren, trip.records.count > sent.count { facets.append(.geocacheCode) }
      let isNamed = losses.contains { facets.contains($0.facet) }
      #expect(isNamed, "\(way): '\(field.name)' of \(field.facet) was lost in silence; the report has \(losses)")
    }
    // What the file had beyond these records cannot be seen to come back.
    guard unseen.isEmpty else { return }
    for loss in trip.lossesOnWriting where loss.kind == .dropped && held.contains(where: { $0.facet == loss.facet }) {
      let isTrue = missing.contains { $0.facet == loss.facet || $0.facet.whole == loss.facet }
      #expect(isTrue, "\(way): '\(loss)' is reported, but \(loss.facet) came back whole")
    }
  }

  /// A format for people shows a value among its notes, where it has no place of its own for it.
  private func isShown(_ field: RecordField, inNotesAmong fields: [RecordField]) -> Bool {
    func words(of value: RecordField.Value) -> Set<String>? {
      switch value {
      case .text(let text): Set(text.lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init))
      case .number(let number): words(of: .text("\(number)".replacing(".0", with: "")))
      default: nil
      }
    }
    let notes = fields.filter { $0.name == "summary" }.flatMap { words(of: $0.value) ?? [] }
    return words(of: field.value)?.isSubset(of: notes) ?? false
  }
}
