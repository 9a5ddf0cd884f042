@_spi(Plugins) import FerryKit

/// All that a calendar says under one id: an event, or a series with the occurrences that were changed.
///
/// It stores its ``components``, and the typed members change those in place, so whatever else they hold stays. To-dos
/// and the entries of a journal travel the same way.
public struct CalendarEvent: Hashable, Sendable {
  /// Someone who organizes an event or is invited to it.
  public struct Person: Hashable, Sendable {
    /// What the person is called.
    public var name: String?
    /// The e-mail address.
    public var email: String?

    /// Makes a person.
    public init(name: String? = nil, email: String? = nil) {
      self.name = name
      self.email = email
    }
  }

  /// The event itself, and one more component for each occurrence that was changed, in any order.
  public var components: [CalendarComponent]

  /// The zones that its times name, as its file has defined them.
  var zones: [String: EventZone] = [:]
  /// Whether it has come in a message that calls it off.
  var isInCancellation: Bool = false
  /// For a header, whether another calendar stands before its own in their file.
  var followsCalendar: Bool = false
  /// The row that it was, if it comes from a table.
  @_spi(Plugins) public var original: Original<CalendarEvent> = Original()

  /// Makes an event. It gets an id from its content when it is written.
  ///
  /// - Parameters:
  ///   - title: What it is called.
  ///   - start: When it starts.
  ///   - end: The first time after it. Without one, a day lasts a day, and any other time lasts nothing.
  public init(_ title: String?, start: EventTime, end: EventTime? = nil) {
    self.init(components: [CalendarComponent(CalendarComponent.event)])
    self.title = title
    self.start = start
    self.end = end
  }

  /// Makes an event of components. The zones that they name must be known by IANA's or Windows' names.
  public init(components: [CalendarComponent]) { self.components = components }

  /// The id that all versions of it share.
  public var identifier: String? {
    get { main[text: .identifier] }
    set { for index in components.indices { components[index][text: .identifier] = newValue } }
  }

  /// What it is called.
  public var title: String? {
    get { main[text: .title] }
    set { main[text: .title] = newValue }
  }

  /// Its description. Setting that removes the copy in HTML which Outlook keeps.
  public var notes: String? {
    get { main[text: .notes] }
    set {
      guard newValue != notes else { return }
      main[text: .notes] = newValue
      main.set(.formattedNotes, to: [])
    }
  }

  /// Where it takes place, in words.
  public var location: String? {
    get { main[text: .location] }
    set { main[text: .location] = newValue }
  }

  /// Where it takes place, on the earth.
  public var coordinate: Coordinate? {
    get { main.coordinate }
    set {
      guard newValue != coordinate else { return }
      main.set(.position, to: newValue.map { [CalendarProperty(position: $0)] } ?? [])
      main.set(.appleLocation, to: [])
    }
  }

  /// The address of its web page.
  public var link: String? {
    get { main[text: .link]?.trimmed }
    set { main.set(.link, to: newValue.map { [CalendarProperty(.link, value: $0)] } ?? []) }
  }

  /// When it starts or, for a series, when the first occurrence does.
  public var start: EventTime? {
    get { main.first(.start).flatMap(time) }
    set { setTime(newValue, as: .start) }
  }

  /// The first time after it, so an event on 1 May alone ends on 2 May. It is worked out if only a length is given.
  public var end: EventTime? {
    get { Occurrence(of: main, in: self)?.end }
    set {
      setTime(newValue, as: main.name == CalendarComponent.toDo ? .due : .end)
      main.set(.duration, to: [])
    }
  }

  /// How it repeats, unless it does not, or by a rule that Ferry cannot follow.
  public var rule: RecurrenceRule? {
    get { main.first(.rule).flatMap { RecurrenceRule($0.value) } }
    set { main.set(.rule, to: newValue.map { [CalendarProperty(.rule, value: $0.description)] } ?? []) }
  }

  /// The starts that its rule gives, and at which it does not take place.
  public var exceptions: [EventTime] {
    get { main.all(.exceptions).flatMap(periods).map(\.start) }
    set { main.set(.exceptions, to: newValue.map { property(.exceptions, at: $0) }) }
  }

  /// Its categories.
  public var categories: [String] {
    get { main.all(.categories).flatMap(\.value.unescapedItems).compactMap(\.trimmed.nonBlank) }
    set {
      let list = CalendarProperty(.categories, value: newValue.map(\.escaped).joined(separator: ","))
      main.set(.categories, to: newValue.isEmpty ? [] : [list])
    }
  }

  /// Who organizes it.
  public var organizer: Person? {
    get { main.first(.organizer).map(Person.init) }
    set { setPeople(newValue.map { [$0] } ?? [], as: .organizer) }
  }

  /// Who is invited. Those who stay in the list keep their answers.
  public var attendees: [Person] {
    get { main.all(.attendee).map(Person.init) }
    set { setPeople(newValue, as: .attendee) }
  }

  /// Whether all of it has been called off.
  public var isCancelled: Bool { isInCancellation || main.isCancelled }

  private mutating func setTime(_ time: EventTime?, as role: CalendarProperty.Role) {
    let new = time.map { [property(role, at: $0)] } ?? []
    main.set(role, to: new)
  }

  private mutating func setPeople(_ people: [Person], as role: CalendarProperty.Role) {
    let known = Dictionary(main.all(role).map { (Person($0), $0) }) { first, _ in first }
    main.set(role, to: people.map { known[$0] ?? $0.property(as: role) })
  }
}

extension CalendarEvent {
  /// The component that stands for the whole: the latest version of the series, or else the first.
  var main: CalendarComponent {
    get { mainIndex.map { components[$0] } ?? CalendarComponent(CalendarComponent.event) }
    set {
      if let mainIndex { components[mainIndex] = newValue } else { components = [newValue] }
    }
  }

  var mainIndex: Int? {
    guard components.count > 1 else { return components.indices.first }
    let masters = components.indices.filter { !components[$0].isOverride }
    return masters.max { components[$1].isNewer(than: components[$0]) } ?? 0
  }

  func zone(named name: String) -> EventZone { zones[name] ?? EventZone(named: name) }

  /// The time in a property, unless it has none.
  func time(of property: CalendarProperty) -> EventTime? {
    EventTime(property.value, in: property.head.zoneName.map(zone))
  }

  /// The times in a list of them, each with its end if it is a period.
  func periods(in property: CalendarProperty) -> [(start: EventTime, end: EventTime?)] {
    let zone = property.head.zoneName.map(zone)
    return property.value.split(unescaped: .comma).compactMap { item in
      let halves = item.parted(at: "/")
      guard let start = EventTime(halves?.before ?? item, in: zone) else { return nil }
      let end = halves.flatMap { EventLength($0.after)?.end(from: start) ?? EventTime($0.after, in: zone) }
      return (start, end)
    }
  }

  /// A property with a time, whose zone the event takes in.
  mutating func property(_ role: CalendarProperty.Role, at time: EventTime) -> CalendarProperty {
    switch time {
    case .day:
      return CalendarProperty(role.rawValue, parameters: [.init("VALUE", ["DATE"])], value: time.spelling)
    case .floating, .utc:
      return CalendarProperty(role, value: time.spelling)
    case .zoned(_, let zone):
      zones[zone.name] = zone
      return CalendarProperty(role.rawValue, parameters: [.init("TZID", [zone.name])], value: time.spelling)
    }
  }
}

extension CalendarEvent.Person {
  private static let scheme: String = "mailto:"
  /// What Outlook writes for someone who has no address.
  private static let noAddress: String = "invalid:nomail"

  init(_ property: CalendarProperty) {
    let value = property.value.trimmed
    let address = value.startsIgnoringCase(with: Self.scheme) ? String(value.dropFirst(Self.scheme.count)) : value
    let name = property.parameters.first { $0.name == "CN" }?.values.joined(separator: ",")
    self.init(name: name?.trimmed.nonBlank, email: address == Self.noAddress ? nil : address.nonBlank)
  }

  func property(as role: CalendarProperty.Role) -> CalendarProperty {
    let address = email.map { $0.containsBytes(of: ":") ? $0 : Self.scheme + $0 } ?? Self.noAddress
    return CalendarProperty(role.rawValue, parameters: name.map { [.init("CN", [$0])] } ?? [], value: address)
  }
}

@_spi(Plugins) extension CalendarEvent: RememberingRecord {}
