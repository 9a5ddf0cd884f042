import FerryKit
@_spi(Plugins) import FerryPlaces

extension DeviceFormat {
  static let longestCourseName: Int = 15
  private static let longestPointName: Int = 10

  /// What TCX's schema allows.
  static let tcx: DeviceFormat = {
    let any = Scale(-.greatestFiniteMagnitude ... .greatestFiniteMagnitude)
    let heartRate = Scale(1...255, stepsPerUnit: 1)
    let cadence = Scale(0...254, stepsPerUnit: 1)
    let short = Scale(0...65535, stepsPerUnit: 1)
    var format = DeviceFormat("TCX")
    format.readings = [
      .elevation: any, .distance: any, .speed: any, .heartRate: heartRate, .cadence: cadence, .power: short,
    ]

    format.course.name = { $0.asTCXName(ofLength: longestCourseName) }
    format.course.standInName = "Course"
    format.course.summary = \.nonBlank
    format.course.lapTotals = [
      .duration: any, .distance: any, .meanHeartRate: heartRate, .topHeartRate: heartRate, .meanCadence: cadence,
    ]

    format.activity.summary = \.nonBlank
    format.activity.sport = { sport in sport == "e_biking" ? "cycling" : TCX.sports.first { $0.value == sport }?.value }
    format.activity.lapTotals = format.course.lapTotals.merging([
      .calories: short, .meanSpeed: any, .topSpeed: any, .topCadence: cadence, .meanPower: short, .topPower: short,
    ]) { own, _ in own }
    format.activity.lapTriggers = Set(TCX.triggers.map(\.value))
    format.details = \.fittingTCX

    format.coursePoint.name = { $0.asTCXName(ofLength: longestPointName) }
    format.coursePoint.standInName = "Point"
    format.coursePoint.summary = \.nonBlank
    format.coursePoint.elevation = any
    return format
  }()
}

extension Place.Activity {
  private static let largestZoneOffset: Int = 14 * 3600

  fileprivate var fittingTCX: Place.Activity {
    var fitted = Place.Activity()
    fitted.zoneOffset = zoneOffset.flatMap { offset in
      // A time spells its zone in hours and minutes, and `Z` is read as no zone.
      guard offset != 0, offset.magnitude <= Self.largestZoneOffset, offset.isMultiple(of: 60) else { return nil }
      return offset
    }
    fitted.deviceName = deviceName?.asTCXName(ofLength: .max)
    fitted.deviceModel = deviceModel.flatMap { (1...Int(UInt16.max)).contains($0) ? $0 : nil }
    fitted.deviceSerial = deviceSerial.flatMap { (1...Int(UInt32.max)).contains($0) ? $0 : nil }
    let hundredths = deviceVersion.map { ($0 * TCX.minorVersions).rounded() }
    fitted.deviceVersion = hundredths.flatMap { (1...Double(UInt16.max)).contains($0) ? $0 / TCX.minorVersions : nil }
    return fitted
  }
}

extension String {
  /// A name as the schema wants it: short, and without runs of blanks.
  func asTCXName(ofLength length: Int) -> String? {
    let words = split(whereSeparator: \.isWhitespace).joined(separator: " ")
    return String(UnicodeScalarView(words.unicodeScalars.prefix(length))).trimmed.nonBlank
  }
}
