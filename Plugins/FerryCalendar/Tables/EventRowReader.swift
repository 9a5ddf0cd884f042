@_spi(Plugins) import FerryKit

/// Makes an event of a table's row.
struct EventRowReader {
  /// Why a row gives no event.
  struct Fault: Error {
    let reason: String
    /// Whether it would give one, if the table or the user said which.
    var isAmbiguity: Bool = false
  }

  /// What the column of zones says for times that are in none.
  static let floatingZone: String = "local"
  static let kinds: KeyValuePairs<String, String> = [
    "to-do": CalendarComponent.toDo, "journal": CalendarComponent.journal,
  ]
  /// The year from which on a year of two digits is counted.
  private static let earliestYear: Int = 1970
  private static let yes: Set<String> = [
    "true", "yes", "y", "x", "1", "on", "wahr", "ja", "ein", "vrai", "oui", "verdadero", "si", "sí", "waar",
  ]
  private static let no: Set<String> = [
    "false", "no", "n", "0", "off", "falsch", "nein", "aus", "faux", "non", "falso", "onwaar",
  ]
  private static let statuses: Set<String> = [
    "TENTATIVE", "CONFIRMED", "CANCELLED", "NEEDS-ACTION", "COMPLETED", "IN-PROCESS", "DRAFT", "FINAL",
  ]
  /// What Outlook writes into these columns for an event on which nobody has set them.
  private static let outlookDefaults: Set<[String]> = [
    ["priority", "normal"], ["sensitivity", "normal"], ["showtimeas", "2"], ["prioritat", "normal"],
    ["vertraulichkeit", "normal"], ["zeitspannezeigenals", "2"],
  ]
  private static let rulesInWords: [RecurrenceRule.Frequency: [String]] = [
    .daily: ["daily", "every day", "täglich", "quotidien", "tous les jours", "diario", "cada día"],
    .weekly: ["weekly", "every week", "wöchentlich", "hebdomadaire", "chaque semaine", "semanal", "cada semana"],
    .monthly: ["monthly", "every month", "monatlich", "mensuel", "chaque mois", "mensual", "cada mes"],
    .yearly: ["yearly", "annually", "every year", "jährlich", "annuel", "chaque année", "anual", "cada año"],
  ]

  let columns: EventColumns
  var spelling: TableSpelling
  /// What is wrong with the times of the latest row.
  private(set) var doubts: [String] = []
  private let usualZone: EventZone?
  private var zones: [String: EventZone] = [:]
  private var cells: RowClaims = RowClaims([])
  private var event: CalendarEvent = CalendarEvent(components: [])
  private var component: CalendarComponent = CalendarComponent(CalendarComponent.event)

  init(_ columns: EventColumns, _ context: HandlerContext) {
    self.columns = columns
    spelling = TableSpelling(context)
    usualZone = context.value(of: .zone).map(EventZone.init)
  }

  /// What cannot be read as what its heading says stays a text under that.
  mutating func event(of row: [String]) throws(Fault) -> CalendarEvent {
    cells = RowClaims(row)
    doubts = []
    event = CalendarEvent(components: [])
    let kind = cells.take(columns[.kind]) { text in
      Self.kinds.first { $0.key == text }?.value ?? (text.hasPrefix("V") && text.isCalendarName ? text : nil)
    }
    component = CalendarComponent(kind ?? CalendarComponent.event)
    addText(.identifier, from: .identifier)
    addTitle()
    try addTimes(mayLackStart: kind != nil || component.has(.identifier))
    addText(.location, from: .location)
    addText(.notes, from: .notes)
    addDetails()
    cells.takeEach { index, text in
      let heading = columns.headings.dropFirst(index).first?.nonBlank ?? "column \(index + 1)"
      if !Self.outlookDefaults.contains([HeadingWords(heading).key, text.asciiLowercased]) {
        component.properties.append(CalendarProperty(column: heading, text: text))
      }
      return true
    }
    event.components = [component]
    return event
  }

  private mutating func addTitle() {
    addText(.title, from: .title)
    guard !component.has(.title) else { return }
    let teams = [EventColumn.home, .away, .opponent].compactMap { cells.take(columns[$0])?.trimmed }
    component[text: .title] = teams.joined(separator: " – ").nonBlank
    if columns[.title] == nil, teams.isEmpty { addText(.title, from: .notes) }
  }

  private mutating func addText(_ role: CalendarProperty.Role, from column: EventColumn) {
    if let text = cells.take(columns[column]) {
      // Notes may be laid out with blanks.
      component.properties.append(CalendarProperty(role, value: (role == .notes ? text : text.trimmed).escaped))
    }
  }

  private mutating func add(_ role: CalendarProperty.Role, at time: EventTime) {
    component.properties.append(event.property(role, at: time))
  }

  private mutating func takeFlag(_ column: EventColumn) -> Bool? {
    cells.take(columns[column]) { text in
      let word = text.trimmed.lowercased()
      return Self.yes.contains(word) || Self.no.contains(word) ? Self.yes.contains(word) : nil
    }
  }
}

// Times.
extension EventRowReader {
  private mutating func addTimes(mayLackStart: Bool) throws(Fault) {
    let frame = takeFrame(.zone) ?? usualZone.map { .zoned(.earliest, $0) } ?? .floating(.earliest)
    let endFrame = takeFrame(.endZone) ?? frame
    let isAllDay = takeFlag(.isAllDay) == true
    if let due = try takeDays(.due).first { add(.due, at: time(due, like: frame)) }
    guard case (let first, var last)? = try takeSpan() else {
      if mayLackStart { return }
      throw Fault(reason: cells[columns.columnWithoutDays].map { "'\($0.excerpt)' is no date" } ?? "it has no date")
    }
    var rules = takeRules()
    if let frequency = rules.inWords, let end = last, first.day.distance(to: end.day) >= frequency.fewestDays {
      // A weekly class that ends in December does not last until then each time.
      let until = WallTime(end.day.advanced(by: 1), second: -1)
      let instant = frame.showing(until).date.map(EventTime.utc) ?? .floating(until)
      rules.texts[0] += ";UNTIL=" + (first.clock == nil || isAllDay ? .day(end.day) : instant).spelling
      last = end.clock.map(first.at)
    }
    let start = isAllDay ? .day(first.day) : time(first, like: frame)
    add(.start, at: start)
    let length = takeLength()
    if start.isDay {
      // Outlook ends a whole day at the midnight after it. People name the last day.
      let isExclusive = last.map { $0.clock?.seconds == 0 && $0.day > first.day } ?? false
      let lastDay = last?.day ?? first.day
      guard lastDay >= first.day else { throw Fault(reason: "it ends before it starts") }
      if component.name != CalendarComponent.toDo { add(.end, at: .day(lastDay.advanced(by: isExclusive ? 0 : 1))) }
    } else if let last {
      let end = try end(last, like: endFrame, after: start)
      // Only its length shows that it ends in the second pass of an hour that comes twice.
      let exact = length.map(start.advanced(bySeconds:)).flatMap {
        $0.shown(in: end.zone).wallTime == end.wallTime ? $0 : nil
      }
      if end != start { add(.end, at: exact?.date == end.date ? end : exact ?? end) }
    } else if let length {
      add(.end, at: start.advanced(bySeconds: length))
    }
    component.properties += rules.texts.map { CalendarProperty(.rule, value: $0) }
    addChanges(from: start)
    addReminder(before: start)
  }

  private func end(_ last: TypedTime, like frame: EventTime, after start: EventTime) throws(Fault) -> EventTime {
    let midnight = WallTime(last.day.advanced(by: 1))
    guard last.clock != nil else { return last.day == start.wallTime.day ? start : frame.showing(midnight) }
    let end = time(last, like: frame)
    guard EventLength(from: start, to: end).seconds < 0 else { return end }
    guard last.day == start.wallTime.day else { throw Fault(reason: "it ends before it starts") }
    // A party from 22:00 to 02:00 ends on the next day.
    return EventLength(days: 1).end(from: end)
  }

  /// The start and the end, from columns of days and of times, any of which may hold a range.
  private mutating func takeSpan() throws(Fault) -> (first: TypedTime, last: TypedTime?)? {
    let days = try takeDays(.startDay) + takeDays(.endDay)
    guard var first = days.first else { return nil }
    var last = days.count > 1 ? days.last : nil
    let clocks = takeClocks(.startClock)
    guard let end = takeClocks(.endClock)?.start ?? clocks?.end else {
      return (clocks.map { first.at($0.start.clock) } ?? first, last)
    }
    var endClock = end.clock
    if let start = clocks?.start {
      let isOfOneDay = last?.day ?? first.day == first.day
      let settled = isOfOneDay ? ClockCell.settled(start: start, end: end) : (start.clock, end.clock)
      first = first.at(settled.0)
      endClock = settled.1
    }
    last = (last ?? first).at(endClock)
    return (first, last)
  }

  /// The day in a cell, or the two of a range. Each may have a time of day.
  private mutating func takeDays(_ column: EventColumn) throws(Fault) -> [TypedTime] {
    guard let text = cells.take(columns[column])?.trimmed else { return [] }
    do {
      return [try day(text, in: column)]
    } catch {
      guard case let ends = text.ends, ends.count > 1, ends[0].spellsDay else { throw error }
      let first = try day(ends[0], in: column)
      guard let end = ClockCell(ends[1]) else { return [first, try day(ends[1], in: column)] }
      guard let start = ends[0].split(separator: " ").last.flatMap({ ClockCell(String($0)) }) else {
        return [first, first.at(end.clock)]
      }
      let settled = ClockCell.settled(start: start, end: end)
      return [first.at(settled.start), first.at(settled.end)]
    }
  }

  /// A time such as `TBC` stays a text.
  private mutating func takeClocks(_ column: EventColumn) -> (start: ClockCell, end: ClockCell?)? {
    if let clocks = cells.take(columns[column], ClockCell.range) { return clocks }
    if let text = cells[columns[column]] {
      doubts.append(
        "'\(text.excerpt)' is no time" + (column == .startClock ? ", so the event takes its whole day" : ""))
    }
    return nil
  }

  private func day(_ text: String, in column: EventColumn?) throws(Fault) -> TypedTime {
    do {
      return try spelling.time(text, in: column.flatMap { columns[$0] }, notBefore: Self.earliestYear)
    } catch {
      throw Fault(reason: "'\(text.excerpt)' \(error)", isAmbiguity: error == .dayOrMonth)
    }
  }

  private func time(_ typed: TypedTime, like frame: EventTime) -> EventTime {
    guard let clock = typed.clock else { return .day(typed.day) }
    return clock.zoneOffset.map { offset in .utc(typed.wallTime.date { _ in offset }) } ?? frame.showing(typed.wallTime)
  }

  /// A time in the zone that a cell names.
  private mutating func takeFrame(_ column: EventColumn) -> EventTime? {
    guard let name = cells.take(columns[column])?.trimmed else { return nil }
    guard name.asciiLowercased != Self.floatingZone else { return .floating(.earliest) }
    let zone = zones[name] ?? TimeZone(calendarName: name).map(EventZone.init) ?? EventZone(named: name)
    zones[name] = zone
    return zone.timeZone == .gmt ? .utc(.distantPast) : .zoned(.earliest, zone)
  }

  /// In seconds. A bare number is one of minutes, unless its heading says hours.
  private mutating func takeLength() -> Int? {
    for column in [EventColumn.hours, .duration] {
      guard let index = columns[column] else { continue }
      let isInHours = column == .hours || HeadingWords(columns.headings[index]).unit?.first.map("hs".contains) == true
      let seconds = cells.take(index) { [spelling] text -> Double? in
        let number = spelling.number(text.trimmed, in: index).map { $0 * (isInHours ? 3600 : 60) }
        let length = number ?? TypedClock(text)?.seconds ?? text.durationInSeconds
        return length.flatMap { (0..<Double(Int32.max)).contains($0) ? $0 : nil }
      }
      if let seconds { return Int(seconds.rounded()) }
    }
    return nil
  }

  /// The rules in a cell, and the frequency if it is only a word for that.
  private mutating func takeRules() -> (texts: [String], inWords: RecurrenceRule.Frequency?) {
    let rules = cells.take(columns[.rule]) { text -> ([String], RecurrenceRule.Frequency?)? in
      let word = text.trimmed.lowercased()
      if let frequency = Self.rulesInWords.first(where: { $0.value.contains(word) })?.key {
        return ([RecurrenceRule(frequency).description], frequency)
      }
      guard text.asciiUppercased.containsBytes(of: "FREQ=") else { return nil }
      return (text.lines.map { String($0.trimmed.trimmingPrefix("RRULE:")) }, nil)
    }
    return rules ?? ([], nil)
  }

  private mutating func addChanges(from start: EventTime) {
    let lists: [(EventColumn, CalendarProperty.Role)] = [
      (.exceptions, .exceptions), (.extraDates, .extraDates), (.replacedStart, .replacedStart),
    ]
    for (column, role) in lists {
      guard let items = cells[columns[column]]?.split(separator: ";"),
        case let times = items.compactMap({ try? day($0.trimmed, in: nil) }),
        times.count == items.count
      else { continue }
      cells.discard(columns[column], because: "its times have been read")
      for typed in times { add(role, at: time(typed, like: start.isDay ? .floating(.earliest) : start)) }
    }
  }

  private mutating func addReminder(before start: EventTime) {
    let minutes = cells.take(columns[.reminder]) { text -> [Int32]? in
      let items = text.split(separator: ";").map { Int32($0.trimmed) }
      return items.contains(nil) ? nil : items.compactMap(\.self)
    }
    component.components += (minutes ?? []).map { .reminder(secondsBefore: Int($0) * 60) }
    // Outlook gives a time even for a reminder that is switched off.
    guard let isOn = takeFlag(.hasReminder), let day = try? takeDays(.reminderDay).first else { return }
    let alarm = takeClocks(.reminderClock).map { day.at($0.start.clock) } ?? day
    guard isOn else { return }
    component.components.append(
      .reminder(secondsBefore: start.wallTime.secondsSince1970 - alarm.wallTime.secondsSince1970))
  }
}

// All else.
extension EventRowReader {
  private mutating func addDetails() {
    if let list = cells.take(columns[.categories]) {
      let items = list.split(separator: ";").compactMap(\.trimmed.nonBlank)
      component.properties.append(CalendarProperty(.categories, value: items.map(\.escaped).joined(separator: ",")))
    }
    component[text: .status] = cells.take(columns[.status]) { text in
      let word = text.trimmed.asciiUppercased.replacing("CANCELED", with: "CANCELLED")
      return Self.statuses.contains(word) ? word : nil
    }
    component[text: .privacy] =
      cells.take(columns[.privacy])?.asciiUppercased ?? (takeFlag(.isPrivate) == true ? "PRIVATE" : nil)
    if let link = cells.take(columns[.link], { $0.trimmed.containsByte(where: \.isBlank) ? nil : $0.trimmed }) {
      component.properties.append(CalendarProperty(.link, value: link))
    }
    if let position = cells.take(columns[.position], { try? Coordinate(parsing: $0) }) {
      component.properties.append(CalendarProperty(position: position))
    }
    for column in [EventColumn.organizer, .attendees, .optionalAttendees] {
      for text in cells.take(columns[column])?.split(separator: ";").compactMap(\.trimmed.nonBlank) ?? [] {
        var property = CalendarEvent.Person(cell: text).property(as: column == .organizer ? .organizer : .attendee)
        if column == .optionalAttendees { property["ROLE"] = "OPT-PARTICIPANT" }
        component.properties.append(property)
      }
    }
  }
}

extension CalendarEvent.Person {
  /// Reads `Ada <ada@example.org>`, or either part alone.
  init(cell text: String) {
    if text.hasSuffix(">"), let bracket = text.lastIndex(of: "<") {
      self.init(name: text[..<bracket].trimmed.nonBlank, email: text[bracket...].dropFirst().dropLast().nonBlank)
    } else if text.contains("@"), !text.contains(" ") {
      self.init(email: text)
    } else {
      self.init(name: text)
    }
  }

  var cell: String {
    guard let email else { return name ?? "" }
    return name == nil && email.contains("@") ? email : "\(name ?? "") <\(email)>".trimmed
  }
}

extension TypedTime {
  fileprivate func at(_ clock: TypedClock) -> TypedTime {
    var time = self
    time.clock = clock
    return time
  }
}

extension RecurrenceRule.Frequency {
  /// How many days after one occurrence the next starts at the earliest.
  fileprivate var fewestDays: Int { [.weekly: 7, .monthly: 28, .yearly: 365][self] ?? 2 }
}
