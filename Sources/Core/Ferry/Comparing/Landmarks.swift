@_spi(Plugins) import FerryBasics

/// Where and when a record is, by which it is known when its name has changed.
struct Landmarks {
  /// A square of the map, about ten metres high.
  struct Cell: Hashable {
    private static let perDegree: Double = 10_000

    let row: Int
    let column: Int

    init?(_ value: RecordField.Value?) {
      guard case .position(let latitude, let longitude) = value,
        let row = Int(exactly: (latitude * Self.perDegree).rounded()),
        let column = Int(exactly: (longitude * Self.perDegree).rounded())
      else { return nil }
      self.init(row: row, column: column)
    }

    private init(row: Int, column: Int) {
      self.row = row
      self.column = column
    }

    /// The cell itself, and then the eight around it.
    var neighbourhood: [Cell] {
      [0, -1, 1].flatMap { down in [0, -1, 1].map { Cell(row: row + down, column: column + $0) } }
    }
  }

  /// Its own position, and then those of its further shapes and of the records that it has taken in.
  private(set) var cells: [Cell] = []
  /// Its first time, in whole seconds.
  private(set) var second: Double?
  /// Whether it has a series, as a line has and a point does not.
  private(set) var isExtended: Bool = false

  init(of record: ComparedRecord) {
    var starts: [Cell] = []
    // The times of a line's points are a part of the facet that their positions are under.
    var lineFacet: Facet = .coordinate
    for field in record.fields {
      switch field.value {
      case .position where field.facet == .coordinate:
        cells += Cell(field.value).map { [$0] } ?? []
      case .time(let time):
        second = second ?? time.timeIntervalSince1970.rounded(.down)
      case .series(let series) where field.isWhereItIs:
        lineFacet = field.facet
        isExtended = true
        starts += series.runs.compactMap { Cell($0.first) }
      case .series(let series) where field.topic == nil && field.facet.whole == lineFacet && field.sort == .time:
        guard second == nil, case .time(let time) = series.runs.joined().first else { continue }
        second = time.timeIntervalSince1970.rounded(.down)
      default:
        break
      }
    }
    // A line's own position is its first start.
    if let own = starts.firstIndex(where: { $0 == cells.first }) { starts.remove(at: own) }
    cells += starts
  }
}
