@_spi(Plugins) import FerryKit

/// The points of a Timeline by their days and their devices. They wait on disk, since a file may come back to a day much later.
final class DayBook {
  struct Entry {
    let position: Coordinate
    /// When it was reached or, for a point without a time, where it stands among the others.
    let moment: Date
    var isTimed: Bool = true
    var elevation: Double?
    var speed: Double?
    /// The kind of movement that starts here.
    var activity: String?
    /// Which of the account's phones has recorded it.
    var device: String?
  }

  private struct Page: Hashable, Comparable {
    let day: CalendarDay
    /// The devices are numbered as they come.
    let device: Int

    static func < (left: Page, right: Page) -> Bool { (left.day, left.device) < (right.day, right.device) }
  }

  private static let numberSize: Int = MemoryLayout<UInt64>.size
  private static let numbersPerEntry: Int = 7

  private let spool: Spool = Spool()
  /// Where the entries of each day stand in the spool, with the line of its first.
  private var days: [Page: (ranges: [Range<Int>], line: Int?)] = [:]
  private var activities: [String] = []
  private var activityNumbers: [String: Int] = [:]
  private var deviceNumbers: [String: Int] = [:]
  private let zone: TimeZone
  /// The latest day, which most entries share with the one before.
  private var latest: (day: CalendarDay, instants: Range<Date>)?

  init(zone: TimeZone) { self.zone = zone }

  func add(_ entry: Entry, fromLine line: Int?) throws {
    let numbers: [Double?] = [
      entry.position.latitude, entry.position.longitude, entry.moment.timeIntervalSince1970, entry.isTimed ? 1 : 0,
      entry.elevation, entry.speed, entry.activity.map { Double(number(of: $0)) },
    ]
    var bytes: [UInt8] = []
    bytes.reserveCapacity(Self.numberSize * Self.numbersPerEntry)
    for number in numbers {
      let bits = (number ?? .nan).bitPattern
      for place in 0..<Self.numberSize { bytes.append(UInt8(truncatingIfNeeded: bits >> (8 * place))) }
    }
    let start = spool.count
    try spool.write(bytes)
    let day = page(of: entry)
    var range = start..<spool.count
    if let last = days[day]?.ranges.last, last.upperBound == start {
      days[day]?.ranges.removeLast()
      range = last.lowerBound..<range.upperBound
    }
    days[day, default: ([], line)].ranges.append(range)
  }

  /// Makes a track of each day, in their order.
  func forEachTrack(_ body: (Place, _ line: Int?) throws -> Void) throws {
    let sharedDays = Set(Dictionary(grouping: days.keys, by: \.day).filter { $0.value.count > 1 }.keys)
    for (page, day) in days.sorted(by: { $0.key < $1.key }) {
      let entries = try day.ranges.flatMap(entries).sorted { $0.moment < $1.moment }
      var run = Points()
      for entry in entries {
        let index = run.append(entry.position)
        run.times[index] = entry.isTimed ? entry.moment : nil
        run[.elevation][index] = entry.elevation
        run[.speed][index] = entry.speed
        if let activity = entry.activity { run.properties["activity", default: Points.Column()][index] = activity }
      }
      guard let start = entries.first?.moment else { continue }
      let device = sharedDays.contains(page.day) ? " (device \(page.device + 1))" : ""
      var track = Place(name: page.day.description + device, shapes: [.track([run])])
      // It keeps its day, also where no point says it.
      if run.times.isEmpty { track.time = start }
      try body(track, day.line)
    }
  }

  private func page(of entry: Entry) -> Page {
    var day = latest?.day ?? CalendarDay(daysSince1970: 0)
    if latest?.instants.contains(entry.moment) != true {
      day = WallTime(entry.moment, in: zone).day
      latest = (day, day.instants(in: zone))
    }
    guard let device = entry.device else { return Page(day: day, device: 0) }
    let number = deviceNumbers[device] ?? deviceNumbers.count
    deviceNumbers[device] = number
    return Page(day: day, device: number)
  }

  private func number(of activity: String) -> Int {
    if let known = activityNumbers[activity] { return known }
    activityNumbers[activity] = activities.count
    activities.append(activity)
    return activities.count - 1
  }

  private func entries(in range: Range<Int>) throws -> [Entry] {
    var reader = BinaryReader(Data(try spool.bytes(in: range)), byteOrder: .littleEndian)
    func next() throws -> Double? {
      let number = Double(bitPattern: try reader.read(UInt64.self))
      return number.isNaN ? nil : number
    }
    return try (0..<range.count / (Self.numberSize * Self.numbersPerEntry)).compactMap { _ in
      let position = Coordinate(latitude: try next() ?? 0, longitude: try next() ?? 0)
      let (moment, isTimed) = (Date(timeIntervalSince1970: try next() ?? 0), try next() == 1)
      let (elevation, speed, activity) = (try next(), try next(), try next().map { activities[Int($0)] })
      return position.map {
        Entry(position: $0, moment: moment, isTimed: isTimed, elevation: elevation, speed: speed, activity: activity)
      }
    }
  }
}
