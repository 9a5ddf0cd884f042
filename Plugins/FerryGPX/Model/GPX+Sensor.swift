@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension GPX {
  /// A reading that points have in their extensions, under the names that devices and services customarily use.
  @_spi(Plugins) public enum Sensor: Int, CaseIterable, Sendable {
    /// Beats per minute.
    case heartRate
    /// Revolutions or strides per minute.
    case cadence
    /// Watts.
    case power
    /// Degrees Celsius.
    case temperature
    /// Metres per second.
    case speed

    init?(elementNamed local: String) {
      // Garmin's names come first, since this is asked for each reading of a track.
      switch local {
      case "hr": self = .heartRate
      case "cad": self = .cadence
      case "atemp": self = .temperature
      case "power", "PowerInWatts", "Power", "watts", "Watts", "pwr": self = .power
      case "speed", "Speed": self = .speed
      case "heartrate", "heart_rate", "HeartRate", "heartRate", "HR", "bpm", "pulse", "heartbeat", "heart-rate":
        self = .heartRate
      case "cadence", "Cadence", "RunCadence", "rpm": self = .cadence
      case "temp", "temperature", "Temperature", "airtemp": self = .temperature
      default: return nil
      }
    }

    /// A heart rate of 0 only says that there was no strap.
    func isMeasured(_ text: String) -> Bool { self != .heartRate || text.decimalValue != 0 }

    fileprivate var bit: Int { 1 << rawValue }

    var facet: Facet {
      switch self {
      case .heartRate: .gpxPointHeartRates
      case .cadence: .gpxPointCadences
      case .power: .gpxPointPowers
      case .temperature: .gpxPointTemperatures
      case .speed: .gpxPointSpeeds
      }
    }
  }
}

extension GPX.Point {
  /// Calls `reading` with the text of each sensor's first value, and `other` with all else in the extensions.
  @_spi(Plugins) public func forEachReading(
    _ reading: (GPX.Sensor, String) -> Void, other: (Markup.Name, String) -> Void
  ) {
    // A bit for each sensor, since this runs for every point of a track.
    var seen = 0
    if let speed = content[.speed], speed.isDecimal {
      reading(.speed, speed)
      seen = GPX.Sensor.speed.bit
    }
    extensions.forEachValue { name, text in
      guard let sensor = GPX.Sensor(elementNamed: name.local), let number = text.plainDecimal else {
        return text.isEmpty ? () : other(name, text)
      }
      // Some programs write a reading in two extensions.
      guard seen & sensor.bit == 0 else {
        return firstReading(of: sensor) == number.decimalValue ? () : other(name, text)
      }
      seen |= sensor.bit
      reading(sensor, number)
    }
  }

  private func firstReading(of sensor: GPX.Sensor) -> Double? {
    var first = sensor == .speed ? content[.speed]?.decimalValue : nil
    extensions.forEachValue { name, text in
      if first == nil, GPX.Sensor(elementNamed: name.local) == sensor { first = text.plainDecimal?.decimalValue }
    }
    return first
  }
}

extension String {
  /// The text without blanks around it, if that is a decimal.
  fileprivate var plainDecimal: String? {
    if isDecimal { return self }
    return trimmed.isDecimal ? trimmed : nil
  }
}
