import FerryBasics

/// What a format for sports devices can hold: a table of ranges, steps, lengths and words.
///
/// An `ActivityAssembler` fits places to it, and reports the difference. What the table has no entry for is left out.
@_spi(Plugins) public struct DeviceFormat: Sendable {
  /// The numbers that a field can hold.
  public struct Scale: Sendable {
    private let range: ClosedRange<Double>
    private let stepsPerUnit: Double?

    /// Makes a scale. Without steps it has any number in its range.
    public init(_ range: ClosedRange<Double>, stepsPerUnit: Double? = nil) {
      self.range = range
      self.stepsPerUnit = stepsPerUnit
    }

    /// The nearest number of the scale, unless that is beyond its range.
    public func fit(_ value: Double) -> Double? {
      let rounded = stepsPerUnit.map { (value * $0).rounded() / $0 } ?? value
      return range.contains(rounded) ? rounded : nil
    }
  }

  /// What one kind of record has room for. A closure gives what the format holds of a value, or `nil` for nothing.
  public struct Room: Sendable {
    /// Fits a name.
    public var name: @Sendable (String) -> String? = { _ in nil }
    /// The name of a record that has none, if it needs one.
    public var standInName: String?
    /// Fits a summary.
    public var summary: @Sendable (String) -> String? = { _ in nil }
    /// Fits a sport, as `DeviceActivity/sport(ofType:)` spells it.
    public var sport: @Sendable (String) -> String? = { _ in nil }
    /// The scale of a single point's elevation.
    public var elevation: Scale?
    /// The scales of a lap's numbers.
    public var lapTotals: [Place.Lap.Total: Scale] = [:]
    /// The triggers that a lap can have.
    public var lapTriggers: Set<String> = []
    /// The phases that a lap can have.
    public var lapPhases: Set<String> = []

    /// Makes a room for nothing.
    public init() {}
  }

  /// What reports call the format.
  public let name: String
  /// The times that it can hold.
  public var times: ClosedRange<Date> = .distantPast ... .distantFuture
  /// Whether it has no fractions of a second.
  public var hasWholeSeconds: Bool = false
  /// Fits a position.
  public var position: @Sendable (Coordinate) -> Coordinate = { $0 }
  /// The scales of the readings at each point.
  public var readings: [Points.Reading: Scale] = [:]
  /// What an activity has room for.
  public var activity: Room = Room()
  /// Fits what the device says of an activity. Its totals are fitted as a lap's are.
  public var details: @Sendable (Place.Activity) -> Place.Activity = { _ in Place.Activity() }
  /// What a course has room for.
  public var course: Room = Room()
  /// What a point of a course has room for.
  public var coursePoint: Room = Room()
  /// How many of `CoursePointKind/allNames` it has. A rarer kind becomes the nearest of those.
  public var coursePointKindCount: Int = CoursePointKind.names.count
  /// What a waypoint by itself has room for.
  public var waypoint: Room = Room()
  /// Whether an activity has one clock: its points in the order of time, and its laps and its legs end to end.
  ///
  /// Otherwise its points stand inside its laps, and a pause between two laps cannot be told.
  public var hasOneClock: Bool = false

  /// Makes a table with room for nothing.
  public init(_ name: String) { self.name = name }

  func fit(_ time: Date) -> Date? {
    guard times.contains(time) else { return nil }
    guard hasWholeSeconds else { return time }
    return Date(timeIntervalSinceReferenceDate: time.timeIntervalSinceReferenceDate.rounded(.down))
  }
}
