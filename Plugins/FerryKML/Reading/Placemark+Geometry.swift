@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension Placemark {
  /// Reads a geometry. Any other element is left over.
  mutating func readGeometry(_ xml: inout XMLClaims) throws {
    switch xml.name {
    case "MultiGeometry", "MultiTrack", "GeometryCollection":
      xml.enter()
      while try xml.next() { try readGeometry(&xml) }
    case "Point":
      let points = try readCoordinates(&xml)
      for case (let index, let coordinate?) in points.coordinates.enumerated() {
        place.shapes.append(.point(coordinate, elevation: points[.elevation][index]))
      }
    case "LineString": add(line: try readCoordinates(&xml))
    case "LinearRing": place.shapes.append(.polygon([try readCoordinates(&xml)]))
    case "Polygon": try readPolygon(&xml)
    case "Track": add(line: try readTrack(&xml))
    case "altitudeMode": _ = try isAboveGround(&xml)
    default: try xml.discardIfFormality()
    }
  }

  private mutating func add(line: Points) {
    hasLine = true
    if line.count > 0 { lines.append(line) }
  }

  private mutating func readPolygon(_ xml: inout XMLClaims) throws {
    var rings: [Points] = []
    var isRelative = false
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "outerBoundaryIs", "innerBoundaryIs":
        let isOuter = xml.name == "outerBoundaryIs"
        xml.enter()
        while try xml.next() { try rings.insert(readCoordinates(&xml), at: isOuter ? 0 : rings.count) }
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try xml.discardIfFormality()
      }
    }
    if isRelative { for index in rings.indices { leaveHeights(&rings[index]) } }
    if !rings.isEmpty { place.shapes.append(.polygon(rings)) }
  }

  /// Reads an element that has `coordinates`.
  private mutating func readCoordinates(_ xml: inout XMLClaims) throws -> Points {
    var points = Points()
    var isRelative = false
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "coordinates":
        var text = try xml.text(trimmed: false)
        if let mended = text.withDecimalPoints {
          text = mended
          doubt(.repaired, .coordinate, "its decimal commas became points")
        }
        for tuple in points.append(tuples: text, wrapped: &hasWrapped) { xml.leave(tuple) }
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try xml.discardIfFormality()
      }
    }
    settleHeights(&points, isRelative: isRelative)
    return points
  }

  /// The nth time belongs to the nth position, whether they are grouped or alternate.
  private mutating func readTrack(_ xml: inout XMLClaims) throws -> Points {
    var points = Points()
    var timeCount = 0
    var isRelative = false
    var arrays: [(name: String, values: [String])] = []
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "when":
        let text = try xml.text()
        points.times[timeCount] = date(text, facet: .gpxPointTimes)
        if points.times[timeCount] == nil && !text.isEmpty {
          points.properties["when", default: .init()][timeCount] = text
        }
        timeCount += 1
      case "coord":
        let text = try xml.text(trimmed: false)
        if !points.append(numbers: text.utf8.split { $0.isBlank || $0 == .comma }, wrapped: &hasWrapped) {
          xml.leave(text)
        }
      case "ExtendedData": arrays += try readData(&xml)
      case "altitudeMode": isRelative = try isAboveGround(&xml)
      default: try xml.discardIfFormality()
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
      leaveSurplus(values.dropFirst(points.count), of: name)
    }
    return points
  }

  private mutating func isAboveGround(_ xml: inout XMLClaims) throws -> Bool { try xml.text().hasPrefix("relativeTo") }

  /// An altitude of 0 at every point means none, and a height above the ground is no elevation.
  private mutating func settleHeights(_ points: inout Points, isRelative: Bool) {
    if (0..<points.count).allSatisfy({ points[.elevation][$0] ?? 0 == 0 }) { points[.elevation] = Points.Column() }
    if isRelative { leaveHeights(&points) }
  }

  private mutating func leaveHeights(_ points: inout Points) {
    guard !points[.elevation].isEmpty else { return }
    for height in points[.elevation].present { rest.add(.number(height), at: "Placemark/height", of: "height") }
    points[.elevation] = Points.Column()
    doubt(.dropped, .gpxElevation, "the file gives heights above the ground instead")
  }
}

extension Points {
  /// Adds `lon,lat[,alt]` tuples, which blanks part unless they stand beside a comma.
  ///
  /// - Returns: The tuples that are not all numbers, or are no position.
  fileprivate mutating func append(tuples text: String, wrapped: inout Bool) -> [String] {
    var odd: [String] = []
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
        if !append(numbers: numbers, wrapped: &wrapped) { odd.append(Self.tuple(of: numbers)) }
        numbers.removeAll(keepingCapacity: true)
      }
      numbers.append(word)
      isOpen = false
      index = word.endIndex
    }
    if !numbers.isEmpty, !append(numbers: numbers, wrapped: &wrapped) { odd.append(Self.tuple(of: numbers)) }
    return odd
  }

  private static func tuple(of numbers: [Substring.UTF8View]) -> String {
    numbers.map(Substring.init).joined(separator: ",")
  }

  /// Adds a point of a longitude, a latitude and perhaps an altitude. It has no position if they make none.
  ///
  /// - Returns: Whether the point has all that was given.
  fileprivate mutating func append(numbers: [Substring.UTF8View], wrapped: inout Bool) -> Bool {
    func value(_ place: Int) -> Double? { place < numbers.count ? String(Substring(numbers[place])).numberValue : nil }
    let (north, east) = (value(1) ?? .nan, value(0) ?? .nan)
    let position = Coordinate(latitude: north, longitude: east) ?? Coordinate(latitude: north, longitudePast180: east)
    if abs(east) > 180, position != nil { wrapped = true }
    let elevation = value(2)
    let index = append(position)
    self[.elevation][index] = elevation
    let takenCount = elevation == nil ? 2 : 3
    return numbers.isEmpty || (position != nil && numbers.count == takenCount)
  }
}

extension String {
  /// Tuples such as `19,9412,50,0598` with points in their numbers, if each has a decimal comma in both of its angles.
  fileprivate var withDecimalPoints: String? {
    guard !containsByte(where: { $0 == .period }) else { return nil }
    let tuples = split(whereSeparator: \.isWhitespace).map {
      $0.split(separator: ",", omittingEmptySubsequences: false)
    }
    // Two tuples of whole degrees, or one with a stray number, have no such long or padded parts.
    let shortestDecimals = 3
    func isMended(_ parts: [Substring]) -> Bool {
      (4...6).contains(parts.count)
        && [1, 3].allSatisfy { !parts[$0].isEmpty && parts[$0].utf8.allSatisfy(\.isASCIIDigit) }
    }
    guard !tuples.isEmpty, tuples.allSatisfy(isMended), tuples.contains(where: { $0[1].count > shortestDecimals })
    else {
      return nil
    }
    let mended = tuples.map { parts in
      [parts[0...1], parts[2...3], parts[4...]].filter { !$0.isEmpty }.map { $0.joined(separator: ".") }.joined(
        separator: ",")
    }
    return mended.joined(separator: " ")
  }
}
