@_spi(Plugins) import FerryKit

/// Gives an event's occurrences: those of its series, with each override in the place of the one that it replaces.
struct OccurrenceSearch {
  /// No zone is further off UTC than this, with room for a change of the clocks.
  private static let margin: Int = 2 * CalendarDay.secondsPerDay

  var work: RuleWork
  private let window: TimeWindow
  private var series: (first: Occurrence, starts: SeriesStarts)?
  /// The next of the series.
  private var upcoming: (occurrence: Occurrence, order: Int)?
  /// The occurrences that no rule gives, the latest first.
  private var singles: [(occurrence: Occurrence, order: Int)] = []
  private var replaced: Set<Int> = []
  /// The overrides that hold for all later occurrences too, with what they replace, the latest first.
  private var laterChanges: [(override: Occurrence, original: EventTime)] = []
  private var currentChange: (override: Occurrence, original: EventTime)?

  init(of event: CalendarEvent, in window: TimeWindow, work: RuleWork) throws {
    self.window = window
    self.work = work
    let versions = event.versions
    var masters = versions.masters.compactMap { Occurrence(of: event.components[$0], in: event) }
    let first = masters.first?.component.isSeries == true ? masters.removeFirst() : nil
    let frame = first?.start ?? masters.first?.start
    var overrides: [Occurrence] = []
    for component in versions.overrides.map({ event.components[$0] }) {
      guard let property = component.first(.replacedStart), let stated = event.time(of: property) else { continue }
      let original = stated.naming(occurrenceLike: frame ?? stated)
      replaced.insert(original.order)
      guard var override = Occurrence(of: component, in: event) ?? first?.moved(to: original) else { continue }
      override.originalStart = original
      overrides.append(override)
      if property["RANGE"]?.asciiUppercased == "THISANDFUTURE" { laterChanges.append((override, original)) }
      if component.isCancelled { overrides.removeLast() }
    }
    laterChanges.sort { $0.original.order > $1.original.order }
    if let first {
      let starts = try SeriesStarts(from: first, in: event, range: range(for: first), &self.work)
      series = (first, starts)
      overrides.removeAll { $0.originalStart.map { starts.excludes($0, order: $0.order) } == true }
    }
    let unreplaced = masters.filter { !replaced.contains($0.start.order) }
    singles = (unreplaced + overrides).filter { $0.touches(window) }.map { ($0, $0.start.order) }
    singles = singles.sorted { $0.order < $1.order }.reversed()
  }

  mutating func next() throws -> Occurrence? {
    if upcoming == nil { upcoming = try nextOfSeries().map { ($0, $0.start.order) } }
    guard let order = upcoming?.order, order <= singles.last?.order ?? .max else {
      return singles.popLast()?.occurrence
    }
    return upcoming.take()?.occurrence
  }

  private mutating func nextOfSeries() throws -> Occurrence? {
    while let (start, end, order) = try series?.starts.next(&work), let first = series?.first {
      while let change = laterChanges.last, change.original.order <= order { currentChange = laterChanges.popLast() }
      guard !replaced.contains(order), currentChange?.override.component.isCancelled != true else { continue }
      var occurrence = first.moved(to: start, until: end)
      if let (override, original) = currentChange {
        let shifted = start.wallTime.secondsSince1970 + Self.shift(from: original, to: override)
        occurrence = override.moved(to: override.start.showing(WallTime(secondsSince1970: shifted)))
        occurrence.originalStart = start
      }
      if occurrence.touches(window) { return occurrence }
    }
    series = nil
    return nil
  }

  /// The times at which an occurrence may start by its rule, and still touch the window.
  private func range(for first: Occurrence) -> ClosedRange<WallTime> {
    let reaches = laterChanges.map {
      abs(Self.shift(from: $0.original, to: $0.override)) + $0.override.length.nominalSeconds
    }
    let reach = (reaches.max() ?? 0) + Self.margin
    let earliest = window.start.map { $0.wholeSecondsSince1970 - reach - first.length.nominalSeconds }
    let latest = window.end.map { WallTime(secondsSince1970: $0.wholeSecondsSince1970 + reach) } ?? .latest
    return min(earliest.map(WallTime.init(secondsSince1970:)) ?? .earliest, latest)...latest
  }

  private static func shift(from original: EventTime, to override: Occurrence) -> Int {
    override.start.wallTime.secondsSince1970 - original.wallTime.secondsSince1970
  }
}

/// The occurrences of an event in the order of their starts, each worked out when it is asked for. They may never end.
///
/// A rule counts as ended once it has given nothing in as many steps as the limit `rule-steps` allows by default.
public struct Occurrences: Sequence, IteratorProtocol {
  private var search: OccurrenceSearch?

  fileprivate init(of event: CalendarEvent, in window: TimeWindow) {
    search = try? OccurrenceSearch(
      of: event, in: window, work: RuleWork(limit: Limit.ruleSteps.defaultValue, givesUp: true))
  }

  /// The next occurrence.
  public mutating func next() -> Occurrence? {
    search?.work.spent = 0
    if let occurrence = try? search?.next() { return occurrence }
    search = nil
    return nil
  }
}

extension CalendarEvent {
  /// When it takes place, without the occurrences that were called off. A rule that Ferry cannot follow adds none.
  public var occurrences: Occurrences { Occurrences(of: self, in: TimeWindow()) }

  /// The occurrences that touch some days, which are those of a zone, or else of each occurrence's own.
  public func occurrences(on days: ClosedRange<CalendarDay>, in zone: TimeZone? = nil) -> Occurrences {
    Occurrences(of: self, in: TimeWindow(days, in: zone))
  }
}
