import FerryStandard
import TestSupport
import Testing

/// When events take place.
struct RecurrenceTests {
  private static let examples: [String] =
    ((try? Data(contentsOf: fixture("calendars/rfc5545-examples.txt")).text) ?? "").split(separator: "\n")
    .filter { !$0.hasPrefix("#") }.map(String.init)

  /// The event with these lines, in which `|` starts another component of its id.
  private func event(_ lines: String, zone: String = "") async throws -> CalendarEvent {
    let components = lines.split(separator: "|").map { part in
      "BEGIN:VEVENT\nUID:a\n\(part.split(separator: " ").joined(separator: "\n"))\nEND:VEVENT\n"
    }
    let text = "BEGIN:VCALENDAR\nVERSION:2.0\n\(components.joined().replacing("~", with: " "))\(zone)END:VCALENDAR\n"
    return try await Resolver.standard.load(
      CalendarEvent.self, from: ItemProvider(data: Data(text.utf8), type: .iCalendar)
    ).value
  }

  private func spelled(_ time: EventTime) -> String {
    String((time.date.map(Timestamp.text) ?? time.description).replacing(":00Z", with: "Z").dropFirst("2024-".count))
  }

  @Test func hasAllExamplesOfTheStandard() { #expect(Self.examples.count == 42) }

  @Test(arguments: examples) func followsAnExampleOfTheStandard(_ line: String) throws {
    let words = line.split(separator: " ").map(String.init)
    let zone = EventZone(try #require(TimeZone(identifier: "America/New_York")))
    var event = CalendarEvent(nil, start: .zoned(WallTime(try #require(CalendarDay(words[0])), hour: 9), zone))
    event.rule = RecurrenceRule(words[1])
    if words[0] != words[2] { event.exceptions = [try #require(event.start)] }
    let expected = words.dropFirst(2).filter { $0 != "..." }
    let starts = event.occurrences.prefix(expected.count + (words.last == "..." ? 0 : 1)).map(
      \.start.wallTime.description)
    #expect(starts == expected.map { $0.contains("T") ? $0 + ":00" : $0 + "T09:00:00" })
  }

  @Test(arguments: [
    // The clock stays through the change to summer time. A skipped time moves on, and a repeated one is the first.
    ("DTSTART;TZID=Europe/Berlin:20240330T023000 RRULE:FREQ=DAILY;COUNT=3", "03-30T01:30Z 03-31T01:30Z 04-01T00:30Z"),
    ("DTSTART;TZID=Europe/Berlin:20241027T023000", "10-27T00:30Z"),
    (
      "DTSTART;TZID=Europe/Berlin:20240331T010000 RRULE:FREQ=HOURLY;UNTIL=20240331T020000Z",
      "03-31T00:00Z 03-31T01:00Z 03-31T02:00Z"
    ),
    ("DTSTART:20240131 RRULE:FREQ=MONTHLY;COUNT=3", "01-31 03-31 05-31"),
    ("DTSTART:20240229 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=-1;COUNT=2", "02-29 02-28"),
    ("DTSTART:20241230 RRULE:FREQ=YEARLY;BYWEEKNO=1;COUNT=2", "12-30 12-29"),
    // An end and exceptions of another kind than the start.
    (
      "DTSTART:20240501T090000 RRULE:FREQ=DAILY;UNTIL=20240503 EXDATE;VALUE=DATE:20240502",
      "05-01T09:00:00 05-03T09:00:00"
    ),
    ("DTSTART;VALUE=DATE:20240501 RRULE:FREQ=DAILY;UNTIL=20240501T220000Z", "05-01 05-02"),
    ("DTSTART;VALUE=DATE:20240501 RRULE:FREQ=DAILY;UNTIL=20240501T235959Z", "05-01"),
    ("DTSTART;TZID=Asia/Tokyo:20240501T090000 RRULE:FREQ=DAILY;COUNT=2 EXDATE:20240501T000000Z", "05-02T00:00Z"),
    (
      "DTSTART:20240501 RDATE:20240401,20240501 RRULE:FREQ=WEEKLY;COUNT=2 RRULE:FREQ=WEEKLY;COUNT=2",
      "04-01 05-01 05-08"
    ),
    ("DTSTART:20240503 RRULE:FREQ=DAILY;COUNT=4 EXRULE:FREQ=WEEKLY;BYDAY=SA,SU", "05-03 05-06"),
    ("DTSTART:20240501 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "05-01"),
    ("DTSTART:20240501T090000Z RRULE:FREQ=SECONDLY;BYSETPOS=2", "05-01T09:00Z"),
    // Overrides, in any order and by any spelling.
    (
      "RECURRENCE-ID;TZID=Asia/Tokyo:20240501T000000 DTSTART:20240509|DTSTART:20240501 RRULE:FREQ=DAILY;COUNT=2",
      "05-02 05-09"
    ),
    ("DTSTART:20240501 RRULE:FREQ=DAILY;COUNT=2|RECURRENCE-ID:20240502 DTSTART:20240502 STATUS:CANCELLED", "05-01"),
    (
      "DTSTART:20240501 RRULE:FREQ=WEEKLY;COUNT=3|RECURRENCE-ID;RANGE=THISANDFUTURE:20240508 DTSTART:20240509",
      "05-01 05-09 05-16"
    ),
    ("RECURRENCE-ID:20240502 DTSTART:20240503", "05-03"),
    ("DTSTART:20240501 SEQUENCE:2|DTSTART:20240502 SEQUENCE:1", "05-01"),
    ("DTSTART:20240501 SUMMARY:May~Day|DTSTART:20241225 SUMMARY:Christmas", "05-01 12-25"),
    // The names of zones.
    ("DTSTART;TZID=GMT~Standard~Time:20240701T090000", "07-01T08:00Z"),
    ("DTSTART;TZID=/mozilla.org/20070129_1/America/New_York:20240701T090000", "07-01T13:00Z"),
    ("DTSTART;TZID=\"(UTC+07:00)~Bangkok,~Hanoi,~Jakarta\":20240701T090000", "07-01T02:00Z"),
    ("DTSTART;TZID=Nowhere/Middle:20240701T090000", "07-01T09:00:00 Nowhere/Middle"),
  ])
  func takesPlace(lines: String, at expected: String) async throws {
    #expect(try await event(lines).occurrences.map { spelled($0.start) }.joined(separator: " ") == expected)
  }

  @Test(arguments: [
    ("DTSTART:20240501", "05-02"), ("DTSTART:20240501 DTEND:20240501", "05-02"),
    ("DTSTART:20240501T090000Z", "05-01T09:00Z"),
    ("DTSTART;TZID=Europe/Berlin:20240330T120000 DURATION:P1D", "03-31T10:00Z"),
    ("DTSTART;TZID=Europe/Berlin:20240330T120000 DURATION:PT24H", "03-31T11:00Z"),
    ("DTSTART;TZID=Europe/Berlin:20241027T020000 DURATION:PT90M", "10-27T01:30Z"),
    ("DTSTART;TZID=Europe/Berlin:20240501T120000 DTEND;TZID=America/New_York:20240501T150000", "05-01T19:00Z"),
  ])
  func ends(lines: String, at expected: String) async throws {
    #expect(try await event(lines).end.map(spelled) == expected)
  }

  /// A definition of the same zone is only short. One that contradicts its name is what the file means.
  @Test(arguments: [
    ("Custom", "-0500", "-0400", "03-20T14:00Z"), ("America/New_York", "-0500", "-0400", "03-20T13:00Z"),
    ("America/New_York", "+0500", "+0600", "03-20T04:00Z"),
  ])
  func heedsTheFilesZone(name: String, winter: String, summer: String, expected: String) async throws {
    let zone = """
      BEGIN:VTIMEZONE\nTZID:\(name)
      BEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:\(summer)\nTZOFFSETTO:\(winter)
      RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\nEND:STANDARD
      BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:\(winter)\nTZOFFSETTO:\(summer)
      RRULE:FREQ=YEARLY;BYMONTH=4;BYDAY=1SU\nEND:DAYLIGHT\nEND:VTIMEZONE\n
      """
    #expect(try await event("DTSTART;TZID=\(name):20240320T090000", zone: zone).start.map(spelled) == expected)
  }

  @Test func findsFarDaysWithoutCountingUpToThem() async throws {
    let day = try #require(CalendarDay("9000-01-01"))
    let event = try await event("DTSTART:20240501T090000 RRULE:FREQ=MINUTELY;INTERVAL=720")
    #expect(
      event.occurrences(on: day...day).map(\.start.description) == ["9000-01-01T09:00:00", "9000-01-01T21:00:00"])
  }

  @Test(arguments: ["", "FREQ=SOMETIMES", "FREQ=DAILY;INTERVAL=0", "FREQ=DAILY;BYDAY=XX", "RSCALE=HEBREW;FREQ=YEARLY"])
  func refusesARule(_ text: String) { #expect(RecurrenceRule(text) == nil) }
}
