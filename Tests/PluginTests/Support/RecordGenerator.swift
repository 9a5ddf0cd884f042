@_spi(Plugins) import FerryGist
import TestSupport

/// Makes records from a bare one and a list of changes, each of which sets one field to a seeded value.
struct RecordGenerator<Record: FacetedRecord>: Sendable {
  typealias Change = @Sendable (inout Record, _ word: String, _ number: Int) -> Void

  var bare: Record
  let changes: [Change]

  func withEachChange(using random: inout SeededGenerator) -> [Record] {
    changes.map { applying([$0], using: &random) }
  }

  func withSeveralChanges(using random: inout SeededGenerator) -> Record {
    applying(changes.filter { _ in Bool.random(using: &random) }, using: &random)
  }

  private func applying(_ changes: [Change], using random: inout SeededGenerator) -> Record {
    let words = ["Oak", "Süd & Co", "a, b; c", "\"x\" <y>", "=1+1", "Ольга", "007"]
    var record = bare
    for change in changes {
      let word = (words.randomElement(using: &random) ?? "") + " \(Int.random(in: 1...99, using: &random))z"
      change(&record, word, Int.random(in: 1...9, using: &random))
    }
    return record
  }
}

private let start: Coordinate? = Coordinate(latitude: 47.5, longitude: 8.25)

private func time(_ second: Int) -> GPX.Time { GPX.Time(spelling: "2024-03-09T14:05:\(second + 10)Z") }

private func markup(_ name: String, _ text: String, in namespace: String = "urn:example") -> Markup.Node {
  .element(Markup.Element(Markup.Name(name, namespace: namespace, prefix: "x"), text: text))
}

extension RecordGenerator<GPX.Record> {
  static var waypoint: Self {
    let changes: [@Sendable (inout GPX.Point, String, Int) -> Void] = [
      { point, word, _ in point.name = word },
      { point, word, _ in point.description = word },
      { point, word, _ in point.comment = word },
      { point, word, _ in point.source = word },
      { point, word, _ in point.symbol = word },
      { point, word, _ in point.type = word },
      { point, _, number in point.coordinate = Coordinate(latitude: -33.123456789, longitude: Double(number) / 7) },
      { point, _, number in point.elevation = GPX.Number(Double(number) + 0.125) },
      { point, _, number in point.time = time(number) },
      { point, _, number in point.satellites = GPX.Number(number) },
      { point, _, number in point.links.append(GPX.Link("https://example.org/\(number)")) },
      { point, word, _ in point.links.append(GPX.Link("https://example.org/more", text: word)) },
      { point, word, _ in point.extensions.nodes.append(markup("colour", word)) },
    ]
    return Self(
      bare: .waypoint(GPX.Point(start, name: "Gate")),
      changes: changes.map { change in
        { record, word, number in
          guard case .waypoint(var point) = record else { return }
          change(&point, word, number)
          record = .waypoint(point)
        }
      })
  }

  static var track: Self {
    let garmin = "http://www.garmin.com/xmlschemas/TrackPointExtension/v1"
    let ofPoints: [@Sendable (inout GPX.Point, String, Int) -> Void] = [
      { point, _, number in point.time = time(number) },
      { point, _, number in point.elevation = GPX.Number(Double(number) + 0.125) },
      { point, word, _ in point.name = word },
      { point, word, _ in point.description = word },
      { point, _, number in point.extensions.nodes.append(markup("hr", "12\(number)", in: garmin)) },
      { point, _, number in point.extensions.nodes.append(markup("cad", "8\(number)", in: garmin)) },
      { point, _, number in point.extensions.nodes.append(markup("atemp", "1\(number).5", in: garmin)) },
      { point, _, number in point.extensions.nodes.append(markup("power", "20\(number)")) },
      { point, _, number in point.extensions.nodes.append(markup("speed", "\(number).25")) },
    ]
    var changes: [@Sendable (inout GPX.Track, String, Int) -> Void] = [
      { track, word, _ in track.name = word },
      { track, word, _ in track.description = word },
      { track, word, _ in track.type = word },
      { track, _, number in track.number = GPX.Number(number) },
      { track, _, _ in track.segments.append(segment(at: 47.75)) },
    ]
    changes += ofPoints.map { change in
      { track, word, number in
        var count = 0
        for run in track.segments.indices {
          for index in track.segments[run].points.indices {
            count += 1
            change(&track.segments[run].points[index], word, number + count)
          }
        }
      }
    }
    return Self(
      bare: .track(GPX.Track(name: "Ride", segments: [segment(at: 47.5)])),
      changes: changes.map { change in
        { record, word, number in
          guard case .track(var track) = record else { return }
          change(&track, word, number)
          record = .track(track)
        }
      })
  }

  private static func segment(at latitude: Double) -> GPX.Segment {
    GPX.Segment(points: [8.25, 8.2501, 8.2503].map { GPX.Point(Coordinate(latitude: latitude, longitude: $0)) })
  }
}

extension RecordGenerator<Geocache> {
  static var cache: Self {
    Self(
      bare: Geocache(name: "Heron Steps", coordinate: start, listing: Geocache.Listing(code: "GC2T9RW")),
      changes: [
        { cache, word, _ in cache.name = word },
        { cache, word, _ in cache.summary = word },
        { cache, _, number in cache.link = URL(string: "https://example.org/\(number)") },
        { cache, word, _ in cache.listing?.owner = word },
        { cache, word, _ in cache.listing?.placedBy = word },
        { cache, _, _ in cache.listing?.kind = .multi },
        { cache, _, _ in cache.listing?.container = .small },
        { cache, _, number in cache.listing?.difficulty = Double(number + 1) / 2 },
        { cache, _, number in cache.listing?.terrain = Double(number + 1) / 2 },
        { cache, _, number in cache.listing?.hidden = time(number) },
        { cache, _, _ in cache.listing?.isArchived = true },
        { cache, word, _ in cache.listing?.country = word },
        { cache, word, _ in cache.listing?.hint = word },
        { cache, word, _ in cache.listing?.description = word },
        { cache, word, _ in cache.listing?.personalNote = word },
        { cache, word, number in cache.listing?.attributes = [Geocache.Attribute(id: number, label: word)] },
        { cache, word, number in cache.listing?.logs = [.init(kind: .found, date: time(number), text: word)] },
        { cache, word, _ in cache.listing?.trackables = [Geocache.Trackable(code: "TB1", name: word)] },
        { cache, word, _ in cache.children = [.init(code: "PK2T9RW", name: word, kind: "Stage", coordinate: start)] },
      ])
  }
}

extension RecordGenerator<Contact> {
  static var contact: Self {
    var bare = Contact(formattedName: "Mara Lind", version: .vCard4)
    bare.name = Contact.Name(given: "Mara", family: "Lind")
    return Self(
      bare: bare,
      changes: [
        { contact, word, _ in contact.formattedName = word },
        { contact, word, _ in contact.name?.middle = word },
        { contact, word, _ in contact.nicknames = [word] },
        { contact, word, _ in contact.organization = [word, "Sales"] },
        { contact, word, _ in contact.jobTitle = word },
        { contact, word, _ in contact.note = word + "\nmore" },
        { contact, word, _ in contact.identifier = word },
        { contact, word, _ in contact.categories = [word, "Choir"] },
        { contact, _, number in contact.birthday = Contact.Day(year: 1980, month: number, day: 2) },
        { contact, _, number in contact.anniversary = Contact.Day(month: number, day: 20) },
        { contact, _, _ in contact.coordinate = start },
        { contact, _, _ in contact.photo = Data("GIF89a".utf8) },
        { contact, _, number in contact.phones.append(.init("+1 555 010\(number)", label: "cell")) },
        { contact, word, number in contact.phones.append(.init("0555 020\(number)", label: word, preference: 1)) },
        { contact, _, number in contact.emails.append(.init("m\(number)@example.org", label: "work")) },
        { contact, _, number in contact.emails.append(.init("l\(number)@example.org")) },
        { contact, _, number in contact.links.append(.init("https://example.org/\(number)")) },
        { contact, word, _ in contact.addresses.append(.init(.init(street: word, postalCode: "08280"), label: "home"))
        },
        { contact, word, _ in contact.properties.append(Contact.Property("X-SKYPE", text: word)) },
      ])
  }
}

extension RecordGenerator<CalendarEvent> {
  static var event: Self {
    @Sendable func time(day: Int, hour: Int = 9) -> EventTime {
      .zoned(
        WallTime(CalendarDay(daysSince1970: 20_000 + day), hour: hour),
        EventZone(TimeZone(identifier: "Europe/Berlin") ?? .gmt))
    }
    return Self(
      bare: CalendarEvent("Walk", start: time(day: 0)),
      changes: [
        { event, word, _ in event.title = word },
        { event, word, _ in event.notes = word + "\nand more" },
        { event, word, _ in event.location = word },
        { event, word, _ in event.categories = [word, "Team"] },
        { event, word, _ in event.attendees = [CalendarEvent.Person(name: word, email: "a@example.org")] },
        { event, word, _ in event.components[0].properties.append(CalendarProperty("X-MOOD", text: word)) },
        { event, _, number in event.coordinate = Coordinate(latitude: -33.123456789, longitude: Double(number) / 7) },
        { event, _, number in event.link = "https://example.org/\(number)" },
        { event, _, number in event.end = time(day: number, hour: 11) },
        { event, _, number in event.rule = RecurrenceRule(.daily, count: number + 1) },
        { event, _, number in event.exceptions = [time(day: number)] },
      ])
  }
}
