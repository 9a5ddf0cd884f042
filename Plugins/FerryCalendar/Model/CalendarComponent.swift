@_spi(Plugins) import FerryKit

/// What stands between a `BEGIN` and its `END` in a calendar, such as an event or an alarm inside that.
public struct CalendarComponent: Hashable, Sendable {
  /// The name in upper case, such as `VEVENT`.
  public let name: String
  /// The properties, in order.
  public var properties: [CalendarProperty]
  /// The components inside it.
  public var components: [CalendarComponent]

  /// Makes a component.
  public init(_ name: String, properties: [CalendarProperty] = [], components: [CalendarComponent] = []) {
    self.name = name.asciiUppercased
    self.properties = properties
    self.components = components
  }

  /// The first property with this name.
  public subscript(name: String) -> CalendarProperty? {
    let name = name.asciiUppercased
    return properties.first { $0.name == name }
  }
}

extension CalendarComponent {
  static let calendar: String = "VCALENDAR"
  static let event: String = "VEVENT"
  static let toDo: String = "VTODO"
  static let journal: String = "VJOURNAL"
  static let alarm: String = "VALARM"
  static let zone: String = "VTIMEZONE"

  func index(of role: CalendarProperty.Role) -> Int? { properties.indices.first { properties[$0].role == role } }

  func first(_ role: CalendarProperty.Role) -> CalendarProperty? { index(of: role).map { properties[$0] } }

  func all(_ role: CalendarProperty.Role) -> [CalendarProperty] { properties.filter { $0.role == role } }

  func has(_ role: CalendarProperty.Role) -> Bool { index(of: role) != nil }

  /// The text of the first such property, unless that is blank. Setting one keeps its place and its parameters.
  subscript(text role: CalendarProperty.Role) -> String? {
    get { first(role)?.text.nonBlank }
    set {
      var property = first(role) ?? CalendarProperty(role, value: "")
      property.text = newValue ?? ""
      set(role, to: newValue == nil ? [] : [property])
    }
  }

  /// Puts properties in the place of all that have a role.
  mutating func set(_ role: CalendarProperty.Role, to new: [CalendarProperty]) {
    let index = index(of: role) ?? properties.endIndex
    properties.removeAll { $0.role == role }
    properties.insert(contentsOf: new, at: index)
  }

  /// Whether it is an event, a to-do or a journal's entry, which have a time and an id.
  var isEntry: Bool { name == Self.event || name == Self.toDo || name == Self.journal }

  var isOverride: Bool { first(.replacedStart)?.value.nonBlank != nil }

  var isSeries: Bool { properties.contains { ($0.role == .rule || $0.role == .extraDates) && !$0.value.isEmpty } }

  var isCancelled: Bool { first(.status)?.value.trimmed.asciiUppercased == "CANCELLED" }

  /// From `GEO`, or else from the place that Apple's Calendar shows on a map.
  var coordinate: Coordinate? { first(.position)?.coordinate ?? first(.appleLocation)?.coordinate }

  /// Calls `body` with each property, at any depth.
  func forEachProperty(_ body: (CalendarProperty) throws -> Void) rethrows {
    try properties.forEach(body)
    for inner in components { try inner.forEachProperty(body) }
  }

  /// Visits each value that names a zone, with that name.
  func forEachZonedValue(_ body: (_ value: String, _ zoneName: String) -> Void) {
    // This is asked of every event, and an index copies no property.
    for index in properties.indices {
      if let name = properties[index].head.zoneName { body(properties[index].value, name) }
    }
    for inner in components { inner.forEachZonedValue(body) }
  }

  /// Changes each property, at any depth.
  mutating func changeProperties(_ change: (inout CalendarProperty) -> Void) {
    for index in properties.indices { change(&properties[index]) }
    for index in components.indices { components[index].changeProperties(change) }
  }

  /// An alarm that shows a message so many seconds before the start.
  static func reminder(secondsBefore seconds: Int) -> CalendarComponent {
    let trigger = CalendarProperty("TRIGGER", value: EventLength(seconds: -seconds).description)
    return CalendarComponent(alarm, properties: usualAlarmProperties + [trigger])
  }

  /// What an alarm must have, and what says nothing.
  static let usualAlarmProperties: [CalendarProperty] = [
    CalendarProperty("ACTION", value: "DISPLAY"), CalendarProperty(.notes, value: "Reminder"),
  ]

  /// How long before the start an alarm goes off, if that is what it goes by.
  var secondsBeforeStart: Int? {
    guard name == Self.alarm, let trigger = self["TRIGGER"], trigger["RELATED"]?.asciiUppercased != "END" else {
      return nil
    }
    return EventLength(trigger.value).map { -$0.nominalSeconds }
  }
}

extension CalendarProperty {
  init(position: Coordinate) {
    self.init(.position, value: "\(position.latitude.decimalText);\(position.longitude.decimalText)")
  }

  /// The position in `latitude;longitude` or in a `geo:` link.
  var coordinate: Coordinate? {
    let bare = text.trimmed
    let pair = bare.startsIgnoringCase(with: "geo:") ? GeoURI(bare).position : bare.parted(at: ";").map { ($0, $1) }
    guard let (north, east) = pair ?? bare.parted(at: ",").map({ ($0, $1) }),
      let latitude = north.trimmed.mendedDecimal?.decimalValue, let longitude = east.trimmed.mendedDecimal?.decimalValue
    else { return nil }
    return Coordinate(latitude: latitude, longitude: longitude)
  }
}
