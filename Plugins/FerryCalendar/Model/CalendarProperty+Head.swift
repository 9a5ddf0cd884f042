@_spi(Plugins) import FerryKit

extension CalendarProperty {
  /// What a property means to Ferry, which is faster to compare than its name.
  enum Role: String, CaseIterable {
    case begin = "BEGIN"
    case close = "END"
    case identifier = "UID"
    case stamp = "DTSTAMP"
    case sequence = "SEQUENCE"
    case start = "DTSTART"
    case end = "DTEND"
    case due = "DUE"
    case duration = "DURATION"
    case replacedStart = "RECURRENCE-ID"
    case rule = "RRULE"
    case exceptionRule = "EXRULE"
    case extraDates = "RDATE"
    case exceptions = "EXDATE"
    case title = "SUMMARY"
    case notes = "DESCRIPTION"
    case formattedNotes = "X-ALT-DESC"
    case location = "LOCATION"
    case position = "GEO"
    case appleLocation = "X-APPLE-STRUCTURED-LOCATION"
    case link = "URL"
    case status = "STATUS"
    case privacy = "CLASS"
    case categories = "CATEGORIES"
    case organizer = "ORGANIZER"
    case attendee = "ATTENDEE"
    /// A cell of a table for which calendars have no property. It is never written as one.
    case column = "TABLE COLUMN"
    case other = ""

    /// Whether such a property makes an event a series.
    var isOfRepetition: Bool { self == .rule || self == .exceptionRule || self == .extraDates || self == .exceptions }

    /// Whether its value is one time.
    var isTime: Bool { self == .start || self == .end || self == .due || self == .replacedStart }
  }

  /// All of a property but its value. The properties of a file share a few of these.
  final class Head: Sendable {
    private static let roles: [String: Role] = Dictionary(uniqueKeysWithValues: Role.allCases.map { ($0.rawValue, $0) })
    private static let bareHeads: [Role: Head] = Dictionary(
      uniqueKeysWithValues: Role.allCases.map { ($0, Head($0.rawValue, parameters: [])) })

    let name: String
    let role: Role
    let parameters: [Parameter]
    /// The value of `TZID`.
    let zoneName: String?
    let isQuotedPrintable: Bool
    /// How it stands before the colon, unless it has a name that no line can have.
    let spelling: [UInt8]?

    init(_ name: String, parameters: [Parameter], spelling: [UInt8]? = nil) {
      self.name = name.asciiUppercased
      self.parameters = parameters
      role = Self.roles[self.name] ?? .other
      zoneName = parameters.first { $0.name == "TZID" }?.values.joined(separator: ",").nonBlank
      isQuotedPrintable = parameters.contains(where: \.isQuotedPrintable)
      self.spelling = spelling ?? Self.spelling(of: self.name, parameters)
    }

    /// Reads what stands before a line's colon, unless that starts with no name.
    convenience init?(reading text: String) {
      let parts = text.split(outsideQuotes: .semicolon)
      guard let name = parts[0].calendarName else { return nil }
      var parameters: [Parameter] = []
      parameters.reserveCapacity(parts.count - 1)
      for part in parts.dropFirst() where !part.isEmpty {
        let halves = part.parted(at: "=")
        if let name = (halves?.before ?? part).calendarName, parameters.last?.values.last?.utf8.last != .backslash {
          parameters.append(Parameter(name, halves.map { Self.values(in: $0.after) } ?? []))
        } else if let last = parameters.popLast() {
          // Apple escapes a semicolon where it should quote it.
          let start = last.values.joined(separator: ",")
          parameters.append(Parameter(last.name, ["\(start);\(part)".unescaped]))
        } else {
          return nil
        }
      }
      // Programs disagree on quotes and carets, so a rewrite leaves them alone. But some know only names in capitals.
      let isInCapitals = name == name.asciiUppercased && name == parts[0]
      self.init(name, parameters: parameters, spelling: isInCapitals ? Array(text.utf8) : nil)
    }

    /// The head without parameters.
    static func of(_ role: Role) -> Head { bareHeads[role] ?? Head(role.rawValue, parameters: []) }

    private static func values(in text: String) -> [String] {
      guard text.containsByte(where: { $0 == .quote || $0 == .comma }) else { return [text.withoutCarets] }
      return text.split(outsideQuotes: .comma).map { $0.replacing("\"", with: "").withoutCarets }
    }

    private static func spelling(of name: String, _ parameters: [Parameter]) -> [UInt8]? {
      guard name.isCalendarName, parameters.allSatisfy(\.name.isCalendarName) else { return nil }
      var line = Array(name.utf8)
      for parameter in parameters {
        line.append(.semicolon)
        line += parameter.name.utf8
        for (index, value) in parameter.values.enumerated() {
          line.append(index == 0 ? .equalsSign : .comma)
          ContentLine.append(parameterValue: value, to: &line)
        }
      }
      return line
    }
  }

  init(_ role: Role, value: String) { self.init(head: .of(role), value: value) }
}

extension CalendarProperty.Parameter {
  var isQuotedPrintable: Bool { name == "ENCODING" && values.first?.asciiUppercased == "QUOTED-PRINTABLE" }
}

extension String {
  /// Whether a component, a property or a parameter can be called so.
  var isCalendarName: Bool { !isEmpty && !containsByte { !$0.isNameByte && $0 != .period } }

  /// The name that it is, without blanks around it.
  fileprivate var calendarName: String? {
    if isCalendarName { return self }
    return trimmed.isCalendarName ? trimmed : nil
  }
}
