@_spi(Plugins) import FerryPlaces
import TestSupport

/// 2024-03-09T14:00:00Z and some seconds.
func moment(_ seconds: Double) -> Date { Date(timeIntervalSince1970: 1_709_992_800 + seconds) }

/// A position some steps of about eleven metres north and east of a fixed one.
func spot(_ north: Double, _ east: Double = 0) -> Coordinate {
  Coordinate(latitude: 47.5 + north / 10_000, longitude: 8.25 + east / 10_000) ?? spot(0)
}

extension Points {
  /// A run northwards, with a point each ten seconds if it has a start.
  init(from first: Int = 0, count: Int, timed: Bool) {
    self.init((first..<first + count).map { spot(Double($0)) })
    for index in 0..<count where timed { times[index] = moment(Double(first + index) * 10) }
  }
}

extension Place {
  /// Changes each run of the first shape.
  mutating func changeLine(_ change: (inout Points) -> Void) {
    var runs = shapes[0].runs
    for index in runs.indices { change(&runs[index]) }
    switch shapes[0] {
    case .route: shapes[0] = .route(runs[0])
    case .track: shapes[0] = .track(runs)
    case .polygon: shapes[0] = .polygon(runs)
    case .point: break
    }
  }
}

extension RecordGenerator<Place> {
  private static let ofAnyPlace: [Change] = [
    { place, word, _ in place.name = word },
    { place, word, _ in place.summary = word + "\nmore" },
    { place, _, number in place.link = "https://example.org/\(number)" },
    { place, _, number in place.time = moment(Double(number) + 0.5) },
    { place, word, _ in place.symbol = word },
    { place, word, _ in place.folder = ["Trips", word] },
    { place, word, _ in place[property: "type"] = word },
    { place, word, _ in place.properties.append(Place.Property("surface", word)) },
    { place, _, number in place.properties.append(Place.Property("rank", "\(number)", isLiteral: true)) },
    { place, _, number in place.properties.append(Place.Property("zip", "00\(number)")) },
  ]

  private static let ofLines: [Change] =
    Points.Reading.allCases.map { reading in
      { place, _, number in
        place.changeLine { run in
          for index in 0..<run.count { run[reading][index] = Double(number * 7 + index) + 0.125 }
        }
      }
    } + [
      { place, word, _ in place.changeLine { $0.names[1] = word } },
      { place, word, _ in place.changeLine { $0.properties["surface", default: Points.Column()][0] = word } },
      { place, _, _ in place.changeLine { $0.coordinates[1] = nil } },
    ]

  /// Two laps, of which the first gets a change.
  private static func ofLaps(_ change: @escaping @Sendable (inout Place.Lap, Int) -> Void) -> Change {
    { place, _, number in
      if place.laps.isEmpty {
        place.laps = [0, 20].map { Place.Lap(start: moment($0)) }
        for index in place.laps.indices { place.laps[index].duration = 20 }
      }
      change(&place.laps[0], number)
    }
  }

  static var point: Self {
    Self(
      bare: Place(name: "Gate", shapes: [.point(spot(0))]),
      changes: ofAnyPlace + [
        { place, _, number in place.shapes[0] = .point(spot(1.0 / 3), elevation: Double(number) + 0.125) },
        { place, _, number in place.shapes.append(.point(spot(Double(number) * 10))) },
      ])
  }

  static var activity: Self {
    let totals: [Place.Lap.Total] = [
      .distance, .calories, .meanHeartRate, .topHeartRate, .meanSpeed, .topSpeed, .meanCadence, .topCadence, .meanPower,
      .topPower, .climb, .descent,
    ]
    let ofDevice: [Change] = [
      { place, _, _ in place[property: "type"] = "running" },
      { place, _, _ in place.activity.subsport = "trail" },
      { place, _, _ in place.activity.zoneOffset = 7200 },
      { place, _, _ in place.activity.deviceName = "Garmin Edge 530" },
      { place, _, number in place.activity.deviceSerial = 3_000_000_000 + number },
      { place, _, number in place.activity.deviceVersion = Double(number) + 0.25 },
      { place, _, _ in place.shapes[0] = .track(place.shapes[0].runs + [Points(from: 20, count: 3, timed: true)]) },
      { place, _, _ in place.changeLine { $0.times[2] = nil } },
      { place, _, _ in place.changeLine { $0.times[1] = $0.times[1].map { $0 + 0.25 } } },
      ofLaps { lap, _ in lap.isResting = true },
      ofLaps { lap, _ in lap.phase = "warm-up" },
      ofLaps { lap, _ in lap.trigger = "distance" },
      ofLaps { lap, _ in lap.calories = 70_000 },
      ofLaps { lap, _ in lap.meanHeartRate = 300 },
      ofLaps { lap, _ in lap.duration = 500 },
    ]
    return Self(
      bare: Place(name: "Ride", shapes: [.track([Points(count: 5, timed: true)])]),
      changes: ofAnyPlace + ofLines + ofDevice + totals.map { total in ofLaps { $0[total] = Double($1 * 10) + 0.25 } })
  }

  static var course: Self {
    Self(
      bare: Place(name: "Ridge", shapes: [.route(Points(count: 5, timed: false))]),
      changes: ofAnyPlace + ofLines + [
        { place, word, _ in place.children.append(Place(name: word, shapes: [.point(spot(3))])) },
        { place, _, _ in
          var turn = Place(name: "Turn", shapes: [.point(spot(2), elevation: 400)])
          turn.symbol = "Slight Left"
          place.children.append(turn)
        },
      ])
  }

  static var area: Self {
    @Sendable func ring(_ corners: [(Double, Double)]) -> Points {
      Points((corners + [corners[0]]).map { spot($0, $1) })
    }
    return Self(
      bare: Place(name: "Lake", shapes: [.polygon([ring([(0, 0), (30, 0), (30, 30)])])]),
      changes: ofAnyPlace + [
        { place, _, _ in place.shapes[0] = .polygon(place.shapes[0].runs + [ring([(10, 4), (14, 4), (14, 8)])]) },
        { place, _, _ in place.shapes.append(.polygon([ring([(100, 0), (130, 30), (130, 0)])])) },
        { place, _, _ in place.shapes.append(.point(spot(20, 10))) },
      ])
  }
}
