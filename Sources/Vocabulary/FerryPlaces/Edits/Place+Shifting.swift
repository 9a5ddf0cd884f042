import FerryBasics
@_spi(Plugins) import FerryKit

extension Place {
  /// The place with all its times moved: its own, and those of its points, laps, children and properties.
  public func shifted(by seconds: TimeInterval) -> Place {
    guard seconds != 0 else { return self }
    var place = self
    place.original.revision.timeShift += seconds
    place.time? += seconds
    place.activity.totals?.start? += seconds
    for index in laps.indices { place.laps[index].start? += seconds }
    for index in properties.indices { place.properties[index].text = properties[index].text.shiftingTime(by: seconds) }
    for index in shapes.indices {
      place.shapes[index].changeRuns { runs in
        for run in runs.indices { runs[run].times.change { $0 + seconds } }
      }
    }
    place.children = children.map { $0.shifted(by: seconds) }
    return place
  }
}

extension String {
  /// The timestamp that this is, moved by so many seconds and in UTC. Any other text stays as it is.
  @_spi(Plugins) public func shiftingTime(by seconds: TimeInterval) -> String {
    Timestamp(trimmed).map { Timestamp.exactText(of: $0.date + seconds) } ?? self
  }
}
