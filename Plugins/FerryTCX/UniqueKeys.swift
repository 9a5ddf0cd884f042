@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Gives out what activities and courses are known by, of which the schema lets no two be equal.
final class UniqueKeys {
  /// How often each key has been asked for.
  private var uses: [String: Int] = [:]

  /// The time of the start in its zone, with a millisecond more for each earlier activity that started then.
  func id(ofActivityAt start: Date, zoneOffset: Int?) -> String {
    let unique = start + Double(use(Timestamp.exactText(of: start)) - 1) / 1000
    guard let zoneOffset else { return Timestamp.exactText(of: unique) }
    let minutes = abs(zoneOffset) / 60
    let zone = (zoneOffset < 0 ? "-" : "+") + (minutes / 60).zeroPadded(to: 2) + ":" + (minutes % 60).zeroPadded(to: 2)
    return Timestamp.exactText(of: unique + Double(zoneOffset)).dropLast() + zone
  }

  /// The name, with a number at its end if an earlier course has it.
  func name(ofCourse name: String) -> String {
    var candidate = name
    var count = use(name)
    while count > 1 {
      let number = " \(uses[name] ?? count)"
      candidate = (name.asTCXName(ofLength: DeviceFormat.longestCourseName - number.count) ?? "") + number
      count = use(candidate) > 1 ? use(name) : 1
    }
    return candidate
  }

  private func use(_ key: String) -> Int {
    uses[key, default: 0] += 1
    return uses[key] ?? 1
  }
}
