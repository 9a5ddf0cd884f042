@_spi(Plugins) import FerryKit

/// What a calendar that is being written will say of itself: its properties and its zones.
struct CalendarDraft {
  private static let product: CalendarProperty = CalendarProperty("PRODID", value: "-//Ferry//Ferry//EN")
  private static let version: CalendarProperty = CalendarProperty("VERSION", value: "2.0")
  private static let yearDigits: Int = 4

  private var headers: [(calendar: CalendarComponent, location: Location)] = []
  private var names: ZoneNames = ZoneNames()
  /// The years in which events name each zone, by its place among the names.
  private var years: [ClosedRange<Int>?] = []
  /// The zone that was named last, which is mostly named next.
  private var latest: (name: String, place: Int)?
  /// Whether some events are no part of a message that the headers may be of.
  private var hasForeignEvents: Bool = false

  var hasHeader: Bool { !headers.isEmpty }

  /// Whether it is one message that calls its events off.
  private(set) var isCancellation: Bool = false

  mutating func add(header: CalendarComponent, at location: Location) {
    isCancellation = headers.isEmpty && header.isCancellation
    headers.append((header, location))
  }

  /// The event as it can stand in this calendar.
  mutating func adopting(_ given: CalendarEvent, _ context: HandlerContext) -> CalendarEvent {
    let (event, renamed) = names.adopting(given)
    for (name, zone) in renamed.sorted(by: { $0.key < $1.key }) {
      context.note("two calendars mean different zones by '\(name.excerpt)', so one is now '\(zone.name.excerpt)'")
      if !zone.isKnown || event.components.contains(where: \.isSeries) {
        context.report(.approximated, .eventZone, "its zone got another name")
      }
    }
    hasForeignEvents = hasForeignEvents || headers.isEmpty
    for component in event.components { component.forEachZonedValue { note($0, inZone: $1) } }
    return event
  }

  /// The calendar without its events.
  func finished(_ context: HandlerContext) -> CalendarComponent {
    var properties = sharedProperties(context)
    if !properties.contains(where: { $0.name == Self.product.name }) { properties.insert(Self.product, at: 0) }
    if !properties.contains(where: { $0.name == Self.version.name }) { properties.insert(Self.version, at: 0) }
    return CalendarComponent(CalendarComponent.calendar, properties: properties, components: definitions(context))
  }

  private mutating func note(_ time: String, inZone name: String) {
    if latest?.name != name {
      latest = (names.place(of: name) ?? names.place(of: names.adopt(EventZone(named: name)).name)).map { (name, $0) }
    }
    guard let place = latest?.place else { return }
    while years.count <= place { years.append(nil) }
    guard let year = Self.year(of: time) else { return }
    years[place] = min(year, years[place]?.lowerBound ?? year)...max(year, years[place]?.upperBound ?? year)
  }

  private static func year(of time: String) -> Int? {
    time.withBytes { bytes in
      let digits = bytes.prefix(yearDigits)
      return digits.allSatisfy(\.isASCIIDigit) ? digits.reduce(0) { $0 * 10 + Int($1 - UInt8(ascii: "0")) } : nil
    }
  }

  /// One calendar's name, default zone or method would say something false of the events of another.
  private func sharedProperties(_ context: HandlerContext) -> [CalendarProperty] {
    guard let first = headers.first?.calendar.properties else { return [] }
    guard headers.count > 1 || hasForeignEvents else { return first }
    var shared = headers.dropFirst().reduce(Set(first)) { $0.intersection($1.calendar.properties) }
    if hasForeignEvents { shared = shared.filter(\.isOfFormat) }
    for (calendar, location) in headers {
      for property in calendar.properties where !shared.contains(property) && !property.isOfFormat {
        context.report(.dropped, .calendarDetails, "the calendars differ in \(property.name)", at: location)
      }
    }
    return first.filter(shared.contains)
  }

  private func definitions(_ context: HandlerContext) -> [CalendarComponent] {
    // A file that is written whole keeps even the zones that nothing uses.
    let isWhole = headers.count == 1 && !context.isSplitting && !context.lacksRecords && names.contestedNames.isEmpty
    var definitions = isWhole ? headers[0].calendar.components : []
    let defined = Set(definitions.map { $0["TZID"]?.text.trimmed })
    for (zone, years) in zip(names.zones, years) {
      guard let years else { continue }
      if !zone.isKnown { context.note(zone.doubt) }
      let isAsInFile = zone.definition != nil && !names.contestedNames.contains(zone.name)
      guard !defined.contains(zone.name.trimmed) else { continue }
      let made =
        isAsInFile
        ? nil : zone.timeZone?.definition(named: zone.name, from: years.lowerBound, through: years.upperBound)
      if let definition = made ?? zone.definition { definitions.append(definition) }
    }
    return definitions
  }
}
