@_spi(Plugins) import FerryKit

/// What a calendar's syntax gives, in the order of the file.
enum CalendarPart {
  /// The start of a calendar.
  case start(line: Int)
  /// One of its own properties.
  case property(CalendarProperty)
  case component(CalendarComponent, line: Int)
}

/// Makes events of a file's components. The components of one id may stand apart, and a zone may be defined after its use.
///
/// So the file waits on disk, and is read twice: for its ids and its zones, and then for its events. Only those of which a
/// component is still to come are held in memory.
struct CalendarAssembler {
  /// Goes through a file. When it skims, it need give no more of an event than its id.
  typealias Scan = (ByteSource, _ skims: Bool, HandlerContext, _ take: (CalendarPart) throws -> Void) throws -> Void

  private let context: HandlerContext
  private var headers: [CalendarComponent] = []
  /// For each id of each calendar, how many components are still to come.
  private var awaited: [Int: Int] = [:]
  /// Whether any id has several, without which no component need be looked up.
  private var hasSharedIDs: Bool = false
  private var waiting: [Int: (components: [CalendarComponent], line: Int)] = [:]
  /// The number of the calendar at hand.
  private var calendar: Int = -1
  private var isCancellation: Bool = false
  private var definitions: [String: CalendarComponent] = [:]
  private var zones: [String: EventZone] = [:]
  /// Those of the latest event, which the next mostly shares.
  private var recentZones: [String: EventZone] = [:]

  static func read(
    _ source: ByteSource, by scan: @escaping Scan, _ context: HandlerContext, _ emit: (CalendarEvent) throws -> Void
  )
    throws
  {
    let spool = Spool()
    while let chunk = try source.read() { try spool.write(chunk) }
    var assembler = CalendarAssembler(context: context)
    try scan(spool.source(), true, context.muted) { try assembler.survey($0) }
    try scan(spool.source(), false, context) { try assembler.take($0, emit) }
    try assembler.emitWaiting(emit)
  }

  private mutating func survey(_ part: CalendarPart) throws {
    try context.checkCancellation()
    switch part {
    case .start: headers.append(CalendarComponent(CalendarComponent.calendar))
    case .property(let property):
      headers[headers.count - 1].properties.append(property)
      try context.check(headers[headers.count - 1].properties.count, against: .recordValues)
    case .component(let zone, _) where zone.name == CalendarComponent.zone:
      headers[headers.count - 1].components.append(zone)
    case .component(let component, _):
      guard let key = Self.key(of: component, in: headers.count - 1) else { return }
      let earlier = awaited.updateValue(1, forKey: key)
      if let earlier { awaited[key] = earlier + 1 }
      hasSharedIDs = hasSharedIDs || earlier != nil
    }
  }

  private mutating func take(_ part: CalendarPart, _ emit: (CalendarEvent) throws -> Void) throws {
    switch part {
    case .start(let line):
      try emitWaiting(emit)
      try startCalendar(at: line, emit)
    case .component(let component, let line) where component.name != CalendarComponent.zone:
      guard hasSharedIDs, let key = Self.key(of: component, in: calendar), case let count = awaited[key] ?? 1,
        count > 1 || !waiting.isEmpty
      else { return try send([component], at: line, emit) }
      waiting[key, default: ([], line)].components.append(component)
      awaited[key] = count - 1
      guard count <= 1, let whole = waiting.removeValue(forKey: key) else { return }
      try send(whole.components, at: whole.line, emit)
    case .property, .component: break
    }
  }

  private mutating func startCalendar(at line: Int, _ emit: (CalendarEvent) throws -> Void) throws {
    calendar += 1
    let header = headers.dropFirst(calendar).first ?? CalendarComponent(CalendarComponent.calendar)
    guard header["VERSION"]?.value.trimmed != "1.0" else {
      throw TransferError(
        .malformed, "this is vCalendar 1.0, whose rules and zones are not iCalendar's",
        advice: CalendarPlugin.adviceOnVCalendar, line: line)
    }
    isCancellation = header.isCancellation
    let named = header.components.compactMap { zone in zone["TZID"].map { ($0.text.trimmed, zone) } }
    definitions = Dictionary(named) { first, _ in first }
    zones = [:]
    recentZones = [:]
    var event = CalendarEvent(components: [header])
    event.followsCalendar = calendar > 0
    context.location.line = line
    try emit(event)
  }

  /// Sends on the events of which a component was lost to damage.
  private mutating func emitWaiting(_ emit: (CalendarEvent) throws -> Void) throws {
    for (components, line) in waiting.values.sorted(by: { $0.line < $1.line }) { try send(components, at: line, emit) }
    waiting = [:]
  }

  private mutating func send(_ components: [CalendarComponent], at line: Int, _ emit: (CalendarEvent) throws -> Void)
    throws
  {
    var event = CalendarEvent(components: components)
    event.isInCancellation = isCancellation
    event.zones = zones(of: components)
    context.location.line = line
    for zone in event.zones.values where !zone.isKnown {
      context.doubting { context.report(.approximated, .eventZone, zone.doubt) }
    }
    try emit(event)
  }

  private mutating func zones(of components: [CalendarComponent]) -> [String: EventZone] {
    var names: Set<String> = []
    var latest: String?
    for component in components {
      component.forEachZonedValue { _, name in
        guard name != latest else { return }
        if let latest { names.insert(latest) }
        latest = name
      }
    }
    guard let latest else { return [:] }
    if names.isEmpty, recentZones.count == 1, recentZones[latest] != nil { return recentZones }
    recentZones = [:]
    for name in names.union([latest]) {
      zones[name] = zones[name] ?? EventZone(named: name, definition: definitions[name.trimmed])
      recentZones[name] = zones[name]
    }
    return recentZones
  }

  private static func key(of component: CalendarComponent, in calendar: Int) -> Int? {
    guard let identifier = component.first(.identifier)?.value, !identifier.isEmpty else { return nil }
    var hasher = Hasher()
    hasher.combine(calendar)
    hasher.combine(component.name)
    hasher.combine(identifier)
    return hasher.finalize()
  }
}

extension CalendarComponent {
  /// Whether it is a calendar that calls its events off.
  var isCancellation: Bool { self["METHOD"]?.value.trimmed.asciiUppercased == "CANCEL" }
}

extension EventZone {
  /// What a report says of one that has no rules.
  var doubt: String { "nothing says what zone '\(name.excerpt)' is, so its times are only those of a clock" }
}
