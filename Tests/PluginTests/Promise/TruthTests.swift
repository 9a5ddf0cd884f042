@_spi(Plugins) import FerryAddressBooks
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
    .placesCSV, .tabSeparatedText, .geoJSONLines, .geoJSONSequence,
  ]
  static let mapFormats: [ContentType] = [.geoJSON, .kml, .gpx, .tcx, .fit, .placesCSV]
  static let contactFormats: [ContentType] = [
    .vCard4, .vCard3, .vCard21, .jCard, .gpx, .geocache, .plainText, .contactsCSV, .googleCSV, .outlookCSV, .ldif,
  ]

  static let eventFormats: [ContentType] = [.iCalendar, .jCal, .eventsCSV]

  /// For the facet under which a later step loses a value, those under which the source may have had it.
  private static let earlierFacets: [Facet: [Facet]] = [
    // GPX has these in Ferry's extension. A cache's waypoint has a symbol, a type and a link's text for its listing.
    .placeFolder: [.gpxExtensions], .placeProperties: [.gpxExtensions], .gpxTime: [.gpxExtensions],
    .gpxSymbol: [.gpxExtensions, .geocacheCode], .gpxType: [.geocacheCode], .gpxLinkDetails: [.geocacheCode],
    // The listing is an extension of that waypoint, and a place's time is the day on which the cache was hidden.
    .gpxExtensions: [.geocacheCode], .geocacheDetails: [.gpxTime],
  ]

  @Test(arguments: placeFormats) func waypoints(from source: ContentType) async throws {
    try await check(RecordGenerator.waypoint, from: source, to: Self.placeFormats, exceptIn: [.tcx])
  }

  @Test(arguments: placeFormats) func tracks(from source: ContentType) async throws {
    // A format without lines leaves one point of a track, for which TCX has no file.
    let keepsLine = ![.geocache, .loc, .vCard, .plainText].contains(source)
    try await check(RecordGenerator.track, from: source, to: Self.placeFormats, exceptIn: keepsLine ? [] : [.tcx])
  }

  @Test(arguments: placeFormats) func caches(from source: ContentType) async throws {
    try await check(RecordGenerator.cache, from: source, to: Self.placeFormats, exceptIn: [.tcx])
  }

  @Test(arguments: mapFormats) func points(from source: ContentType) async throws {
    try await check(RecordGenerator.point, from: source, to: Self.mapFormats, exceptIn: [.tcx])
  }

  @Test(arguments: mapFormats) func activities(from source: ContentType) async throws {
    try await check(RecordGenerator.activity, from: source, to: Self.mapFormats)
  }

  @Test(arguments: mapFormats) func courses(from source: ContentType) async throws {
    try await check(RecordGenerator.course, from: source, to: Self.mapFormats)
  }

  @Test(arguments: mapFormats) func areas(from source: ContentType) async throws {
    try await check(RecordGenerator.area, from: source, to: Self.mapFormats)
  }

  @Test(arguments: contactFormats) func contacts(from source: ContentType) async throws {
    var generator = RecordGenerator.contact
    // GPX needs a position, which the layouts of address books have no room for.
    generator.bare.coordinate = spot(0)
    let keepsPosition = ![.googleCSV, .outlookCSV, .ldif].contains(source)
    try await check(generator, from: source, to: Self.contactFormats, exceptIn: keepsPosition ? [] : [.gpx])
  }

  @Test(arguments: eventFormats) func events(from source: ContentType) async throws {
    try await check(RecordGenerator.event, from: source, to: Self.eventFormats)
  }

  /// So a new format is not left out here.
  @Test func everyFormatIsWritten() {
    let writers = resolver.catalog.handlers.filter { $0.input.recordType != nil }
    let tried = Self.placeFormats + Self.mapFormats + Self.contactFormats + Self.eventFormats
    let untried = Set(writers.compactMap(\.output.contentType)).filter { type in
      !tried.contains { $0.conforms(to: type) } && !type.conforms(to: .image) && !type.conforms(to: .url)
    }
    #expect(untried == [.utf8PlainText, .utf16PlainText, .uriList])
  }

  /// Writes each change by itself in one format, and takes a few random sets of them on to every other.
  ///
  /// Each trip must be completed, but for those to the formats that have no place for such records and must say so.
  private func check<Record>(
    _ generator: RecordGenerator<Record>, from source: ContentType, to targets: [ContentType],
    exceptIn refusing: [ContentType] = []
  ) async throws {
    guard !refusing.contains(source) || source != .tcx else {
      return try await expectRefusal(of: ItemProvider(generator.bare), as: source)
    }
    var random = SeededGenerator(seed: targets.firstIndex(of: source) ?? 0)
    let mixed = (0..<3).map { _ in generator.withSeveralChanges(using: &random) }
    var completed = 0
    for record in generator.withEachChange(using: &random) {
      if await trip(ItemProvider(record), to: source, on: "\(Record.self)") != nil { completed += 1 }
    }
    for record in mixed {
      guard let file = await trip(ItemProvider(record), to: source, on: "\(Record.self)") else { continue }
      for target in refusing { try await expectRefusal(of: file, as: target) }
      for target in targets where !refusing.contains(target) {
        if await trip(file, to: target, on: "\(source)") != nil { completed += 1 }
      }
    }
    #expect(completed == generator.changes.count + mixed.count * (targets.count - refusing.count))
  }

  private func expectRefusal(of item: ItemProvider, as type: ContentType) async throws {
    let error = await #expect(throws: TransferError.self) {
      try await resolver.data(from: item, as: type, options: TransferOptions(rewrites: true))
    }
    #expect(error?.code == .noRecords || error?.code == .noRoute)
  }

  /// Writes an item, and holds the report against what reads back.
  private func trip(_ item: ItemProvider, to type: ContentType, on start: String) async -> ItemProvider? {
    let way = "\(start) to \(type)"
    var options = TransferOptions(rewrites: true)
    options.verifies = true
    do {
      // Verifying fails on any loss and any invention that the report does not name.
      let written = try await resolver.data(from: item, as: type, options: options)
      #expect(written.report.verified != nil, "\(way)")
      let file = try resolver.item(data: written.value)
      expectTruth(of: written.report, by: try await resolver.compare([item], with: file), of: type, on: way)
      return file
    } catch {
      Issue.record("\(way): \((error as? TransferError)?.differences?.description ?? "\(error)")")
      return nil
    }
  }

  /// What the report says was dropped, skipped or made up must have been.
  private func expectTruth(
    of report: TransferReport, by comparison: RecordComparison, of type: ContentType, on way: String
  ) {
    let differences = comparison.changed.flatMap(\.differences)
    if let skipped = report[.skipped, .record] {
      #expect(
        !comparison.missing.isEmpty || !differences.isEmpty, "\(way): '\(skipped)' is reported, but nothing is missing")
      return
    }
    // On a map, the children of a cache are records of their own.
    let hasLostChildren = report.losses.contains { $0.facet == .geocacheChildren }
    #expect(comparison.missing.isEmpty || hasLostChildren, "\(way): \(comparison)")
    for loss in report.losses where loss.kind == .dropped || loss.kind == .invented {
      guard !isUndoneByReading(loss, of: type) else { continue }
      // The comparison sees a child that became a record of its own only as a whole.
      let isOfChild = loss.description.hasSuffix("waypoint") || loss.description.hasSuffix("waypoints")
      if loss.facet == .geocacheChildren, !comparison.missing.isEmpty { continue }
      let earlierFacets = report.steps.count > 2 ? Self.earlierFacets[loss.facet] ?? [] : []
      let isTrue = differences.contains { difference in
        let facet = difference.field.facet
        if isOfChild, facet == .geocacheChildren { return true }
        let isOpposite = difference.kind == (loss.kind == .dropped ? .added : .missing)
        let isOfLoss = facet == loss.facet || facet.whole == loss.facet || facet == loss.facet.whole
        return !isOpposite && (isOfLoss || earlierFacets.contains(facet))
      }
      #expect(isTrue, "\(way): '\(loss)' is reported, but the comparison has \(comparison)")
    }
  }

  /// What other programs will see in the file, and Ferry's reader knows for a filler.
  private func isUndoneByReading(_ loss: Loss, of type: ContentType) -> Bool {
    switch (type, loss.kind, loss.facet) {
    case (.fit, .invented, _): loss.fields == ["zone"]
    case (.kml, .invented, .gpxPointTimes), (.kmz, .invented, .gpxPointTimes), (.geocache, .invented, .summary): true
    case (.geocache, .invented, .coordinate): true
    // The symbol `Geocache` only says that there is a listing, so a cache has no field for it.
    case (_, .dropped, .gpxSymbol): loss.description.contains("cache")
    default: false
    }
  }
}
