import FerryKit
import FerryXMLKit

extension Placemark {
  /// Reads a geometry, or passes over an element that is none.
  mutating func readGeometry(_ xml: inout XMLReader) throws {
    switch xml.name.local {
    case "MultiGeometry", "MultiTrack", "GeometryCollection":
      while try next(&xml) { try readGeometry(&xml) }
    case "Point":
      let points = try readCoordinates(&xml)
      for case (let index, let coordinate?) in points.coordinates.enumerated() {
        place.shapes.append(.point(coordinate, elevation: points[.elevation][index]))
      }
      if points.coordinates.contains(nil) { rest.note("position", .kmlOther, title: "impossible positions") }
    case "LineString": add(line: try readCoordinates(&xml))
    case "LinearRing": place.shapes.append(.polygon([try readCoordinates(&xml)]))
    case "Polygon": try readPolygon(&xml)
    case "Track": add(line: try readTrack(&xml))
    case "altitudeMode": _ = try isAboveGround(&xml)
    default: try pass(&xml)
    }
  }

  private mutating func add(line: Points) {
    hasLine = true
    if line.count > 0 { lines.append(line) }
  }

  private mutating func readPolygon(_ xml: inout XMLReader) throws {
    var rings: [Points] = []
    var isRelative = false
    while try next(&xml) {
      switch xml.name.local {
      case "outerBoundaryIs", "innerBoundaryIs":
        let isOuter = xml.name.local == "outerBoundaryIs"
        while try next(&xml) { try rings.insert(readCoordinates(&xml), at: isOuter ? 0 : rings.count) }
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try pass(&xml)
      }
    }
    if isRelative { for index in rings.indices { dropHeights(&rings[index]) } }
    if !rings.isEmpty { place.shapes.append(.polygon(rings)) }
  }

  /// Reads an element that has `coordinates`.
  private mutating func readCoordinates(_ xml: inout XMLReader) throws -> Points {
    var points = Points()
    var isRelative = false
    while try next(&xml) {
      switch xml.name.local {
      case "coordinates": points.append(tuples: try xml.readText())
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try pass(&xml)
      }
    }
    settleHeights(&points, isRelative: isRelative)
    return points
  }

  /// The nth time belongs to the nth position, whether they are grouped or alternate.
  private mutating func readTrack(_ xml: inout XMLReader) throws -> Points {
    var points = Points()
    var timeCount = 0
    var isRelative = false
    var arrays: [(name: String, values: [String])] = []
    while try next(&xml) {
      switch xml.name.local {
      case "when":
        let text = try xml.readText(trimmed: true)
        points.times[timeCount] = date(text, facet: .gpxPointTimes)
        if points.times[timeCount] == nil && !text.isEmpty {
          points.properties["when", default: .init()][timeCount] = text
        }
        timeCount += 1
      case "coord": points.append(numbers: try xml.readText().utf8.split { $0.isBlank || $0 == .comma })
      case "ExtendedData": arrays += try readData(&xml)
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try pass(&xml)
      }
    }
    while points.count < timeCount { points.append(nil) }
    settleHeights(&points, isRelative: isRelative)
    for (name, values) in arrays {
      guard name != KML.untimedArray else {
        for (index, value) in values.enumerated() where !value.isEmpty { points.times[index] = nil }
        continue
      }
      points.fill(name) { $0 < values.count ? values[$0] : nil }
      if values.count > points.count { noteSurplus(of: name) }
    }
    return points
  }

  private mutating func isAboveGround(_ xml: inout XMLReader) throws -> Bool {
    try xml.readText(trimmed: true).hasPrefix("relativeTo")
  }

  /// An altitude of 0 at every point means none, and a height above the ground is no elevation.
  private mutating func settleHeights(_ points: inout Points, isRelative: Bool) {
    if (0..<points.count).allSatisfy({ points[.elevation][$0] ?? 0 == 0 }) { points[.elevation] = Points.Column() }
    if isRelative { dropHeights(&points) }
  }

  private mutating func dropHeights(_ points: inout Points) {
    guard !points[.elevation].isEmpty else { return }
    points[.elevation] = Points.Column()
    rest.note("height", .kmlOther, title: "heights above the ground")
    context?.report(.dropped, .gpxElevation, "the file gives heights above the ground instead")
  }
}

extension Points {
  /// Adds `lon,lat[,alt]` tuples, which blanks part unless they stand beside a comma.
  fileprivate mutating func append(tuples text: String) {
    var numbers: [Substring.UTF8View] = []
    var isOpen = false
    var index = text.utf8.startIndex
    while index < text.utf8.endIndex {
      let word = text[index...].utf8.prefix { !$0.isBlank && $0 != .comma }
      guard !word.isEmpty else {
        isOpen = isOpen || text.utf8[index] == .comma
        index = text.utf8.index(after: index)
        continue
      }
      // Some exporters part whole tuples by commas too.
      if !numbers.isEmpty && (!isOpen || numbers.count == 3) {
        append(numbers: numbers)
        numbers.removeAll(keepingCapacity: true)
      }
      numbers.append(word)
      isOpen = false
      index = word.endIndex
    }
    if !numbers.isEmpty { append(numbers: numbers) }
  }

  /// Adds a point of a longitude, a latitude and perhaps an altitude. It has no position if they make none.
  fileprivate mutating func append(numbers: [Substring.UTF8View]) {
    func value(_ place: Int) -> Double? { place < numbers.count ? String(Substring(numbers[place])).numberValue : nil }

    let index = append(Coordinate(latitude: value(1) ?? .nan, longitude: value(0) ?? .nan))
    self[.elevation][index] = value(2)
  }
}
