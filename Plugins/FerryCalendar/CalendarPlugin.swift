@_exported import FerryGist
@_spi(Plugins) import FerryKit
import FerryZones

extension ContentType {
  /// iCalendar (RFC 5545), in which calendars are exported and shared.
  public static let iCalendar: ContentType = TypeTree.system.type(extension: "ics")
  /// iCalendar as JSON (RFC 7265).
  public static let jCal: ContentType = ContentType(
    "dev.ferry.jcal", conformingTo: [.json], extensions: ["jcal"], mimeTypes: ["application/calendar+json"],
    displayName: "jCal file")
  /// A table whose header names what events have, with any separator. It is written for a spreadsheet.
  public static let eventsCSV: ContentType = ContentType(
    "dev.ferry.events-csv", conformingTo: [.commaSeparatedText], shortName: "events-csv", displayName: "table of events"
  )
}

/// Reads and writes iCalendar, jCal and tables of events, and brings the edit `expand`.
public struct CalendarPlugin: Plugin {
  static let adviceOnVCalendar: String = "import it into a calendar's app, and export that as .ics"

  /// `calendar`.
  public let name: String = "calendar"

  /// The plugin of time zones.
  public var dependencies: [any Plugin] { [ZonesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detectors, the limits, the edit, and the handlers of ``CalendarEvent``.
  public func register(in registry: inout Registry) {
    registry.add(common: .iCalendar, for: "any calendar app")
    registry.add(CalendarEvent.self)
    registry.add(unreadable: TypeTree.system.type(extension: "vcs"), advice: Self.adviceOnVCalendar)
    registry.add(Detector([.jCal]) { $0.startsJSONArrays(with: "vcalendar") ? .jCal : nil })
    registry.add(Converter<CalendarEvent, String>.textForm)
    registry.add(Converter<CalendarEvent, Gist>.toGist)
    registry.add(Converter<Gist, CalendarEvent>.fromGist)
    registry.add(RecordEdit.expand)
    registry.add(Limit.ruleSteps)
    registry.add(Limit.occurrences)
    registerTables(in: &registry)
  }

  private func registerTables(in registry: inout Registry) {
    let read = Fidelity(CalendarEvent.possibleFacets)
    let written = read.dropping(.calendarDetails).risking(
      .eventOther, .eventPeople, .eventAlarms, .eventChanges, .eventZone)
    registry.addTableOptions()
    registry.add(Detector([.eventsCSV]) { EventColumns(detectingIn: $0)?.areSurelyOfEvents == true ? .eventsCSV : nil })
    registry.add(Detector([.eventsCSV]) { EventColumns(detectingIn: $0) == nil ? nil : .eventsCSV }.asSecondChoice)
    for type in [ContentType.eventsCSV, .commaSeparatedText, .tabSeparatedText] {
      let reader = Reader(type, keeps: read, stream: EventTableReader.read)
      registry.add(type == .eventsCSV ? reader : reader.withoutSubtypes)
      let writer = Writer(type, keeps: written, stream: EventTableWriter.open)
      registry.add(writer.declining("it is a header", when: \.isHeader).forOutputOnly)
    }
  }
}

@_spi(Plugins) extension CalendarEvent: ItemReading, ItemWriting {
  /// Read iCalendar and jCal.
  public static var readers: [Reader<CalendarEvent>] {
    [
      Reader(.iCalendar, keeps: .everything) { try CalendarAssembler.read($0, by: CalendarScanner.scan, $1, $2) },
      Reader(.jCal, keeps: .everything) { try CalendarAssembler.read($0, by: JCal.scan, $1, $2) },
    ]
  }

  /// Write iCalendar and jCal.
  public static var writers: [Writer<CalendarEvent>] {
    let fidelity = Fidelity.everything.risking(.eventColumns)
    return [
      Writer(.iCalendar, keeps: fidelity) { CalendarWriter.open(LineSpelling(), $0, $1) },
      Writer(.jCal, keeps: fidelity) { CalendarWriter.open(JSONSpelling(), $0, $1) },
    ]
  }
}
