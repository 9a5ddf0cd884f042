@_spi(Plugins) import FerryKit

extension Facet {
  /// Where an event takes place, in words.
  public static let eventLocation: Facet = Facet("event.location", title: "locations")
  /// The rule by which an event repeats.
  public static let eventRule: Facet = Facet("event.rule", title: "rules of repetition")
  /// The occurrences of a series that were left out, added or changed.
  public static let eventChanges: Facet = Facet("event.changes", title: "changes to a series")
  /// The zone of an event's times.
  public static let eventZone: Facet = Facet("event.zone", title: "time zones")
  /// The organizer and those who are invited.
  public static let eventPeople: Facet = Facet("event.people", title: "attendees")
  /// Alarms.
  public static let eventAlarms: Facet = Facet("event.alarms", title: "reminders")
  /// The cells of a table for which calendars have no property.
  public static let eventColumns: Facet = Facet("event.columns", title: "further columns")
  /// Every other property and parameter of an event.
  public static let eventOther: Facet = Facet("event.other", title: "other properties")
  /// What a calendar says of itself, such as its name.
  public static let calendarDetails: Facet = Facet("calendar.details", title: "the calendar's own details")
  /// Lines and components that are ill-formed, in a report of what was repaired.
  static let calendarStructure: Facet = Facet("calendar.structure", title: "the calendar's structure")
}

extension CalendarProperty.Role {
  var facet: Facet {
    switch self {
    case .title: .name
    case .notes: .summary
    case .position: .coordinate
    case .link: .link
    case .start, .end, .due, .duration: .time
    case .location: .eventLocation
    case .rule: .eventRule
    case .exceptions, .extraDates, .exceptionRule, .replacedStart: .eventChanges
    case .organizer, .attendee: .eventPeople
    case .column: .eventColumns
    default: .eventOther
    }
  }
}
