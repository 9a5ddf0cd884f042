import FerryStandard
import FerryZipKit
import TestSupport
import Testing

/// Calendars, as their users convert them.
struct CalendarTests: ToolSuite {
  let scratch: Scratch

  init() throws {
    scratch = try Scratch()
    try copy("../../Samples/work.ics", to: "work.ics")
  }

  private func calendar(_ events: String..., head: String = "") -> String {
    "BEGIN:VCALENDAR\nVERSION:2.0\n\(head)" + events.map { "BEGIN:VEVENT\n\($0)\nEND:VEVENT\n" }.joined()
      + "END:VCALENDAR\n"
  }

  private func events(in file: String) async throws -> [CalendarEvent] {
    let resolver = Resolver.standard
    return try await resolver.loadAll(CalendarEvent.self, from: resolver.item(contentsOf: scratch[file])).value.filter {
      !$0.isHeader
    }
  }

  /// Each event's title, start and end.
  private func agenda(in file: String) async throws -> [String] {
    try await events(in: file).map {
      [$0.title, $0.start?.description, $0.end?.description].compactMap(\.self).joined(separator: " | ")
    }
  }

  private func lines(of file: String) throws -> [String] {
    try scratch.read(file).replacing("\r\n ", with: "").split(whereSeparator: \.isNewline).map(String.init)
  }

  @Test func aTaskMayStartAfterItWasDue() async throws {
    let task = calendar("UID:1\nSUMMARY:Taxes\nDTSTART:20250220T090000Z\nDUE:20240220T090000Z")
    try scratch.write(task.replacing("VEVENT", with: "VTODO"), to: "task.ics")
    #expect(await ferry("convert @task.ics --strict --verify -o @task.csv").status == 0)
    #expect(try lines(of: "task.csv")[1] == "Taxes,2025-02-20,09:00,,,UTC,to-do,2024-02-20 09:00,1")
  }

  @Test func anExchangedStartAndEndAreADifference() async throws {
    try scratch.write(calendar("UID:1\nDTSTART:20250220T090000Z\nDTEND:20250220T100000Z"), to: "a.ics")
    try scratch.write(calendar("UID:1\nDTSTART:20250220T100000Z\nDTEND:20250220T090000Z"), to: "b.ics")
    #expect(await ferry("diff @a.ics @b.ics").output.contains("the order of start and end"))
  }

  @Test(arguments: ["", "\nSTATUS:CONFIRMED"]) func aCancellationIsTheStatusOfItsEvents(_ status: String) async throws {
    let event = "UID:1\nSUMMARY:Quiz\nDTSTART:20250220T090000Z" + status
    try scratch.write(calendar(event, head: "METHOD:CANCEL\n"), to: "off.ics")
    #expect(await ferry("convert @off.ics --where status=cancelled --verify -o @off.csv").status == 0)
    #expect(try await events(in: "off.csv").map(\.isCancelled) == [true])
  }

  @Test(arguments: ["ics", "jcal"]) func rewritesEveryLine(by format: String) async throws {
    #expect(await ferry("convert @work.ics --strict --verify -o @there.\(format)").status == 0)
    #expect(await ferry("convert @there.\(format) --strict -o @back.ics").status == 0)
    #expect(try lines(of: "back.ics").sorted() == lines(of: "work.ics").sorted())
  }

  @Test func makesATableOfAYearsHours() async throws {
    let run = await ferry(
      "convert @work.ics --edit expand=2025-01-01..2025-12-31 --option zone=Europe/London -o @hours.xlsx")
    #expect(run.status == 0, "\(run.error)")
    #expect(await ferry("convert @hours.xlsx -o @hours.csv").status == 0)
    let rows = try scratch.read("hours.csv").split(separator: "\r\n").dropFirst().map {
      $0.split(separator: ",", omittingEmptySubsequences: false).prefix(6).joined(separator: ",")
    }
    #expect(
      rows == [
        "Retreat,2025-05-01,,2025-05-03,,", "Standup,2025-03-17,08:00,2025-03-17,08:30,0.5",
        "Standup (moved),2025-04-01,13:00,2025-04-01,14:00,1", "Standup,2025-04-07,08:00,2025-04-07,08:30,0.5",
        "Standup,2025-04-14,08:00,2025-04-14,08:30,0.5", "Taxes,,,,,",
      ])
  }

  @Test(arguments: ["csv", "xlsx"]) func readsItsOwnTableBack(format: String) async throws {
    let run = await ferry("convert @work.ics --verify -o @table.\(format)")
    #expect(run.status == 0, "\(run.error)")
    #expect(run.error.contains("answers of attendees"))
    let (before, after) = (try await events(in: "work.ics"), try await events(in: "table.\(format)"))
    func starts(_ events: [CalendarEvent]) -> Set<String> {
      Set(
        events.flatMap {
          $0.occurrences.map { "\($0.title ?? "") \($0.start.date(assuming: .gmt)) \($0.end.date(assuming: .gmt))" }
        })
    }
    #expect(starts(after) == starts(before))
    #expect(after.last?.attendees == [CalendarEvent.Person(name: "Berg, Ann", email: "ann@example.org")])
  }

  @Test(arguments: [
    (
      "Date,Kick-off,Home,Away\n13/09/2025,3pm,Rovers,City", "Rovers – City | 2025-09-13T15:00:00 | 2025-09-13T15:00:00"
    ),
    (
      "Subject,Start Date,Start Time,End Date,End Time,All Day Event\nExam,05/06/2025,1:00 PM,05/06/2025,2:30 PM,False",
      "Exam | 2025-05-06T13:00:00 | 2025-05-06T14:30:00"
    ),
    ("Subject,Start Date,End Date,All Day Event\nFair,05/30/2025,05/31/2025,True", "Fair | 2025-05-30 | 2025-06-01"),
    (
      "Betreff,Beginnt am,Beginnt um,Endet am,Endet um,Ganztägiges Ereignis\nMesse,1.5.2025,00:00:00,2.5.2025,00:00:00,Ein",
      "Messe | 2025-05-01 | 2025-05-02"
    ),
    (
      "Termine\n\nTag;Datum;Von;Bis;Termin\nSa;3.5.25;22.00;2:00;Fest",
      "Fest | 2025-05-03T22:00:00 | 2025-05-04T02:00:00"
    ),
    ("ÉVÉNEMENT;DATE;HEURE\nBal;14 juillet 2025;20h30 - 23h", "Bal | 2025-07-14T20:30:00 | 2025-07-14T23:00:00"),
    ("Evento\tFecha\tHora\tDuración\nClase\t21/4/2025\t9:00\t90", "Clase | 2025-04-21T09:00:00 | 2025-04-21T10:30:00"),
    ("Date,Time,Event\n13/09/2025,7:00-9:00 PM,Quiz", "Quiz | 2025-09-13T19:00:00 | 2025-09-13T21:00:00"),
    ("Date,Time,Event\nSat 04/10/2025,11-1pm,Quiz", "Quiz | 2025-10-04T11:00:00 | 2025-10-04T13:00:00"),
    ("Date,From,To,Event\n13/09/2025,10:00,2:00,Fair", "Fair | 2025-09-13T10:00:00 | 2025-09-13T14:00:00"),
    ("Datum,Zeit,Termin\n13.9.2025,19-21 Uhr,Chor", "Chor | 2025-09-13T19:00:00 | 2025-09-13T21:00:00"),
    ("Datum,Termin\n20.-22.03.2026,Fahrt", "Fahrt | 2026-03-20 | 2026-03-23"),
    ("Date,KO,Home,Away,Phone\n13/09/2025,1500,A,B,5550100", "A – B | 2025-09-13T15:00:00 | 2025-09-13T15:00:00"),
    ("Event,When\nCamp,2025-08-01 to 2025-08-03", "Camp | 2025-08-01 | 2025-08-04"),
    ("Name,Date,Notes\nRent,2025-08-01,by transfer", "Rent | 2025-08-01 | 2025-08-02"),
  ])
  func readsATable(text: String, as expected: String) async throws {
    _ = try scratch.write(text, to: "list.csv")
    let run = await ferry("convert @list.csv -o @list.ics")
    #expect(run.status == 0, "\(run.error)")
    #expect(try await agenda(in: "list.ics") == [expected])
  }

  @Test func endsAWeeklyClassOnItsEndDate() async throws {
    _ = try scratch.write(
      "Title,Start date,Start time,End date,End time,Repeats\nYoga,15/09/2025,18:00,29/09/2025,19:00,weekly",
      to: "y.csv")
    let ends = try await events(in: "y.csv").flatMap { $0.occurrences.prefix(9).map(\.end.description) }
    #expect(ends == ["2025-09-15T19:00:00", "2025-09-22T19:00:00", "2025-09-29T19:00:00"])
  }

  @Test func mergesTwoSpellingsOfARuleAndKeepsItsMarks() async throws {
    let series = "SUMMARY:Sync\nDTSTART:20250106T090000Z\nCLASS:PRIVATE\nRRULE:FREQ=WEEKLY"
    let calledOff = "UID:a\nRECURRENCE-ID:20250113T090000Z\nDTSTART:20250113T090000Z\nSTATUS:CANCELLED"
    _ = try scratch.write(
      calendar("UID:a\n" + series, calledOff, "UID:b\n" + series + ";INTERVAL=1;BYDAY=MO;WKST=SU"), to: "two.ics")
    let run = await ferry("convert @two.ics --unique --where status!=cancelled --edit keep=start -o @one.ics")
    #expect(run.error.contains("merged 1 duplicate"))
    let kept = try lines(of: "one.ics").filter {
      ["CLASS", "STATUS", "SUMMARY", "RRULE"].contains(where: $0.hasPrefix)
    }
    #expect(kept == ["CLASS:PRIVATE", "RRULE:FREQ=WEEKLY", "STATUS:CANCELLED"])
  }

  @Test func writesAnAgendaWithItsChanges() async throws {
    #expect(await ferry("convert @work.ics -o @work.txt").status == 0)
    #expect(try lines(of: "work.txt").contains("Not on: 2025-03-24 09:00"))
    #expect(
      try lines(of: "work.txt").contains(
        "Instead of 2025-03-31 09:00: 2025-04-01 14:00 to 15:00 Europe/Berlin, Standup (moved)"))
  }

  @Test func namesTheCellThatIsNoDate() async throws {
    _ = try scratch.write("Title,Date,Start\nQuiz,457,14:00\n", to: "numbers.csv")
    #expect(await ferry("convert @numbers.csv -o @list.ics").error.contains("'Quiz': '457' is no date"))
    _ = try scratch.write("Title,Date\nQuiz,soon\nFair,2025-01-31\n", to: "list.csv")
    #expect(await ferry("convert @list.csv -o @list.ics").error.contains("read 2 events and wrote 1 event"))
  }

  @Test func asksWhichOrderDatesHave() async throws {
    _ = try scratch.write("Event,Date\nQuiz,03/05/2025\n", to: "list.csv")
    #expect(
      await ferry("convert @list.csv -o @list.ics").error.contains(
        "@list.csv:2: '03/05/2025' may have the day or the month first"))
  }

  @Test func writesFixturesWithStableIdsAndTheirZone() async throws {
    _ = try scratch.write(
      "Date,Time,Match,Referee\n2025-09-13,15:00,Derby,Smith\n2025-09-13,15:00,Derby,\n", to: "fixtures.csv")
    let run = await ferry("convert @fixtures.csv --option zone=Europe/London --verify -o @fixtures.ics")
    #expect(run.error.contains("'Referee' in 1 event"))
    let lines = try lines(of: "fixtures.ics")
    #expect(
      lines.filter { $0.hasPrefix("UID") } == [
        "UID:f2cd9d76068003c8@ferry.invalid", "UID:f2cd9d76068003c8-2@ferry.invalid",
      ])
    #expect(
      lines.filter { $0.hasPrefix("RRULE") } == [
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU", "RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU",
      ])
    #expect(lines.contains("DTSTART;TZID=Europe/London:20250913T150000"))
    #expect(lines.contains("DESCRIPTION:Referee: Smith"))
  }

  @Test func filtersATableInItsOwnLayout() async throws {
    _ = try scratch.write("Wann;Was\n1.5.2025;Tanz\n1.6.2025;Fest\n", to: "list.csv")
    #expect(await ferry("convert @list.csv --where time=2025-06 -o @june.csv").status == 0)
    #expect(try lines(of: "june.csv").last == "1.6.2025;Fest")
  }

  @Test func makesBirthdays() async throws {
    let cards = ["FN:Ada\nBDAY:19880229\nANNIVERSARY:--0612", "FN:Bob", "FN:Cleo\nBDAY:19310704"]
    _ = try scratch.write(cards.map { "BEGIN:VCARD\nVERSION:4.0\n\($0)\nEND:VCARD\n" }.joined(), to: "phone.vcf")
    let run = await ferry("convert @phone.vcf --verify -o @birthdays.ics")
    #expect(run.error.contains("'Bob': it has no birthday"))
    #expect(await ferry("convert @birthdays.ics --edit expand=2025-01-01..2025-12-31 -o @year.ics").status == 0)
    #expect(
      try await agenda(in: "year.ics") == [
        "Birthday: Ada | 2025-02-28 | 2025-03-01", "Anniversary: Ada | 2025-06-12 | 2025-06-13",
        "Birthday: Cleo | 2025-07-04 | 2025-07-05",
      ])
  }

  @Test func mergesAnArchiveWithACalendar() async throws {
    let sink = try scratch.write("", to: "google.zip")
    var archive = Data()
    let bytes = ByteSink(push: { archive += $0 })
    let zip = ZipWriter(bytes)
    let entry = try zip.entry(named: "Work.ics")
    try entry.write(try scratch.read("work.ics"))
    try entry.close()
    try zip.finish()
    try bytes.close()
    try archive.write(to: sink)
    let copy =
      "UID:other\nSUMMARY:retreat\nDTSTART:20250501\nDURATION:P3D\nLOCATION:Lakeside hut\\, Seeweg 4\nURL:https://example.org"
    let newer = "UID:call\nSEQUENCE:1\nSUMMARY:Call\nDTSTART:20240105T100000Z"
    _ = try scratch.write(calendar(copy, newer, "UID:old\nSUMMARY:Old\nDTSTART:20200101"), to: "outlook.ics")
    let run = await ferry("convert @google.zip @outlook.ics --unique --where time>=2024-01-01 -o @all.ics")
    #expect(run.error.contains("merged 2 duplicates"))
    let all = try await events(in: "all.ics")
    #expect(all.map(\.title) == ["Retreat", "Standup", "Call", "Taxes"])
    #expect(all[0].link == "https://example.org")
    #expect(try lines(of: "all.ics").count { $0.hasPrefix("BEGIN:VCALENDAR") || $0.hasPrefix("X-WR") } == 1)
  }

  @Test func keepsTwoZonesOfOneNameApart() async throws {
    for (file, offset) in [("a", "+0300"), ("b", "-0800")] {
      let zone =
        "BEGIN:VTIMEZONE\nTZID:Custom\nBEGIN:STANDARD\nDTSTART:16010101T000000\nTZOFFSETFROM:\(offset)\nTZOFFSETTO:\(offset)\nEND:STANDARD\nEND:VTIMEZONE\n"
      _ = try scratch.write(calendar("UID:\(file)\nDTSTART;TZID=Custom:20250101T120000", head: zone), to: "\(file).ics")
    }
    #expect(await ferry("convert @a.ics @b.ics --verify -o @all.ics").status == 0)
    #expect(
      try await events(in: "all.ics").map { $0.start?.date.map(Timestamp.text) } == [
        "2025-01-01T09:00:00Z", "2025-01-01T20:00:00Z",
      ])
  }

  @Test func callsOffOnlyWhatACancellationNames() async throws {
    _ = try scratch.write(
      calendar("UID:call\nSUMMARY:=Call\nDTSTART:20231130T230000Z", head: "METHOD:CANCEL\n"), to: "off.ics")
    #expect(await ferry("convert @off.ics @work.ics --unique -o @all.ics").status == 0)
    #expect(try await events(in: "all.ics").filter(\.isCancelled).map(\.identifier) == ["call"])
  }

  @Test func givesEachPartItsOwnZones() async throws {
    #expect(await ferry("convert @work.ics --split -o @parts").status == 0)
    #expect(
      try lines(of: "parts/Standup.ics").filter { $0.hasPrefix("BEGIN:V") }
        == ["VCALENDAR", "VTIMEZONE", "VEVENT", "VEVENT", "VALARM"].map { "BEGIN:" + $0 })
    #expect(try !scratch.read("parts/Retreat.ics").contains("VTIMEZONE"))
  }

  @Test(arguments: [
    ("time=2025-04-07", ["Standup"]), ("time=2025-03-24", []), ("time=2025-03-31", []),
    ("time=2025-05-03", ["Retreat"]),
    ("time=2025-05-04", []), ("time>=2025-03-18 --where time<=2025-03-30", []), ("time=2023-12", []),
    ("time=2023-12 --option zone=Europe/Berlin", ["=Call"]), ("time!=2025", ["=Call"]), ("attendee~ann", ["Standup"]),
  ])
  func filters(by test: String, keeping titles: [String]) async throws {
    #expect(await ferry("convert @work.ics --where \(test) -o @some.ics").status == 0)
    #expect(
      try lines(of: "some.ics").filter { $0.hasPrefix("SUMMARY") && !$0.contains("moved") }
        == titles.map { "SUMMARY:" + $0 })
  }

  @Test func showsWhatAnImportDropped() async throws {
    let after = try scratch.read("work.ics").replacing(
      "EXDATE;TZID=W. Europe Standard Time:20250324T090000\r\n", with: ""
    )
    .replacing("Garden room", with: "Cellar")
    _ = try scratch.write(after, to: "after.ics")
    let run = await ferry("diff @work.ics @after.ics")
    #expect(run.status == 3)
    #expect(run.output.contains("exceptions: missing"))
    #expect(run.output.contains("'Garden room' became 'Cellar'"))
  }

  @Test(arguments: [
    ("FREQ=SECONDLY", "--edit expand=2025-01-01..2025-12-31", "occurrences"),
    ("FREQ=SECONDLY;BYSETPOS=2", "--where time>=2026", "rule-steps"),
  ])
  func meetsALimit(rule: String, flags: String, limit: String) async throws {
    _ = try scratch.write(calendar("DTSTART:20250101T000000Z\nRRULE:\(rule)"), to: "endless.ics")
    #expect(
      await ferry("convert @endless.ics \(flags) --limit \(limit)=1000 -o @out.ics").error.contains(
        "raise the limit '\(limit)'"))
  }

  @Test(arguments: [
    ("DESCRIPTION:one\ntwo words", "DESCRIPTION:one\\ntwo words"), ("DTEND:2025-01-02T10:00", "DTEND:20250102T100000"),
    ("BEGIN:VALARM\nTRIGGER:-PT5M", "END:VALARM"),
    ("SUMMARY;ENCODING=QUOTED-PRINTABLE;CHARSET=UTF-8:Gr=C3=BC=\n=C3=9Fe", "SUMMARY:Grüße"),
  ])
  func repairs(damage: String, to line: String) async throws {
    _ = try scratch.write(calendar("DTSTART:20250101\n" + damage), to: "bad.ics")
    #expect(await ferry("convert @bad.ics -o @out.ics").error.contains("repaired the calendar's structure"))
    #expect(try lines(of: "out.ics").contains(line))
  }

  @Test func unfoldsInsideACharacter() async throws {
    var bytes = Array(calendar("DTSTART:20250101\nSUMMARY:é").utf8)
    bytes.insert(contentsOf: "\r\n ".utf8, at: try #require(bytes.firstIndex(of: 0xA9)))
    try Data(bytes).write(to: scratch["folded.ics"])
    #expect(try await events(in: "folded.ics").map(\.title) == ["é"])
  }

  @Test func salvagesACutFile() async throws {
    _ = try scratch.write(String(calendar("SUMMARY:Whole", "SUMMARY:Cut off").dropLast(30)), to: "cut.ics")
    #expect(
      await ferry("convert @cut.ics -o @out.ics").error.contains(
        "@cut.ics:7: the file ends inside the VEVENT of line 6"))
    #expect(await ferry("convert @cut.ics --salvage -o @out.ics").status == 0)
    #expect(try await events(in: "out.ics").map(\.title) == ["Whole"])
  }

  @Test(arguments: ["old.ics", "old.vcs"]) func refusesVCalendar(name: String) async throws {
    _ = try scratch.write(calendar("SUMMARY:Old").replacing("2.0", with: "1.0"), to: name)
    let run = await ferry("convert @\(name) -o @out.ics")
    #expect(run.status == 1)
    #expect(run.error.contains("vCalendar 1.0"))
  }

  @Test func reportsAnUnknownZone() async throws {
    _ = try scratch.write(calendar("SUMMARY:A\nDTSTART;TZID=Eastern:20250101T090000"), to: "odd.ics")
    for flags in ["--strict -o @out.ics", "--option zone=UTC -o @out.csv"] {
      #expect(await ferry("convert @odd.ics \(flags)").error.contains("nothing says what zone 'Eastern' is"))
    }
    #expect(try lines(of: "out.csv").last?.hasPrefix("A,2025-01-01,09:00,,,Eastern") == true)
  }

  @Test(arguments: [
    ("hide=47.5,11.25,500m", ["47.5", "Seeweg"]), ("drop=summary", ["boots"]),
    ("drop=title", ["Retreat", "Standup", "CALNAME"]), ("drop=attendee", ["ann@", "Berg"]),
    ("drop=location", ["Seeweg", "Garden"]),
    ("keep=name", ["boots", "47.5", "example.org", "VALARM", "Garden", "X-WR"]),
  ])
  func takesOut(by edit: String, texts: [String]) async throws {
    #expect(await ferry("convert @work.ics --edit \(edit) -o @out.ics").status == 0)
    let text = try lines(of: "out.ics").joined()
    #expect(texts.filter(text.contains) == [])
    func starts(in file: String) async throws -> [EventTime] {
      try await events(in: file).flatMap { $0.occurrences.map(\.start) }
    }
    #expect(try await starts(in: "out.ics") == starts(in: "work.ics"))
  }

  @Test(arguments: ["Title,Date,%\nWalk,2025-05-01,", "Name,Email,%\nWalk,a@example.org,", "name,lat,lon,%\nWalk,1,2,"])
  func hidesAPlaceInTheHeadingOfAnEmptyColumn(table: String) async throws {
    try scratch.write(table.replacing("%", with: "Meet at 47.5001 11.2501"), to: "in.csv")
    #expect(await ferry("convert @in.csv --edit hide=47.5,11.25,500m -o @out.csv").status == 0)
    let text = try scratch.read("out.csv")
    #expect(text.contains("Walk"))
    #expect(!text.contains("47.5"))
  }

  @Test func anUnknownZoneIsNoLossInItsOwnTable() async throws {
    try scratch.write("Title,Date,Time,Time zone\nWalk,2025-05-01,09:00,Eastern\n", to: "in.csv")
    #expect(await ferry("convert @in.csv --strict -o @out.csv").status == 0)
    #expect(await ferry("convert @in.csv -o @out.ics").error.contains("nothing says what zone 'Eastern' is"))
  }

  @Test func makesAPlaceOfAnEvent() async throws {
    #expect(await ferry("convert @work.ics -o @places.gpx").error.contains("it has no position"))
    #expect(try await names(in: "places.gpx") == ["Retreat"])
  }

  @Test func makesEventsOfVisitsActivitiesAndEventCaches() async throws {
    func cache(_ type: String) -> String {
      """
      <wpt lat="1" lon="2"><time>2025-06-07T00:00:00</time><name>GC\(type.count)</name><type>Geocache|\(type)</type>\
      <g:cache xmlns:g="http://www.groundspeak.com/cache/1/0/1"><g:name>\(type)</g:name><g:type>\(type)</g:type></g:cache></wpt>
      """
    }
    let points = ["08", "09"].map { "<trkpt lat=\"1\" lon=\"2\"><time>2025-06-08T\($0):00:00Z</time></trkpt>" }.joined()
    let body =
      cache("Event Cache") + cache("Traditional Cache") + "<trk><name>Run</name><trkseg>\(points)</trkseg></trk>"
    _ = try scratch.write(
      "<gpx version=\"1.1\" xmlns=\"http://www.topografix.com/GPX/1/1\">\(body)</gpx>", to: "all.gpx")
    _ = try scratch.write(
      "name,lat,lon,time,end\nCafé,1,2,2025-06-09T10:00:00Z,2025-06-09T11:00:00Z\n", to: "visits.csv")
    let run = await ferry("convert @all.gpx @visits.csv -o @all.ics")
    #expect(run.error.contains("it has no time"))
    #expect(
      try await agenda(in: "all.ics").sorted() == [
        "Café | 2025-06-09T10:00:00Z | 2025-06-09T11:00:00Z", "Event Cache | 2025-06-07 | 2025-06-08",
        "Run | 2025-06-08T08:00:00Z | 2025-06-08T09:00:00Z",
      ])
  }

  @Test func letsAProgramsOwnPluginWin() async throws {
    let own = AdHocPlugin("calendar") {
      $0.add(Reader(TypeTree.system.type(extension: "ics"), keeps: [.name]) { _ in Gist(name: "Mine") })
    }
    #expect(await ferry("convert @work.ics -o @out.txt", adding: [own]).status == 0)
    #expect(try scratch.read("out.txt") == "Mine")
  }
}
