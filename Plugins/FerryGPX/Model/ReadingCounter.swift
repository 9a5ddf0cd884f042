@_spi(Plugins) import FerryXMLKit

/// Counts the points that have each sensor's reading.
struct ReadingCounter {
  private var counts: [Int] = Array(repeating: 0, count: GPX.Sensor.allCases.count)
  /// Extensions that held nothing but plain readings. Most points of a track repeat them with other numbers, and so need
  /// not be taken apart.
  private var usual: Markup = Markup()
  private var usualSensors: [GPX.Sensor] = []

  subscript(sensor: GPX.Sensor) -> Int { counts[sensor.rawValue] }

  /// - Returns: Whether the point's extensions have other values too.
  mutating func add(_ point: borrowing GPX.Point) -> Bool {
    let extensions = point.extensions
    let isPlain = point.content[.speed] == nil && extensions.hasOnlyPlainAmounts
    if isPlain, extensions.sharesStructure(with: usual) {
      for sensor in usualSensors { counts[sensor.rawValue] += 1 }
      return false
    }
    var readingCount = 0
    var hasOthers = false
    point.forEachReading { sensor, text in
      guard sensor.isMeasured(text) else { return }
      counts[sensor.rawValue] += 1
      readingCount += 1
    } other: { _, _ in
      hasOthers = true
    }
    // A reading that stands twice may agree with itself here, and not at the next point.
    if isPlain, readingCount == extensions.valueCount {
      usual = extensions
      usualSensors.removeAll(keepingCapacity: true)
      point.forEachReading({ sensor, _ in usualSensors.append(sensor) }, other: { _, _ in })
    }
    return hasOthers
  }
}
