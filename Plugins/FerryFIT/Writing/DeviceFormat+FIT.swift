import FerryKit
@_spi(Plugins) import FerryPlaces

extension DeviceFormat {
  /// What FIT can hold.
  static let fit: DeviceFormat = {
    var format = DeviceFormat("FIT")
    format.times = Profile.possibleTimes
    format.hasWholeSeconds = true
    format.hasOneClock = true
    format.position = { position in
      Profile.position(north: Profile.semicircles(position.latitude), east: Profile.semicircles(position.longitude))
        ?? position
    }
    for (reading, field) in Field.Record.readings { format.readings[reading] = field.scaleOfValues }
    format.readings[.heartRate] = Scale(1...BaseType.unsigned8.range.upperBound, stepsPerUnit: 1)

    format.activity.sport = { Profile.number(ofSport: $0) == nil ? nil : $0 }
    for (total, field) in Field.Lap.totals { format.activity.lapTotals[total] = field.scaleOfValues }
    for total in [Place.Lap.Total.meanHeartRate, .topHeartRate] {
      format.activity.lapTotals[total] = format.readings[.heartRate]
    }
    format.activity.lapTriggers = Set(Profile.triggers.compactMap(\.self))
    format.activity.lapPhases = Set(Profile.intensities.compactMap(\.phase))
    format.details = \.fittingFIT

    format.course = format.activity
    format.course.name = \.fittingFIT.nonBlank
    format.course.standInName = "Course"
    format.coursePoint.name = \.fittingFIT.nonBlank
    format.coursePointKindCount = CoursePointKind.allNames.count

    format.waypoint.name = \.fittingFIT.nonBlank
    format.waypoint.summary = \.fittingFIT.nonBlank
    format.waypoint.elevation = Field.Location.elevation.scaleOfValues
    return format
  }()
}

extension Field {
  fileprivate var scaleOfValues: DeviceFormat.Scale { DeviceFormat.Scale(range, stepsPerUnit: scale) }

  /// A number that stands for a thing, if the field has it.
  fileprivate func fitting(_ number: Int?) -> Int? {
    number.flatMap { $0 > 0 && range.contains(Double($0)) ? $0 : nil }
  }
}

extension Place.Activity {
  fileprivate var fittingFIT: Place.Activity {
    var fitted = self
    fitted.subsport = Profile.number(ofSubsport: subsport) == nil ? nil : subsport
    fitted.zoneOffset = zoneOffset ?? 0
    let parts = Profile.parts(ofDeviceName: deviceName)
    fitted.deviceName = Profile.deviceName(maker: parts.maker, product: parts.product?.fittingFIT.nonBlank)
    fitted.deviceModel = Field.FileID.product.fitting(deviceModel)
    fitted.deviceSerial = Field.FileID.serial.fitting(deviceSerial)
    let version = Field.Device.version
    fitted.deviceVersion = deviceVersion.flatMap {
      version.range.contains($0) ? version.stored($0) / version.scale : nil
    }
    return fitted
  }
}
