@_spi(Plugins) import FerryKit

extension Place {
  /// Takes out the fields, with the means and the totals that were worked out from them.
  ///
  /// Its original is given up if that could still hold one of them.
  @_spi(Plugins) public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    let going = fields.filter(selection.removes)
    let isPlain = original.piece((any Sendable).self) is any PlainPiece
    guard !isHeader else {
      // A header's piece may name a folder, or give the bounds, without a field that says so.
      return going.isEmpty && (isPlain || !(selection.removesPosition || selection.removesField(named: "folder")))
    }
    guard !going.isEmpty else { return true }
    let before = withoutRest
    for index in children.indices { _ = children[index].removeFields(selection, context) }
    children.removeAll { $0.shapes.isEmpty }
    removeMembers(among: going, selection)
    removePointValues(among: going, selection)
    removeTotals(among: going)
    let isOfRest = original.rest.contains(where: selection.removes)
    // A text is found wherever it stands. A number may be anywhere in a device's messages.
    let hasOnlyLostTexts = going.allSatisfy { $0.value.text != nil }
    guard isOfRest || (withoutRest != before && !isPlain && !hasOnlyLostTexts) else { return true }
    let revision = original.revision
    original = Original(nil, rest: original.rest.filter { !selection.removes($0) })
    original.revision = revision
    return true
  }

  private mutating func removeMembers(among going: [RecordField], _ selection: FieldSelection) {
    func isGoing(_ name: String, _ facet: Facet) -> Bool { going.contains { $0.name == name && $0.facet == facet } }
    if isGoing("name", .name) { name = nil }
    if isGoing("summary", .summary) { summary = nil }
    if isGoing("link", .link) { link = nil }
    if isGoing("time", .gpxTime) { time = nil }
    if isGoing("symbol", .gpxSymbol) { symbol = nil }
    if isGoing("folder", .placeFolder) { folder = [] }
    let readings = Points.Reading.allCases.filter { reading in going.contains { $0.facet == reading.facet } }
    let members: Set<Facet> = [.name, .summary, .link, .gpxTime, .gpxSymbol, .placeFolder, .coordinate, .gpxElevation]
    let names = Set(going.filter { !members.contains($0.facet) && !$0.facet.isWithin(.gpxPoints) }.map(\.name))
    properties.removeAll { property in
      names.contains(property.name) || (selection.removesPosition && property.isCopyOfLine)
        || readings.contains { $0.isMentioned(in: property.name) && selection.dropsByName }
    }
    shapes = shapes.compactMap { shape in
      guard case .point(let position, let elevation) = shape else { return shape }
      return selection.removesPosition
        ? nil : .point(position, elevation: isGoing("elevation", .gpxElevation) ? nil : elevation)
    }
    if names.contains("subsport") { activity.subsport = nil }
    if names.contains("zone") { activity.zoneOffset = nil }
    if names.contains("device.name") { activity.deviceName = nil }
    if names.contains("device.model") { activity.deviceModel = nil }
    if names.contains("device.serial") { activity.deviceSerial = nil }
    if names.contains("device.version") { activity.deviceVersion = nil }
  }

  private mutating func removePointValues(among going: [RecordField], _ selection: FieldSelection) {
    let facets = Set(going.map(\.facet))
    let names = Set(going.map(\.name))
    let readings = Points.Reading.allCases.filter { facets.contains($0.facet) }
    for index in shapes.indices {
      shapes[index].changeRuns { runs in
        for run in runs.indices {
          if selection.removesPosition { runs[run].coordinates = runs[run].coordinates.map { _ in nil } }
          if facets.contains(.gpxPointTimes) { runs[run].times = Points.Column() }
          if facets.contains(.gpxPointNames) { runs[run].names = Points.Column() }
          for reading in readings { runs[run][reading] = Points.Column() }
          runs[run].properties = runs[run].properties.filter { name, _ in
            !names.contains("points.\(name)")
              && !(selection.dropsByName && readings.contains { $0.isMentioned(in: name) })
          }
        }
      }
    }
    // Points of which nothing is left are no line.
    shapes.removeAll { !$0.runs.isEmpty && selection.removesPosition && $0.runs.allSatisfy(\.hasOnlyPositions) }
  }

  private mutating func removeTotals(among going: [RecordField]) {
    let facets = Set(going.map(\.facet))
    let names = Set(going.map(\.name))
    if names.contains("laps") {
      laps = []
      activity.totals = nil
    }
    let ofReadings = Points.Reading.allCases.filter { facets.contains($0.facet) }.flatMap(\.totals)
    for total in Lap.Total.all where facets.contains(total.facet) || ofReadings.contains(total) {
      for index in laps.indices { laps[index][total] = nil }
      activity.totals?[total] = nil
    }
    let losesStarts = facets.contains(.gpxPointTimes) || names.contains("laps.start")
    if losesStarts { activity.totals?.start = nil }
    for index in laps.indices {
      if losesStarts { laps[index].start = nil }
      if names.contains("laps.resting") { laps[index].isResting = false }
      if names.contains("laps.phase") { laps[index].phase = nil }
      if names.contains("laps.trigger") { laps[index].trigger = nil }
    }
  }
}

extension Points {
  fileprivate var hasOnlyPositions: Bool { self == Points(coordinates) }
}

extension Points.Reading {
  /// The numbers of a lap that are worked out from it.
  fileprivate var totals: [Place.Lap.Total] {
    switch self {
    case .heartRate: [.meanHeartRate, .topHeartRate]
    case .cadence: [.meanCadence, .topCadence]
    case .power: [.meanPower, .topPower]
    case .speed: [.meanSpeed, .topSpeed]
    case .elevation: [.climb, .descent]
    case .temperature, .distance: []
    }
  }

  /// Whether a value of this name is of the reading, or is worked out from it, as `AvgHeartRate` and `max_hr` are.
  @_spi(Plugins) public func isMentioned(in name: String) -> Bool {
    let stems: [String] =
      switch self {
      case .heartRate: ["heart", "hr", "bpm", "puls"]
      case .cadence: ["cad", "rpm"]
      case .power: ["power", "watt", "pwr"]
      case .temperature: ["temp", "atemp", "wtemp"]
      case .speed: ["speed", "pace"]
      case .elevation: ["ele", "alt", "climb", "ascent", "descent"]
      case .distance: ["dist"]
      }
    let words = HeadingWords(name).finerWords.map {
      $0.trimmingPrefix("avg").trimmingPrefix("max").trimmingPrefix("min")
    }
    return words.contains { word in stems.contains(where: word.hasPrefix) } && !words.contains("href")
  }
}
