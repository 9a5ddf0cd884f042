@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryKit

extension Points.Reading {
  /// The reading that a column or an array of this name holds by custom, in any letter case.
  @_spi(Plugins) public init?(named name: String) {
    switch String(name.asciiLowercased.unicodeScalars.filter { !$0.isOne(of: " _-") }) {
    case "ele", "elevation", "elevations", "alt", "altitude": self = .elevation
    case "hr", "hrs", "heart", "heartrate", "heartrates", "heartratebpm", "bpm", "pulse", "heartbeat": self = .heartRate
    case "cad", "cads", "cadence", "cadences", "runcadence": self = .cadence
    case "power", "powers", "watts", "powerinwatts", "pwr": self = .power
    case "atemp", "atemps", "temp", "temperature", "temperatures", "airtemp": self = .temperature
    case "speed", "speeds", "speedmps": self = .speed
    case "distancem": self = .distance
    default: return nil
    }
  }

  /// The name to write it under, as a column or as a property of a single point. It has a unit where that is in doubt.
  @_spi(Plugins) public var name: String {
    switch self {
    case .elevation: "elevation"
    case .heartRate: "heart_rate"
    case .cadence: "cadence"
    case .power: "power"
    case .temperature: "temperature"
    case .speed: "speed_mps"
    case .distance: "distance_m"
    }
  }

  /// The part of `Facet.gpxPoints` that it falls under.
  @_spi(Plugins) public var facet: Facet {
    switch self {
    case .elevation: .gpxPointElevations
    case .heartRate: .gpxPointHeartRates
    case .cadence: .gpxPointCadences
    case .power: .gpxPointPowers
    case .temperature: .gpxPointTemperatures
    case .speed: .gpxPointSpeeds
    case .distance: .gpxPointDistances
    }
  }
}

extension Points {
  /// Every column but the positions and the elevations as text, by name, for a format that has arrays of values.
  @_spi(Plugins) public var namedColumns: [(name: String, text: (Int) -> String?)] {
    var columns: [(name: String, text: (Int) -> String?)] = []
    if !times.isEmpty { columns.append(("time", { [times] in times[$0].map(Timestamp.exactText) })) }
    for reading in Reading.allCases where reading != .elevation && !self[reading].isEmpty {
      columns.append((reading.name, { [column = self[reading]] in column[$0]?.shortDecimalText }))
    }
    if !names.isEmpty { columns.append(("name", { [names] in names[$0] })) }
    for (name, column) in properties.sorted(by: { $0.key < $1.key }) {
      columns.append((Self.hasMeaning(name) ? Self.propertyMark + name : name, { column[$0] }))
    }
    return columns
  }

  /// The name among the `namedColumns` of the column that an array of this name fills.
  @_spi(Plugins) public static func column(named name: String) -> String {
    if timeNames.contains(name.asciiLowercased) { return "time" }
    return nameNames.contains(name.asciiLowercased) ? "name" : Reading(named: name)?.name ?? name
  }

  /// Fills a column from an array that a file calls `name`. What is no reading, time or name becomes a property.
  ///
  /// - Parameters:
  ///   - name: The array's name.
  ///   - text: The value for the point with an index, if there is one.
  @_spi(Plugins) public mutating func fill(_ name: String, with text: (Int) -> String?) {
    let reading = Reading(named: name) ?? (name.asciiLowercased == "distance" && countsMetres(text) ? .distance : nil)
    let isTime = Self.timeNames.contains(name.asciiLowercased)
    let isName = Self.nameNames.contains(name.asciiLowercased)
    let key = String(name.trimmingPrefix(Self.propertyMark))
    let pointCount = count
    if let reading { self[reading].values.reserveCapacity(pointCount) }
    if isTime { times.values.reserveCapacity(pointCount) }
    for index in 0..<pointCount {
      guard let text = text(index), !text.isEmpty else { continue }
      if let reading, self[reading][index] == nil, let number = text.numberValue {
        self[reading][index] = number
      } else if isTime, times[index] == nil, let date = Date(spelled: text) {
        times[index] = date
      } else if text.nonBlank == nil {
        continue
      } else if isName {
        names[index] = text
      } else {
        properties[key, default: Column()][index] = text
      }
    }
  }

  /// Whether an array that names no unit has the metres from the start, by how far the positions go.
  private func countsMetres(_ text: (Int) -> String?) -> Bool {
    let values = (0..<count).compactMap { text($0)?.numberValue }
    guard let first = values.first, let last = values.last, zip(values, values.dropFirst()).allSatisfy(<=),
      let way = Place.Lap(measuring: [Points(coordinates)]).distance, way > 0
    else { return false }
    // Feet or kilometres would be far outside this.
    return (0.7...1.4).contains((last - first) / way)
  }

  /// What stands before the name of a property that would otherwise be read as something else.
  private static let propertyMark: String = "property:"
  private static let timeNames: [String] = ["time", "times", "coordtimes", "timestamp", "when"]
  private static let nameNames: [String] = ["name", "names"]

  private static func hasMeaning(_ name: String) -> Bool {
    Reading(named: name) != nil || (timeNames + nameNames + ["distance"]).contains(name.asciiLowercased)
  }
}

extension JSONValue {
  /// The number that this is or, since some programs put their numbers in quotes, that it spells.
  @_spi(Plugins) public var numberValue: Double? {
    if case .number(let number) = self { number.value } else { string?.numberValue }
  }
}

extension String {
  /// The finite number that this spells in decimal digits, with or without an exponent or blanks around it.
  @_spi(Plugins) public var numberValue: Double? { decimalValue ?? (contains(",") ? nil : mendedDecimal?.decimalValue) }
}

extension Date {
  /// Reads a timestamp, also a mended one, or Unix seconds or milliseconds.
  @_spi(Plugins) public init?(spelled text: String) {
    // Smaller numbers are durations, and larger ones milliseconds.
    let unixSeconds = 1e8..<1e11
    if let timestamp = Timestamp(text) ?? Timestamp.mending(text.trimmed).flatMap(Timestamp.init) {
      self = timestamp.date
    } else if let number = text.decimalValue, let seconds = [number, number / 1000].first(where: unixSeconds.contains) {
      self.init(timeIntervalSince1970: seconds)
    } else {
      return nil
    }
  }
}
