@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryZipKit

/// An export of activities, among which stand a profile, privacy zones and much else that must not become a place.
enum ActivityArchive {
  private static let activityEndings: [String] = [".fit", ".gpx", ".tcx"].flatMap { [$0, $0 + ".gz"] }
  private static let garminFolder: String = "di_connect/"

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard ZipReader.firstName(in: sample) != nil, let zip = try? ZipReader(sample) else { return nil }
    let names = zip.files.map(\.name.asciiLowercased)
    let isStravas = names.contains(where: ActivityTable.isTable) && names.contains(where: ActivityTable.isListed)
    // Garmin's is a zip of zips, each of which has nothing but FIT files.
    let isGarmins = names.contains { $0.containsBytes(of: garminFolder) } || names.allSatisfy { $0.hasSuffix(".fit") }
    guard !names.isEmpty, isStravas || isGarmins else { return nil }
    return .activityExport
  }

  /// Each activity goes on by a route of its own, so nothing is emitted here.
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _: (Place) throws -> Void) throws {
    try read(source, depth: 1, titles: ActivityTitles(), context)
  }

  private static func read(
    _ source: ByteSource, depth: Int, titles outerTitles: ActivityTitles, _ context: HandlerContext
  ) throws {
    let deepestArchive = 4
    let zip = try ZipReader(source, context)
    let archive = context.location
    defer { context.location = archive }
    let entries = zip.files
    var table: ActivityTable?
    let tableEntry = entries.first { ActivityTable.isTable($0.name.asciiLowercased) }
    if let tableEntry {
      context.location = tableEntry.location(in: archive)
      try context.salvaging { table = try ActivityTable(zip.source(of: tableEntry), context) }
    }
    var titles = outerTitles
    for entry in entries where ActivityTitles.isList(entry.name.asciiLowercased) {
      context.location = entry.location(in: archive)
      try context.salvaging { try titles.read(zip.source(of: entry), context) }
    }
    for entry in entries where entry.name != tableEntry?.name && !ActivityTitles.isList(entry.name.asciiLowercased) {
      context.location = entry.location(in: archive)
      let name = entry.name.asciiLowercased
      let isActivity =
        activityEndings.contains(where: name.hasSuffix) && (tableEntry == nil || ActivityTable.isListed(name))
      let row = table?.takeRow(ofFile: name)
      try context.salvaging {
        if name.hasSuffix(".zip"), depth < deepestArchive {
          return try read(zip.source(of: entry), depth: depth + 1, titles: titles, context)
        }
        let described: @Sendable (Place) -> Place = { [titles] in row?.describe($0) ?? titles.describe($0) }
        if isActivity, try context.readEntry(zip.source(of: entry), named: entry.name, changing: described) { return }
        context.report(.skipped, .exportExtras, isActivity ? "it has no positions and no times" : "it is no recording")
      }
    }
    guard let tableEntry else { return }
    context.location = tableEntry.location(in: archive)
    table?.reportRest(to: context)
  }
}
