@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

// All values have been fitted.
extension XMLWriter {
  private static let flushSize: Int = 1 << 16

  mutating func writeActivity(_ activity: DeviceActivity, id: String, to sink: ByteSink, _ context: HandlerContext)
    throws
  {
    let sport = TCX.sports.first { $0.value == activity.details[property: "type"] }?.key
    let isRun = sport == "Running"
    start("Activity")
    attribute("Sport", sport ?? "Other")
    leaf("Id", id)
    var run = 0
    var index = 0
    for (number, lap) in activity.laps.enumerated() {
      let nextStart = activity.laps.dropFirst(number + 1).first?.start ?? .distantFuture
      startLap(lap, isRun: isRun)
      while run < activity.segments.count {
        let points = activity.segments[run]
        let end = (index..<points.count).first { points.times[$0] ?? nextStart >= nextStart } ?? points.count
        try writeTrack(points, index..<end, isRun: isRun, to: sink, context)
        index = end
        guard end == points.count else { break }
        run += 1
        index = 0
      }
      endLap(lap, isRun: isRun)
    }
    leaf("Notes", activity.details.summary)
    if activity.details.activity.hasDevice { writeDevice(of: activity.details.activity) }
    end("Activity")
  }

  mutating func writeCourse(_ activity: DeviceActivity, to sink: ByteSink, _ context: HandlerContext) throws {
    let points = activity.segments[0]
    start("Course")
    leaf("Name", activity.details.name)
    for lap in activity.laps {
      start("Lap")
      leaf("TotalTimeSeconds", number: lap.duration)
      leaf("DistanceMeters", number: lap.distance)
      if activity.laps.count == 1 {
        write(points.coordinates[0], as: "BeginPosition")
        write(points.coordinates[points.count - 1], as: "EndPosition")
      }
      writeEffort(of: lap)
      leaf("Cadence", number: lap.meanCadence)
      end("Lap")
    }
    try writeTrack(points, 0..<points.count, isRun: false, to: sink, context)
    leaf("Notes", activity.details.summary)
    for point in activity.coursePoints { writeCoursePoint(point.place) }
    end("Course")
  }

  private mutating func startLap(_ lap: Place.Lap, isRun: Bool) {
    start("Lap")
    attribute("StartTime", lap.start.map(Timestamp.exactText))
    leaf("TotalTimeSeconds", number: lap.duration)
    leaf("DistanceMeters", number: lap.distance)
    leaf("MaximumSpeed", number: lap.topSpeed)
    // The schema wants calories and a trigger, and these two read back as none.
    leaf("Calories", number: lap.calories ?? 0)
    writeEffort(of: lap)
    if !isRun { leaf("Cadence", number: lap.meanCadence) }
    leaf("TriggerMethod", TCX.triggers.first { $0.value == lap.trigger }?.key ?? "Manual")
  }

  private mutating func endLap(_ lap: Place.Lap, isRun: Bool) {
    let runCadence = isRun ? lap.meanCadence : nil
    if [lap.meanSpeed, lap.topCadence, runCadence, lap.meanPower, lap.topPower].contains(where: { $0 != nil }) {
      start("Extensions")
      start("ns3:LX")
      leaf("ns3:AvgSpeed", number: lap.meanSpeed)
      leaf("ns3:AvgRunCadence", number: runCadence)
      leaf(isRun ? "ns3:MaxRunCadence" : "ns3:MaxBikeCadence", number: lap.topCadence)
      leaf("ns3:AvgWatts", number: lap.meanPower)
      leaf("ns3:MaxWatts", number: lap.topPower)
      end("ns3:LX")
      end("Extensions")
    }
    end("Lap")
  }

  private mutating func writeEffort(of lap: Place.Lap) {
    write(heartRate: lap.meanHeartRate, as: "AverageHeartRateBpm")
    write(heartRate: lap.topHeartRate, as: "MaximumHeartRateBpm")
    leaf("Intensity", lap.isResting ? "Resting" : "Active")
  }

  private mutating func writeDevice(of activity: Place.Activity) {
    let hundredths = ((activity.deviceVersion ?? 0) * TCX.minorVersions).rounded()
    start("Creator")
    attribute("xmlns:xsi", Markup.schemaInstance)
    attribute("xsi:type", "Device_t")
    leaf("Name", activity.deviceName ?? TCX.unknownDevice)
    leaf("UnitId", String(activity.deviceSerial ?? 0))
    leaf("ProductID", String(activity.deviceModel ?? 0))
    start("Version")
    leaf("VersionMajor", number: (hundredths / TCX.minorVersions).rounded(.down))
    leaf("VersionMinor", number: hundredths.truncatingRemainder(dividingBy: TCX.minorVersions))
    end("Version")
    end("Creator")
  }

  private mutating func writeTrack(
    _ points: Points, _ range: Range<Int>, isRun: Bool, to sink: ByteSink, _ context: HandlerContext
  ) throws {
    guard !range.isEmpty else { return }
    start("Track")
    for index in range {
      let cadence = points[.cadence][index]?.shortDecimalText
      let speed = points[.speed][index]?.shortDecimalText
      let power = points[.power][index]?.shortDecimalText
      start("Trackpoint")
      leaf("Time", points.times[index].map(Timestamp.exactText))
      write(points.coordinates[index], as: "Position")
      leaf("AltitudeMeters", points[.elevation][index]?.shortDecimalText)
      leaf("DistanceMeters", points[.distance][index]?.shortDecimalText)
      write(heartRate: points[.heartRate][index], as: "HeartRateBpm")
      if !isRun { leaf("Cadence", cadence) }
      if speed != nil || power != nil || (isRun && cadence != nil) {
        start("Extensions")
        start("ns3:TPX")
        leaf("ns3:Speed", speed)
        if isRun { leaf("ns3:RunCadence", cadence) }
        leaf("ns3:Watts", power)
        end("ns3:TPX")
        end("Extensions")
      }
      end("Trackpoint")
      if count > Self.flushSize { try flush(to: sink, context) }
    }
    end("Track")
  }

  private mutating func writeCoursePoint(_ point: Place) {
    guard case .point(let coordinate, let elevation) = point.shapes.first else { return }
    start("CoursePoint")
    leaf("Name", point.name)
    leaf("Time", point.time.map(Timestamp.exactText))
    write(coordinate, as: "Position")
    leaf("AltitudeMeters", number: elevation)
    leaf("PointType", point.symbol ?? CoursePointKind.names[0])
    leaf("Notes", point.summary)
    end("CoursePoint")
  }

  private mutating func leaf(_ name: StaticString, number: Double?) { leaf(name, number?.shortDecimalText) }

  private mutating func write(_ position: Coordinate?, as name: StaticString) {
    guard let position else { return }
    start(name)
    leaf("LatitudeDegrees", position.latitude.decimalText)
    // The schema has only one name for that meridian.
    leaf("LongitudeDegrees", (position.longitude == 180 ? -180 : position.longitude).decimalText)
    end(name)
  }

  private mutating func write(heartRate: Double?, as name: StaticString) {
    guard let heartRate else { return }
    start(name)
    leaf("Value", heartRate.shortDecimalText)
    end(name)
  }
}
