@_spi(Plugins) import Ferry
import FerryBasics

extension Place {
  /// A stretch of an activity or a course, with what the device summed up.
  public struct Lap: Hashable, Sendable {
    /// When it began. Without this, it follows the one before.
    public var start: Date?
    /// Seconds, without pauses.
    public var duration: Double?
    /// Metres.
    public var distance: Double?
    /// Kilocalories.
    public var calories: Double?
    /// The mean of the beats per minute.
    public var meanHeartRate: Double?
    /// The most beats per minute.
    public var topHeartRate: Double?
    /// The mean of the metres per second.
    public var meanSpeed: Double?
    /// The most metres per second.
    public var topSpeed: Double?
    /// The mean of the revolutions or strides per minute.
    public var meanCadence: Double?
    /// The most revolutions or strides per minute.
    public var topCadence: Double?
    /// The mean of the watts.
    public var meanPower: Double?
    /// The most watts.
    public var topPower: Double?
    /// Metres uphill.
    public var climb: Double?
    /// Metres downhill.
    public var descent: Double?
    /// Whether it is a rest between efforts.
    public var isResting: Bool = false
    /// Its part in a workout: "warm-up", "cool-down", "recovery", "interval" or "other".
    public var phase: String?
    /// What ended it, unless that was a button or the end of the activity: "time", "distance", "position" or "heart rate".
    public var trigger: String?
    /// Which lap it was when its place was read.
    var origin: Uncompared<Int?> = Uncompared(nil)

    /// Which of its place's laps it was when that was read.
    @_spi(Plugins) public var originalIndex: Int? { origin.value }

    /// Makes a lap.
    public init(start: Date? = nil) { self.start = start }

    /// One of its numbers.
    @_spi(Plugins) public subscript(total: Total) -> Double? {
      get { self[keyPath: total.member] }
      set { self[keyPath: total.member] = newValue }
    }
  }
}

extension Place.Lap {
  /// One of the numbers that a lap has, by which a format's table can name it.
  @_spi(Plugins) public struct Total: Hashable, Sendable {
    /// How the numbers of several laps make that of the whole.
    enum Combination {
      case sum, mean, top
    }

    /// What its fields are called, after `laps.` or `totals.`.
    let name: String
    let noun: String
    let facet: Facet
    let combination: Combination
    /// How far a device's own total may be from that of its laps, through rounding alone.
    let tolerance: Double
    fileprivate let member: WritableKeyPath<Place.Lap, Double?> & Sendable

    private init(
      _ name: String, _ member: WritableKeyPath<Place.Lap, Double?> & Sendable, _ combination: Combination,
      noun: String,
      unit: String, tolerance: Double = 0.5
    ) {
      self.name = name
      self.noun = noun
      facet = Facet.placeLaps.part(name, title: "\(noun) of laps").measured(in: unit)
      self.member = member
      self.combination = combination
      self.tolerance = tolerance
    }

    /// Whether the names are equal.
    public static func == (left: Total, right: Total) -> Bool { left.name == right.name }

    /// Hashes the name.
    public func hash(into hasher: inout Hasher) { hasher.combine(name) }

    /// `duration`.
    public static let duration: Total = Total("duration", \.duration, .sum, noun: "durations", unit: "s")
    /// `distance`.
    public static let distance: Total = Total("distance", \.distance, .sum, noun: "distances", unit: "m")
    /// `calories`.
    public static let calories: Total = Total("calories", \.calories, .sum, noun: "calories", unit: "kcal")
    /// `meanHeartRate`.
    public static let meanHeartRate: Total = Total(
      "mean-heart-rate", \.meanHeartRate, .mean, noun: "mean heart rates", unit: "bpm")
    /// `topHeartRate`.
    public static let topHeartRate: Total = Total(
      "top-heart-rate", \.topHeartRate, .top, noun: "top heart rates", unit: "bpm")
    /// `meanSpeed`.
    public static let meanSpeed: Total = Total(
      "mean-speed", \.meanSpeed, .mean, noun: "mean speeds", unit: "m/s", tolerance: 0.01)
    /// `topSpeed`.
    public static let topSpeed: Total = Total(
      "top-speed", \.topSpeed, .top, noun: "top speeds", unit: "m/s", tolerance: 0.01)
    /// `meanCadence`.
    public static let meanCadence: Total = Total(
      "mean-cadence", \.meanCadence, .mean, noun: "mean cadences", unit: "rpm")
    /// `topCadence`.
    public static let topCadence: Total = Total("top-cadence", \.topCadence, .top, noun: "top cadences", unit: "rpm")
    /// `meanPower`.
    public static let meanPower: Total = Total("mean-power", \.meanPower, .mean, noun: "mean powers", unit: "W")
    /// `topPower`.
    public static let topPower: Total = Total("top-power", \.topPower, .top, noun: "top powers", unit: "W")
    /// `climb`.
    public static let climb: Total = Total("climb", \.climb, .sum, noun: "climbs", unit: "m")
    /// `descent`.
    public static let descent: Total = Total("descent", \.descent, .sum, noun: "descents", unit: "m")

    static let all: [Total] = [
      duration, distance, calories, meanHeartRate, topHeartRate, meanSpeed, topSpeed, meanCadence, topCadence,
      meanPower,
      topPower, climb, descent,
    ]
  }

  /// What some laps come to together. It has each number that all of them have.
  init(summing laps: [Place.Lap]) {
    self.init(start: laps.first?.start)
    let durations = laps.compactMap(\.duration)
    let time = durations.reduce(0, +)
    for total in Total.all {
      let values = laps.compactMap { $0[total] }
      guard values.count == laps.count, let top = values.max() else { continue }
      switch total.combination {
      case .sum: self[total] = values.reduce(0, +)
      case .top: self[total] = top
      case .mean where values.count == 1: self[total] = top
      case .mean where durations.count == laps.count && time > 0:
        self[total] = zip(values, durations).map(*).reduce(0, +) / time
      case .mean: break
      }
    }
  }

  /// The lap with those numbers of another that it lacks.
  @_spi(Plugins) public func completed(by other: Place.Lap) -> Place.Lap {
    var lap = self
    lap.start = start ?? other.start
    for total in Total.all { lap[total] = self[total] ?? other[total] }
    return lap
  }
}
