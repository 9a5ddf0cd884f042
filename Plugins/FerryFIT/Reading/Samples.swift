import FerryKit
@_spi(Plugins) import FerryPlaces

/// The points that a leg's records come to. What the records of one definition hold is claimed once for all of them.
struct Samples {
  /// Where the values stand in the records of one definition.
  private final class Layout {
    let definition: Definition
    var position: (latitude: Definition.Slot, longitude: Definition.Slot)?
    var readings: [(reading: Points.Reading, field: Field, slot: Definition.Slot)] = []
    var packedMotion: Definition.Slot?
    var unclaimed: [Definition.Slot] = []
    /// Its records, if it has slots that are not claimed.
    var messages: [Message] = []

    init(_ definition: Definition, power developerFields: DeveloperFields?) {
      self.definition = definition
      if let north = definition.slot(of: Field.Record.latitude), let east = definition.slot(of: Field.Record.longitude)
      {
        position = (north, east)
      }
      for (reading, field) in Field.Record.readings {
        if let slot = definition.slot(of: field) { readings.append((reading, field, slot)) }
      }
      if var slot = definition.slots.first(where: { $0.isDevelopers && developerFields?[$0]?.isPower == true }),
        let description = developerFields?[slot]
      {
        slot.type = description.type
        readings.append((.power, description.field, slot))
      }
      packedMotion = definition.slot(of: Field.Record.packedMotion).flatMap { $0.size == Samples.packedSize ? $0 : nil }
      // An array has more than the first number that is read of it.
      var claimed = readings.map(\.slot).filter { $0.size == $0.type?.size }
      claimed += [position?.latitude, position?.longitude, packedMotion, definition.slot(of: .timestamp)].compactMap(
        \.self)
      unclaimed = definition.slots.filter { slot in !claimed.contains { $0.offset == slot.offset } }
    }
  }

  private static let packedSize: Int = 3
  private static let packedStepsPerSpeed: Double = 100
  private static let packedStepsPerMetre: Double = 16
  /// How far two fields of one reading may differ through rounding alone.
  private static let tolerance: Double = 0.25

  private(set) var segments: [Points] = []
  /// Whether two records of one second became one point.
  private(set) var hasJoinedRecords: Bool = false
  /// How many points there are in all.
  private(set) var count: Int = 0
  private var run: Points = Points()
  private var layouts: [Layout] = []
  private var layoutsByDefinition: [ObjectIdentifier: Layout] = [:]
  private var latestLayout: Layout?
  private var packedDistance: Int = 0
  /// Set if an app's field is the only power that the file has.
  private let developerPower: DeveloperFields?

  init(developerPower: DeveloperFields?) { self.developerPower = developerPower }

  /// Makes the next record start a segment.
  var isAtFirstPointOfRun: Bool { run.count == 1 }

  /// Makes room for so many points in the segment at hand.
  mutating func reserveCapacity(_ count: Int) { run.reserveCapacity(count) }

  mutating func pause() {
    if run.count > 0 { segments.append(run) }
    run = Points()
  }

  mutating func add(_ record: Message, leaving rest: inout MessageRest) {
    let layout = layout(of: record.definition)
    if !layout.unclaimed.isEmpty { layout.messages.append(record) }
    let position = position(in: record, layout, leaving: &rest)
    let time = record.time
    if time == nil, record.seconds != nil, let slot = record.definition.slot(of: .timestamp) {
      rest.add([slot], of: [record])
    }
    let isJoined = completesLast(record, at: time, hasPosition: position != nil, layout)
    let index = isJoined ? run.count - 1 : run.append(position)
    hasJoinedRecords = hasJoinedRecords || isJoined
    if isJoined, let position { run.coordinates[index] = position }
    if !isJoined { count += 1 }
    run.times[index] = time
    if let slot = layout.packedMotion { unpack(record.bytes(in: slot), at: index) }
    for (reading, field, slot) in layout.readings {
      // A heart rate of 0 only says that there was no strap.
      guard let value = record.value(of: field, in: slot), value != 0 || reading != .heartRate else { continue }
      if let earlier = run[reading, at: index], abs(earlier - value) > Self.tolerance {
        rest.add(layout.readings.filter { $0.reading == reading }.prefix(1).map(\.slot), of: [record])
      }
      run[reading][index] = value
    }
  }

  /// Ends the last segment, and hands over the slots that no layout has claimed.
  mutating func finish(leaving rest: inout MessageRest) {
    pause()
    for layout in layouts { rest.add(layout.unclaimed, of: layout.messages) }
  }

  private mutating func layout(of definition: Definition) -> Layout {
    if let latestLayout, latestLayout.definition === definition { return latestLayout }
    let known = layoutsByDefinition[ObjectIdentifier(definition)]
    let layout = known ?? Layout(definition, power: developerPower)
    if known == nil {
      layouts.append(layout)
      layoutsByDefinition[ObjectIdentifier(definition)] = layout
    }
    latestLayout = layout
    return layout
  }

  private func position(in record: Message, _ layout: Layout, leaving rest: inout MessageRest) -> Coordinate? {
    guard let (latitude, longitude) = layout.position else { return nil }
    let north = record.number(in: latitude)
    let east = record.number(in: longitude)
    if let north, let east, let position = Profile.position(north: north, east: east) { return position }
    if north != nil || east != nil { rest.add([latitude, longitude], of: [record]) }
    return nil
  }

  /// Some apps spread one second over two records.
  private func completesLast(_ record: Message, at time: Date?, hasPosition: Bool, _ layout: Layout) -> Bool {
    let last = run.count - 1
    guard last >= 0, time != nil, run.times[last] == time, hasPosition == (run.coordinates[last] == nil) else {
      return false
    }
    return layout.readings.allSatisfy { record.number(in: $0.slot) == nil || run[$0.reading][last] == nil }
  }

  private mutating func unpack(_ bytes: ArraySlice<UInt8>, at index: Int) {
    guard !bytes.allSatisfy({ $0 == .max }), case let numbers = Array(bytes).twelveBitNumbers else { return }
    packedDistance += (numbers[1] - packedDistance) & 0xFFF
    run[.speed][index] = Double(numbers[0]) / Self.packedStepsPerSpeed
    run[.distance][index] = Double(packedDistance) / Self.packedStepsPerMetre
  }
}
