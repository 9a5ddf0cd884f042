import FerryKit
import FerryXMLKit

extension GPX {
  /// A reading that points have in their extensions, under the names that devices and services customarily use.
  enum Sensor: CaseIterable {
    case heartRate, cadence, power, temperature, speed

    init?(elementNamed local: String) {
      switch local {
      case "hr", "heartrate", "heart_rate", "HeartRate", "heartRate": self = .heartRate
      case "cad", "cadence", "Cadence", "RunCadence": self = .cadence
      case "power", "Power", "PowerInWatts", "watts", "Watts": self = .power
      case "atemp", "temp", "temperature", "Temperature": self = .temperature
      case "speed", "Speed": self = .speed
      default: return nil
      }
    }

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
  func forEachReading(_ reading: (GPX.Sensor, String) -> Void, other: (Markup.Name, String) -> Void) {
    var seen: [GPX.Sensor] = []
    if let speed = content[.speed], speed.isDecimal {
      reading(.speed, speed)
      seen.append(.speed)
    }
    extensions.forEachValue { name, text in
      guard let sensor = GPX.Sensor(elementNamed: name.local), !seen.contains(sensor), text.trimmed.isDecimal else {
        return text.isEmpty ? () : other(name, text)
      }
      seen.append(sensor)
      reading(sensor, text.trimmed)
    }
  }
}
