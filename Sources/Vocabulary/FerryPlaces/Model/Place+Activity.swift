@_spi(Plugins) import Ferry
import FerryBasics

extension Place {
  /// What a device says of a recording as a whole. The sport is the place's property `type`.
  public struct Activity: Hashable, Sendable {
    /// The device's own totals, which may say more than the laps do.
    public var totals: Lap?
    /// The kind of the sport, such as "mountain" for cycling.
    public var subsport: String?
    /// The seconds by which local time was ahead of UTC.
    public var zoneOffset: Int?
    /// The device, with its maker: "Garmin Edge 530".
    public var deviceName: String?
    /// The number that its maker gives the model.
    public var deviceModel: Int?
    /// The device's serial number.
    public var deviceSerial: Int?
    /// The version of its software, such as 9.75.
    public var deviceVersion: Double?
    /// Whether it is a leg of the same event as the activity before it, as in a triathlon.
    public var isLaterLeg: Bool = false

    /// Makes one that says nothing.
    public init() {}

    /// Whether it says anything of the device.
    @_spi(Plugins) public var hasDevice: Bool {
      deviceName != nil || deviceModel != nil || deviceSerial != nil || deviceVersion != nil
    }
  }
}

extension Place {
  private static let device: RecordField.Topic = .init("device", .placeActivity, title: "the device", role: .fileDetail)
  private static let zone: RecordField.Topic = .init("zone", .placeActivity, title: "the time zone", role: .fileDetail)
  private static let lapStarts: Facet = Facet.placeLaps.part("start", title: "starts of laps")
  private static let lapRests: Facet = Facet.placeLaps.part("resting", title: "which laps are rests")
  private static let lapPhases: Facet = Facet.placeLaps.part("phase", title: "the workout's phases")
  private static let lapTriggers: Facet = Facet.placeLaps.part("trigger", title: "what ended each lap")

  /// Whether ``activityFields`` has any under `Facet.placeActivity`.
  var hasActivityDetails: Bool { activity.subsport != nil || activity.zoneOffset != nil || activity.hasDevice }

  /// The fields of the laps and of the activity.
  var activityFields: [RecordField] {
    guard !laps.isEmpty || hasActivity else { return [] }
    var fields = lapFields + totalFields
    fields.add("subsport", .placeActivity, text: activity.subsport, title: "the kind of sport")
    let details: [(String, RecordField.Topic, RecordField.Value?)] = [
      ("zone", Self.zone, activity.zoneOffset.map { .number(Double($0)) }),
      ("device.name", Self.device, activity.deviceName.map { .text($0) }),
      ("device.model", Self.device, activity.deviceModel.map { .number(Double($0)) }),
      ("device.serial", Self.device, activity.deviceSerial.map { .number(Double($0)) }),
      ("device.version", Self.device, activity.deviceVersion.map { .number($0) }),
    ]
    for case (let name, let topic, let value?) in details { fields.append(RecordField(name, about: topic, value)) }
    return fields
  }

  private var lapFields: [RecordField] {
    guard !laps.isEmpty else { return [] }
    // The laps themselves are only counted. What they hold is in the parts.
    let count = laps.count
    let whole = RecordField.Series(count: count, of: "lap", values: { Array(repeating: true, count: count) })
    var fields = [RecordField("laps", .placeLaps, .series(whole))]
    func add(_ facet: Facet, _ value: (Lap) -> RecordField.Value?) {
      let slots = laps.map(value)
      let values = slots.compactMap(\.self)
      guard !values.isEmpty else { return }
      let series = RecordField.Series(count: values.count, of: "lap", runs: { [values] })
        .inRows(count) { slots.indices.filter { slots[$0] != nil } }
      let topic = RecordField.Topic(String(facet.name.trimmingPrefix("place.")), facet, title: facet.title)
      let field = RecordField(topic.name, about: topic, .series(series))
      fields.append(facet == Self.lapStarts ? field.ofSort(.time) : field)
    }
    if !hasImpliedLapStarts { add(Self.lapStarts) { $0.start.map { .time($0) } } }
    for total in Lap.Total.all {
      // Devices and formats write 0 calories for none.
      add(total.facet) { $0[total].flatMap { total == .calories && $0 == 0 ? nil : .number($0) } }
    }
    add(Self.lapRests) { $0.isResting ? .text("rest") : nil }
    add(Self.lapPhases) { $0.phase.map { .text($0) } }
    add(Self.lapTriggers) { $0.trigger.map { .text($0) } }
    return fields
  }

  /// Those of the device's totals that its laps do not come to.
  private var totalFields: [RecordField] {
    guard let totals = activity.totals else { return [] }
    let sum = Lap(summing: laps)
    return Lap.Total.all.compactMap { total in
      guard let value = totals[total], sum[total].map({ abs($0 - value) > total.tolerance }) ?? (value != 0) else {
        return nil
      }
      let topic = RecordField.Topic("totals.\(total.name)", total.facet, title: "\(total.noun) of the whole")
      return RecordField(topic.name, about: topic, .number(value))
    }
  }

  /// Whether this is a course whose laps just follow one another from its start, so that a format need not say when.
  private var hasImpliedLapStarts: Bool {
    guard case .route(let run) = shapes.first, var next = run.times[0] else { return false }
    return laps.allSatisfy { lap in
      defer { next += lap.duration ?? 0 }
      return abs((lap.start ?? next).timeIntervalSince(next)) <= 1
    }
  }
}
