@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Geometry as GIS programs put it into a cell: `LINESTRING (8.2 47.1, 8.3 47.2)`.
enum WellKnownText {
  /// The shapes, unless the text is none, is a collection, or has a position that is not on the earth.
  static func shapes(in text: String) -> [Place.Shape]? {
    let text = text.trimmed.asciiUppercased.trimmingPrefix("SRID=4326;")
    let head = text.prefix { $0 != "(" }.split(separator: " ")
    // A third number that is only a measure is no elevation.
    guard let kind = head.first, head.count == 1 || head[1] == "Z" else { return nil }
    // Each polygon ends with two brackets, and each ring or line with one.
    let groups = text.drop { $0 != "(" }.filter { $0 != "(" }.replacing(") )", with: "))").split(separator: "))")
    let lists = groups.map { $0.split(separator: ")").compactMap { $0.drop { $0 == "," || $0 == " " }.nonBlank } }
    let runs = lists.map { $0.compactMap(points) }.filter { !$0.isEmpty }
    guard !runs.isEmpty, runs.joined().count == lists.joined().count else { return nil }
    switch kind {
    case "POINT", "MULTIPOINT":
      return runs.joined().flatMap { run in
        (0..<run.count).compactMap { index in
          run.coordinates[index].map { .point($0, elevation: run[.elevation][index]) }
        }
      }
    case "LINESTRING", "MULTILINESTRING": return [.track(Array(runs.joined()))]
    case "POLYGON", "MULTIPOLYGON": return runs.map(Place.Shape.polygon)
    default: return nil
    }
  }

  private static func points(in list: String) -> Points? {
    var points = Points()
    for tuple in list.split(separator: ",") {
      let words = tuple.split(separator: " ")
      let numbers = words.compactMap { String($0).numberValue }
      guard numbers.count == words.count, (2...3).contains(numbers.count),
        let position = Coordinate(latitude: numbers[1], longitude: numbers[0])
      else { return nil }
      let index = points.append(position)
      points[.elevation][index] = numbers.dropFirst(2).first
    }
    return points
  }
}
