@_spi(Plugins) import FerryKit

extension Place: RememberingRecord {
  /// Makes a header: a piece of a file that is no place, such as a style or the start of a folder.
  ///
  /// - Parameters:
  ///   - piece: What the format's own writer needs.
  ///   - fields: What any other format loses with it, under facets that only that writer keeps.
  public static func header(_ piece: some Sendable, holding fields: [RecordField] = []) -> Place {
    var place = Place()
    place.original = Original(piece, rest: fields, isOfHeader: true)
    return place
  }

  /// The seconds by which ``shifted(by:)`` has moved its times. A writer moves those in its original too.
  @_spi(Plugins) public var timeShift: TimeInterval { original.revision.timeShift }

  /// Which of its parent's children it was when that was read.
  @_spi(Plugins) public var originalIndex: Int? { origin.value }

  /// Numbers the points, the laps and the children.
  public mutating func numberParts() {
    var pointCount = 0
    for index in shapes.indices where !shapes[index].runs.isEmpty {
      shapes[index].changeRuns { runs in
        for run in runs.indices {
          runs[run].origins.value = .consecutive(pointCount..<pointCount + runs[run].count)
          pointCount += runs[run].count
        }
      }
    }
    for index in laps.indices { laps[index].origin.value = index }
    for index in children.indices { children[index].origin.value = index }
  }
}
