@_spi(Plugins) import FerryKit

/// Makes an event of a table's row.
struct EventRowReader {
  /// Why a row gives no event.
  struct Fault: Error {
    let reason: String
    /// Whether it would give one, if the table or the user said which.
    var isAmbiguity: Bool = false
  }

  /// What the column of zones says for times that are in none.
  static let floatingZone: String = "local"
  static let kinds: KeyValuePairs<String, String> = [
    "to-do": CalendarComponent.toDo, "journal": CalendarComponent.journal,
  ]
  private static let yes: Set<String> = [
    "true", "yes", "y", "x", "1", "on", "wahr", "ja", "ein", "vrai", "oui", "verdadero", "si", "sí", "waar",
  ]
  private static let no: Set<String> = [
    "false", "no", "n", "0", "off", "falsch", "nein", "aus", "faux", "non", "falso", "onwaar",
  ]
  /// What Outlook writes into these columns for an event on which nobody has set them.
  private static let outlookDefaults: Set<[String]> = [
    ["priority", "normal"], ["sensitivity", "normal"], ["showtimeas", "2"], ["prioritat", "normal"],
    ["vertraulichkeit", "normal"], ["zeitspannezeigenals", "2"],
  ]

  let columns: EventColumns
  var spelling: TableSpelling
  /// What is wrong with the times of the latest row.
  var doubts: [String] = []
  let usualZone: EventZone?
  var zones: [String: EventZone] = [:]
  var cells: RowClaims = RowClaims([])
  var event: CalendarEvent = CalendarEvent(components: [])
  var component: CalendarComponent = CalendarComponent(CalendarComponent.event)

  init(_ columns: EventColumns, _ context: HandlerContext) {
    self.columns = columns
    spelling = TableSpelling(context)
    usualZone = context.value(of: .zone).map(EventZone.init)
  }

  /// What cannot be read as what its heading says stays a text under that.
  mutating func event(of row: [String]) throws(Fault) -> CalendarEvent {
    cells = RowClaims(row)
    doubts = []
    event = CalendarEvent(components: [])
    let kind = cells.take(columns[.kind]) { text in
      Self.kinds.first { $0.key == text }?.value ?? (text.hasPrefix("V") && text.isCalendarName ? text : nil)
    }
    component = CalendarComponent(kind ?? CalendarComponent.event)
    addText(.identifier, from: .identifier)
    addTitle()
    try addTimes(mayLackStart: kind != nil || component.has(.identifier))
    addText(.location, from: .location)
    addText(.notes, from: .notes)
    addDetails()
    cells.takeEach { index, text in
      let heading = columns.headings.dropFirst(index).first?.nonBlank ?? "column \(index + 1)"
      if !Self.outlookDefaults.contains([HeadingWords(heading).key, text.asciiLowercased]) {
        component.properties.append(CalendarProperty(column: heading, text: text))
      }
      return true
    }
    event.components = [component]
    return event
  }

  private mutating func addTitle() {
    addText(.title, from: .title)
    guard !component.has(.title) else { return }
    let teams = [EventColumn.home, .away, .opponent].compactMap { cells.take(columns[$0])?.trimmed }
    component[text: .title] = teams.joined(separator: " – ").nonBlank
    if columns[.title] == nil, teams.isEmpty { addText(.title, from: .notes) }
  }

  private mutating func addText(_ role: CalendarProperty.Role, from column: EventColumn) {
    if let text = cells.take(columns[column]) {
      // Notes may be laid out with blanks.
      component.properties.append(CalendarProperty(role, value: (role == .notes ? text : text.trimmed).escaped))
    }
  }

  mutating func add(_ role: CalendarProperty.Role, at time: EventTime) {
    component.properties.append(event.property(role, at: time))
  }

  mutating func takeFlag(_ column: EventColumn) -> Bool? {
    cells.take(columns[column]) { text in
      let word = text.trimmed.lowercased()
      return Self.yes.contains(word) || Self.no.contains(word) ? Self.yes.contains(word) : nil
    }
  }
}
