@_spi(Plugins) import FerryKit
@_exported import FerryPlaces

extension ContentType {
  /// A table whose header names a position, with any separator.
  public static let placesCSV: ContentType = ContentType(
    "dev.ferry.places-csv", conformingTo: [.commaSeparatedText], shortName: "places-csv", displayName: "table of places"
  )
}

extension Facet {
  /// What a table has outside its columns: rows above the header, and cells beyond it.
  static let placeTableMargins: Facet = Facet("csv.margins", title: "cells outside the columns")
}

/// Reads and writes CSV and TSV of places, tracks and caches.
public struct PlaceTablesPlugin: Plugin {
  /// `place-tables`.
  public let name: String = "place-tables"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detector, the options, the readers and the writers.
  public func register(in registry: inout Registry) {
    let fidelity = Fidelity(Place.mapFacets + [.placeTableMargins])
    registry.add(Detector([.placesCSV], detect: Self.detect))
    registry.add(Detector([.placesCSV], detect: Self.detect).asSecondChoice)
    registry.addTableOptions()
    for type in [ContentType.placesCSV, .commaSeparatedText, .tabSeparatedText] {
      let reader = Reader(type, keeps: fidelity, stream: PlaceTableReader.read)
      registry.add(type == .placesCSV ? reader : reader.withoutSubtypes)
      registry.add(Writer(type, keeps: fidelity.risking(.placeGeometry), stream: PlaceTableWriter.write).forOutputOnly)
    }
  }

  /// A lone column called `Position` or `Location` may as well hold jobs or towns, so its cells decide.
  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let head = TableHead(sample.text, score: Heading.score) else { return nil }
    let meanings = Heading.namingAxes(head.headings).map { Heading($0).meaning }
    if ![.latitude, .position, .wellKnownText].contains(where: meanings.contains) {
      let links = head.firstRows.compactMap { $0.dropFirst(Heading.savedList.count - 1).first?.nonBlank }
      return links.contains { MapLink($0.trimmed) != nil } ? .placesCSV : nil
    }
    guard !meanings.contains(.latitude), !meanings.contains(.wellKnownText),
      let column = meanings.firstIndex(of: .position)
    else { return .placesCSV }
    let cells = head.firstRows.compactMap { $0.dropFirst(column).first?.nonBlank }
    // In a note, `Position` is a label above one line.
    let isTable = head.headings.count > 1 || cells.count > 1
    let areMostlyPositions = cells.count { (try? Coordinate(parsing: $0)) != nil } * 2 > cells.count
    return isTable && areMostlyPositions ? .placesCSV : nil
  }
}
