@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

/// How far a record's way goes, how long it takes and how much it climbs.
package struct Measures {
  /// What tests and summaries call them.
  package static let names: [String] = ["distance", "duration", "climb"]
  package static let titles: [String: String] = [
    "distance": "the distance, as in 20km", "duration": "the time without pauses, as in 2h",
    "climb": "the climb, as in 500m",
  ]

  private(set) var values: [String: Double] = [:]
  /// How many of its positions are at 0, 0, and were passed over.
  private(set) var failedFixCount: Int = 0

  /// The jumps of its line that nothing could have made.
  private(set) var spikes: [Spikes.Spike] = []

  /// Takes what a record says itself or, if it says nothing, works out the way from the positions and times of its line.
  package init(of record: any FacetedRecord, with fields: [RecordField]) {
    var gauge = WayGauge()
    let derived = (record as? any DetailedRecord)?.derivedFields ?? []
    var lines: [RecordField.Sort: [[RecordField.Value]]] = [:]
    let lineFacet = fields.first { $0.isWhereItIs && $0.facet != .coordinate }?.facet
    for field in fields where field.topic == nil && lineFacet.map(field.facet.isWithin) == true {
      // The edge of an area is no way that anybody went.
      guard case .series(let series) = field.value, series.isOrdered else { continue }
      guard field.sort == .position || field.sort == .time, case let runs = series.runs else { continue }
      lines[field.sort] = runs
      if derived.isEmpty || (field.sort == .position && !derived.contains { $0.name == "distance" }) {
        for run in runs { gauge.add(run) }
      }
    }
    for (positions, times) in zip(lines[.position] ?? [], lines[.time] ?? []) where positions.count == times.count {
      let fixes = zip(positions, times).compactMap { position, time -> Spikes.Fix? in
        guard let coordinate = Coordinate(position), !coordinate.isFailedFix, case .time(let date) = time else {
          return nil
        }
        return (coordinate, date)
      }
      spikes += Spikes(among: fixes).all
    }
    failedFixCount = lines[.position, default: []].joined().count { Coordinate($0)?.isFailedFix == true }
    values["distance"] = gauge.distance
    values["duration"] = gauge.duration
    for field in derived where Self.names.contains(field.name) {
      if case .number(let number) = field.value { values[field.name] = number }
    }
    // Absurd values may add up to more than a number holds.
    values = values.filter(\.value.isFinite)
  }

  package var fields: [RecordField] {
    Self.names.compactMap { name in
      values[name].map { RecordField(name, .unknown, .number($0), title: Self.titles[name]) }
    }
  }
}

extension WayGauge {
  fileprivate mutating func add(_ run: [RecordField.Value]) {
    for value in run {
      switch value {
      case .position(let latitude, let longitude):
        if let position = Coordinate(latitude: latitude, longitude: longitude) { add(position: position) }
      case .time(let time): add(time: time)
      default: break
      }
    }
    pause()
  }
}
