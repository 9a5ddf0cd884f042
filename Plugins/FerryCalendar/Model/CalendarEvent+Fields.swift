@_spi(Plugins) import FerryKit

@_spi(Plugins) extension CalendarEvent: DetailedRecord {}

extension CalendarEvent: FacetedRecord {
  /// The common facets but pictures, and those of calendars.
  public static let possibleFacets: Set<Facet> = [
    .name, .summary, .coordinate, .link, .time, .eventLocation, .eventRule, .eventChanges, .eventZone, .eventPeople,
    .eventAlarms, .eventColumns, .eventOther, .calendarDetails,
  ]

  /// The fields that events commonly have.
  public static let fieldNames: Set<String> = [
    "name", "summary", "position", "link", "time", "start", "end", "due", "zone", "location", "rule", "exception",
    "category", "status", "privacy", "organizer", "attendee", "alarm", "id",
  ]

  /// Equal events have equal fields.
  @_spi(Plugins) public static let equalityCoversFields: Bool = true

  /// The values of the event, and those of each changed occurrence, which belong to that.
  ///
  /// A time is the same whatever its zone. A property that has no typed member is a field under its own name.
  public var fields: [RecordField] {
    guard !isHeader else { return main.properties.filter { !$0.isOfFormat }.flatMap(Self.fields(ofCalendar:)) }
    guard !isInCancellation else { return withCancellationStated.fields }
    guard components.count > 1 else { return ComponentFields(of: main, in: self).all }
    let versions = versions
    let frame = start
    var fields = versions.masters.prefix(1).flatMap { ComponentFields(of: components[$0], in: self).all }
    for (place, index) in versions.current.enumerated() where place > 0 || versions.masters.isEmpty {
      let component = components[index]
      let owner = component.isOverride ? replacedStartText(of: component, in: frame) : component[text: .title] ?? ""
      let isFurther = place > 0
      fields += ComponentFields(of: component, in: self, frame: frame, owner: isFurther ? owner : nil).all
    }
    for index in versions.outdated {
      fields.add("version", .eventOther, text: components[index][text: .title] ?? "-", title: "older versions")
    }
    return fields
  }

  /// The zones that times are spelled in, the definitions of zones, the times of export, all of older versions, and a
  /// status that a cancellation overrules.
  @_spi(Plugins) public var formatDetails: [RecordField] {
    guard !isHeader else {
      let scale = main.properties.filter { $0.name == "CALSCALE" && $0.value.asciiUppercased != "GREGORIAN" }
      return scale.flatMap(Self.fields(ofCalendar:))
        + main.components.filter { !$0.isMadeByFerry }.map(Self.field(ofZone:))
    }
    let outdated = versions.outdated.flatMap {
      ComponentFields(of: components[$0], in: self, owner: "an older version").all
    }
    let overruled = isInCancellation ? components.compactMap { $0[text: .status] } : []
    return outdated + overruled.map { RecordField("status.overruled", .eventOther, .text($0), title: "statuses") }
      + components.flatMap { ComponentFields.formatDetails(of: $0, in: self) }
  }

  /// How long it lasts, if it has a time of day.
  @_spi(Plugins) public var derivedFields: [RecordField] {
    guard let first = Occurrence(of: main, in: self), !first.start.isDay else { return [] }
    return [RecordField("duration", .time, .number(Double(first.length.nominalSeconds)))]
  }

  /// "event", "to-do", "journal entry" or "calendar entry", and "calendar" for a header.
  public var recordKind: Noun? {
    switch components.first?.name {
    case CalendarComponent.event, nil: "event"
    case CalendarComponent.toDo: "to-do"
    case CalendarComponent.journal: Noun("journal entry", plural: "journal entries")
    case CalendarComponent.calendar: "calendar"
    default: Noun("calendar entry", plural: "calendar entries")
    }
  }

  /// The title.
  public var recordName: String? { title }

  /// The day on which it starts.
  @_spi(Plugins) public var standInName: String? { start?.wallTime.day.description }

  /// Whether it is what a calendar says of itself, with the definitions of its zones.
  public var isHeader: Bool { components.first?.name == CalendarComponent.calendar }

  /// Each calendar stands by itself.
  @_spi(Plugins) public var startsDocument: Bool { isHeader }

  /// An address or a status in lower case.
  @_spi(Plugins) public static func meaning(of field: RecordField) -> String? {
    switch field.name {
    case "attendee", "organizer", "status", "privacy": field.value.text?.asciiLowercased
    default: nil
    }
  }

  private static let calendarTopic: RecordField.Topic = .init(
    "calendar", .calendarDetails, title: "the calendar's settings", role: .fileDetail)

  static func fields(ofCalendar property: CalendarProperty) -> [RecordField] {
    let parameters = property.parameters.map { ("\(property.name).\($0.name)", $0.values.joined(separator: ",")) }
    return ([(property.name, property.text)] + parameters).filter { !$1.isEmpty }.map { name, text in
      RecordField(name, about: calendarTopic, .text(text))
    }
  }

  private static func field(ofZone zone: CalendarComponent) -> RecordField {
    var lines: [String] = []
    zone.forEachProperty { property in
      lines.append(String(decoding: property.head.spelling ?? [], as: UTF8.self) + ":" + property.value)
    }
    let text = (zone.components.map(\.name).sorted() + lines.sorted()).joined(separator: " ")
    return RecordField("zone.definition", .eventZone, .text(text), title: "definitions of time zones")
      .belonging(to: zone["TZID"]?.text ?? "")
  }
}

extension CalendarProperty {
  /// Whether a calendar's property only says what format it is in, and which program wrote it.
  var isOfFormat: Bool { name == "VERSION" || name == "PRODID" || name == "CALSCALE" }
}

extension EventTime {
  /// An instant is a time, and a day or a floating time is a text.
  var fieldValue: RecordField.Value { date.map { .time($0) } ?? .text(comparableText) }
}
