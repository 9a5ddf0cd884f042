@_spi(Plugins) import FerryKit

extension EventRowReader {
  private static let statuses: Set<String> = [
    "TENTATIVE", "CONFIRMED", "CANCELLED", "NEEDS-ACTION", "COMPLETED", "IN-PROCESS", "DRAFT", "FINAL",
  ]

  mutating func addDetails() {
    if let list = cells.take(columns[.categories]) {
      let items = list.split(separator: ";").compactMap(\.trimmed.nonBlank)
      component.properties.append(CalendarProperty(.categories, value: items.map(\.escaped).joined(separator: ",")))
    }
    component[text: .status] = cells.take(columns[.status]) { text in
      let word = text.trimmed.asciiUppercased.replacing("CANCELED", with: "CANCELLED")
      return Self.statuses.contains(word) ? word : nil
    }
    component[text: .privacy] =
      cells.take(columns[.privacy])?.asciiUppercased ?? (takeFlag(.isPrivate) == true ? "PRIVATE" : nil)
    if let link = cells.take(columns[.link], { $0.trimmed.containsByte(where: \.isBlank) ? nil : $0.trimmed }) {
      component.properties.append(CalendarProperty(.link, value: link))
    }
    if let position = cells.take(columns[.position], { try? Coordinate(parsing: $0) }) {
      component.properties.append(CalendarProperty(position: position))
    }
    for column in [EventColumn.organizer, .attendees, .optionalAttendees] {
      for text in cells.take(columns[column])?.split(separator: ";").compactMap(\.trimmed.nonBlank) ?? [] {
        var property = CalendarEvent.Person(cell: text).property(as: column == .organizer ? .organizer : .attendee)
        if column == .optionalAttendees { property["ROLE"] = "OPT-PARTICIPANT" }
        component.properties.append(property)
      }
    }
  }
}

extension CalendarEvent.Person {
  /// Reads `Ada <ada@example.org>`, or either part alone.
  init(cell text: String) {
    if text.hasSuffix(">"), let bracket = text.lastIndex(of: "<") {
      self.init(name: text[..<bracket].trimmed.nonBlank, email: text[bracket...].dropFirst().dropLast().nonBlank)
    } else if text.contains("@"), !text.contains(" ") {
      self.init(email: text)
    } else {
      self.init(name: text)
    }
  }

  var cell: String {
    guard let email else { return name ?? "" }
    return name == nil && email.contains("@") ? email : "\(name ?? "") <\(email)>".trimmed
  }
}
