@_exported import FerryCalendar
@_spi(Plugins) import FerryKit
@_spi(Plugins) @_exported import FerryVCard

/// Makes a yearly event of each contact's birthday, anniversary and other dates.
public struct BirthdaysPlugin: Plugin {
  /// `birthdays`.
  public let name: String = "birthdays"

  /// The plugins of contacts and of calendars.
  public var dependencies: [any Plugin] { [VCardPlugin(), CalendarPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the converter.
  public func register(in registry: inout Registry) {
    let fidelity = Fidelity([.name, .contactDates]).requiring(.contactDates)
    let converter = Converter<Contact, CalendarEvent>(keeps: fidelity) { context, emit in
      RecordSink { contact in
        let dates = contact.yearlyDates
        let stated = contact.fields(under: [.contactDates]).count {
          ["birthday", "anniversary", "date"].contains($0.name)
        }
        if stated > dates.count { context.report(.dropped, .contactDates, "one of them is no day of the year") }
        for (occasion, day) in dates { try CalendarEvent(occasion, of: contact.displayName, on: day).map(emit) }
      }
    }
    registry.add(converter.declining("it has no birthday or other date") { $0.yearlyDates.isEmpty }.forOutputOnly)
  }
}

extension Contact {
  fileprivate var yearlyDates: [(occasion: String, day: Day)] {
    let named = [("Birthday", birthday), ("Anniversary", anniversary)].compactMap { occasion, day in
      day.map { (occasion, $0) }
    }
    let others = dates.filter { $0.value != anniversary || $0.label?.asciiLowercased != "anniversary" }
    return named
      + others.map { date in (date.label.map { $0.prefix(1).uppercased() + $0.dropFirst() } ?? "Date", date.value) }
  }
}

extension CalendarEvent {
  /// Apps hide or misplace a series that starts long ago. It is a leap year, so it has every day.
  private static let earliestYear: Int = 1972

  fileprivate init?(_ occasion: String, of name: String?, on day: Contact.Day) {
    guard let first = CalendarDay(year: max(day.year ?? 0, Self.earliestYear), month: day.month, day: day.day) else {
      return nil
    }
    self.init(name.map { "\(occasion): \($0)" } ?? occasion, start: .day(first), end: .day(first.advanced(by: 1)))
    // In other years, 29 February is kept on the 28th.
    rule =
      (day.month, day.day) == (2, 29) ? RecurrenceRule("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=-1") : RecurrenceRule(.yearly)
    notes = day.year.map { _ in day.description }
    components[0].properties.append(CalendarProperty("TRANSP", value: "TRANSPARENT"))
  }
}
