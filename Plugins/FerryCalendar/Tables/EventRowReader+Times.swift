@_spi(Plugins) import FerryKit

extension EventRowReader {
  /// The year from which on a year of two digits is counted.
  private static let earliestYear: Int = 1970
  private static let rulesInWords: [RecurrenceRule.Frequency: [String]] = [
    .daily: ["daily", "every day", "täglich", "quotidien", "tous les jours", "diario", "cada día"],
    .weekly: ["weekly", "every week", "wöchentlich", "hebdomadaire", "chaque semaine", "semanal", "cada semana"],
    .monthly: ["monthly", "every month", "monatlich", "mensuel", "chaque mois", "mensual", "cada mes"],
    .yearly: ["yearly", "annually", "every year", "jährlich", "annuel", "chaque année", "anual", "cada año"],
  ]

  mutating func addTimes(mayLackStart: Bool) throws(Fault) {
    let frame = takeFrame(.zone) ?? usualZone.map { .zoned(.earliest, $0) } ?? .floating(.earliest)
    let endFrame = takeFrame(.endZone) ?? frame
    let isAllDay = takeFlag(.isAllDay) == true
    if let due = try takeDays(.due).first { add(.due, at: time(due, like: frame)) }
    guard case (let first, var last)? = try takeSpan() else {
      if mayLackStart { return }
      // The cell's own fault says more.
      if let text = cells[columns.columnWithoutDays] { _ = try day(text, in: nil) }
      throw Fault(reason: "it has no date")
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
    if start.isDay {
      // Outlook ends a whole day at the midnight after it. People name the last day.
      let isExclusive = last.map { $0.clock?.seconds == 0 && $0.day > first.day } ?? false
      let lastDay = last?.day ?? first.day
      guard lastDay >= first.day else { throw Fault(reason: "it ends before it starts") }
      let end = lastDay.advanced(by: isExclusive ? 0 : 1)
      if component.name != CalendarComponent.toDo { add(.end, at: .day(end)) }
      // Any other length stays a text, since nothing says when it starts.
      _ = takeLength { $0 == first.day.distance(to: end) * CalendarDay.secondsPerDay }
    } else if let last {
      let length = takeLength()
      let end = try end(last, like: endFrame, after: start)
      // Only its length shows that it ends in the second pass of an hour that comes twice.
      let exact = length.map(start.advanced(bySeconds:)).flatMap {
        $0.shown(in: end.zone).wallTime == end.wallTime ? $0 : nil
      }
      if end != start { add(.end, at: exact?.date == end.date ? end : exact ?? end) }
    } else if let length = takeLength() {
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
    } else if let start = first.clock, last?.day ?? first.day == first.day {
      endClock = end.ending(after: start)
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
    let given = cells[columns[column]] ?? ""
    if let clocks = cells.take(columns[column], ClockCell.range) {
      let isInDoubt = column == .startClock && clocks.end == nil && clocks.start.mayBeInAfternoon
      if isInDoubt, columns.startsNameHalves, columns[.endClock] == nil {
        doubts.append("'\(given.excerpt)' has no am or pm as others have, and was taken as in the morning")
      }
      return clocks
    }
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

  /// Takes a length in seconds, if it meets a condition.
  private mutating func takeLength(if isWanted: (Int) -> Bool = { _ in true }) -> Int? {
    for column in [EventColumn.hours, .duration] {
      guard let index = columns[column] else { continue }
      let unit = column == .hours ? .hours : columns.durationUnit
      var bareNumber: String?
      let seconds = cells.take(index) { [spelling] text -> Int? in
        let number = spelling.number(text.trimmed, in: index).map { $0 * (unit == .minutes ? 60 : 3600) }
        guard let length = number ?? TypedClock(text)?.seconds ?? text.durationInSeconds,
          (0..<Double(Int32.max)).contains(length), isWanted(Int(length.rounded()))
        else { return nil }
        if number != nil { bareNumber = text.trimmed }
        return Int(length.rounded())
      }
      if let bareNumber, unit == .probablyHours {
        doubts.append("'\(bareNumber.excerpt)' was taken as hours; for minutes, call its column 'Minutes'")
      }
      if let seconds { return seconds }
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
