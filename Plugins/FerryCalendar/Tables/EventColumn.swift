@_spi(Plugins) import FerryKit

/// What a column of a table of events holds. Ferry writes those that have a heading, in this order.
enum EventColumn: CaseIterable {
  case title, startDay, startClock, endDay, endClock, hours, zone, endZone, location, notes, categories, status
  case organizer, attendees, link, position, reminder, privacy, rule, exceptions, extraDates, replacedStart, kind, due
  case identifier
  // Only other programs and people write these.
  case home, away, opponent, duration, isAllDay, isPrivate, optionalAttendees, hasReminder, reminderDay, reminderClock

  /// Ferry's own heading, and then the others in English, German, French and Spanish, and those of Outlook in Dutch.
  private var names: String {
    switch self {
    case .title:
      """
      Title, subject, event, event name, event title, summary, appointment, meeting, match, fixture, what, titel, betreff, \
      termin, veranstaltung, ereignis, anlass, was, titre, objet, evenement, intitule, quoi, titulo, asunto, evento, que, \
      onderwerp, session, activity, thema, bezeichnung, actividad, activite, name, nom, nombre
      """
    case .startDay:
      """
      Start date, start, starts, begin, begins, start day, date, event date, day, when, from, date from, date time, \
      beginnt am, beginn, anfang, startdatum, datum, tag, wann, von, ab, date de debut, debut, jour, quand, du, \
      fecha de inicio, fecha de comienzo, fecha inicio, inicio, comienzo, fecha, dia, desde, begindatum, dtstart
      """
    case .startClock:
      """
      Start time, time, kick off, ko, time from, beginnt um, startzeit, uhrzeit, zeit, anstoss, anstoß, anpfiff, \
      heure de debut, heure, horaire, hora de inicio, hora de comienzo, hora inicio, hora, horario, begintijd
      """
    case .endDay:
      """
      End date, end, ends, end day, last day, finish, to, until, date to, endet am, ende, enddatum, bis, date de fin, fin, \
      au, fecha de finalizacion, fecha de fin, fecha fin, finalizacion, hasta, einddatum, dtend
      """
    case .endClock:
      "End time, finish time, time to, endet um, endzeit, heure de fin, hora de finalizacion, hora de fin, hora fin, eindtijd"
    case .hours: "Hours, stunden, heures, horas"
    case .duration: "duration, length, minutes, dauer, minuten, duree, duracion, minutos"
    case .zone: "Time zone, zone, zeitzone, fuseau horaire, zona horaria"
    case .endZone: "End time zone"
    case .location:
      "Location, venue, where, place, ground, stadium, stadion, stade, estadio, ort, wo, treffpunkt, spielort, lieu, emplacement, ou, lugar, ubicacion, donde, locatie"
    case .notes:
      """
      Description, notes, note, details, comment, comments, beschreibung, notizen, notiz, bemerkung, bemerkungen, remarques, \
      descripcion, notas, observaciones, beschrijving
      """
    case .categories: "Categories, category, kategorien, kategorie, categorie, categorias, categoria"
    case .status: "Status, statut, estado"
    case .organizer: "Organizer, organiser, meeting organizer, besprechungsplanung, organisateur, organizador"
    case .attendees:
      "Attendees, required attendees, erforderliche teilnehmer, participants obligatoires, asistentes requeridos"
    case .optionalAttendees: "optional attendees, optionale teilnehmer, participants facultatifs, asistentes opcionales"
    case .link: "Link, url, website, lien, enlace"
    case .position: "Position, geo, coordinates"
    case .reminder: "Reminder (minutes before)"
    case .hasReminder: "reminder on off, erinnerung ein aus, rappel actif inactif, aviso activado desactivado"
    case .reminderDay: "reminder date, erinnerung am, date de rappel, fecha del aviso"
    case .reminderClock: "reminder time, erinnerung um, heure de rappel, hora del aviso"
    case .privacy: "Privacy"
    case .isPrivate: "private, privat, prive, privado"
    case .rule: "Repeats, repeat, recurrence, rrule, wiederholung, repetition, repeticion"
    case .exceptions: "Except"
    case .extraDates: "Also on"
    case .replacedStart: "Replaces"
    case .kind: "Kind of entry"
    case .due: "Due"
    case .identifier: "Event ID, uid"
    case .home: "home, home team, heim, heimmannschaft, domicile, local, equipo local"
    case .away: "away, away team, visitor, gast, gastmannschaft, exterieur, visitante, equipo visitante"
    case .opponent: "opponent, opponents, opposition, gegner, adversaire, rival"
    case .isAllDay:
      "all day event, all day, ganztagiges ereignis, ganztagig, journee entiere, toute la journee, todo el dia, evenement duurt hele dag"
    }
  }

  /// Each heading's key, with its meaning and its place among the names for that. The earlier is the surer.
  static let meanings: [String: (column: EventColumn, rank: Int)] = {
    let entries = allCases.flatMap { column in
      column.names.split(separator: ",").enumerated().map { (HeadingWords(String($1)).key, (column: column, rank: $0)) }
    }
    return Dictionary(entries) { first, _ in first }
  }()

  var heading: String { String(names.prefix { $0 != "," }) }

  var holdsDays: Bool { [.startDay, .endDay, .due, .reminderDay].contains(self) }
}

/// Which column of a table has each meaning.
struct EventColumns {
  /// Headings that tables of people or of anything else have as well.
  private static let vagueKeys: Set<String> = ["name", "nom", "nombre", "summary", "activity", "bezeichnung"]
  /// The words in headings of which other families make more.
  private static let placeWords: Set<Substring> = ["lat", "latitude", "breite", "latitud", "wkt"]
  private static let personWords: Set<Substring> = ["name", "nom", "nombre", "surname", "nachname", "vorname"]
  private static let contactWords: Set<Substring> = [
    "phone", "telefon", "telephone", "telefono", "mobile", "email", "mail", "surname", "nachname", "vorname",
    "birthday",
    "geburtstag",
  ]
  /// Google's layout has the month first.
  private static let googleKeys: Set<String> = [
    "subject", "startdate", "starttime", "enddate", "endtime", "alldayevent", "description", "location", "private",
  ]

  /// What the bare numbers in a column of durations count.
  enum DurationUnit {
    case minutes, hours
    /// The heading does not say, and the numbers are too small for minutes.
    case probablyHours
  }

  /// Few events take more hours than this, or fewer minutes.
  private static let mostUsualHours: Double = 12

  let headings: [String]
  private(set) var durationUnit: DurationUnit = .minutes
  /// Whether some of the first times of day say `am` or `pm`, so that one without is in doubt.
  private(set) var startsNameHalves: Bool = false
  /// The first column whose heading promises days, and whose first cells are none.
  private(set) var columnWithoutDays: Int?
  private var indices: [EventColumn: Int] = [:]
  private let keys: [String]

  /// Chooses among the columns that could have a meaning by their cells, and then by their headings.
  init(_ headings: [String], firstRows: [[String]]) {
    self.headings = headings
    keys = headings.map(Self.key)
    let candidates = keys.indices.compactMap { index in
      EventColumn.meanings[keys[index]].map { (index, $0.column, $0.rank) }
    }
    for (index, meant, _) in candidates.sorted(by: { $0.2 < $1.2 }) {
      let cells = firstRows.compactMap { $0.dropFirst(index).first?.trimmed.nonBlank }
      let column = Self.meaning(of: cells, under: meant)
      if column == nil, meant == .startDay { columnWithoutDays = columnWithoutDays ?? index }
      guard let column, indices[column] == nil else { continue }
      indices[column] = index
      if column == .duration { durationUnit = Self.unit(of: cells, under: headings[index]) }
      if column == .startClock { startsNameHalves = cells.contains { ClockCell($0)?.namesHalf == true } }
    }
  }

  private static func unit(of cells: [String], under heading: String) -> DurationUnit {
    let words = HeadingWords(heading)
    if words.unit?.first.map("hs".contains) == true { return .hours }
    if (words.words + words.bracketedWords).contains(where: { $0.hasPrefix("min") || $0 == "m" }) { return .minutes }
    let numbers = cells.compactMap { $0.mendedDecimal?.decimalValue }
    return !numbers.isEmpty && numbers.allSatisfy { $0 <= mostUsualHours } ? .probablyHours : .minutes
  }

  /// The columns of a table that has dates below a heading for them, and something to call its events.
  init?(detectingIn sample: Detector.Sample) {
    guard let head = TableHead(sample.text, score: Self.score) else { return nil }
    self.init(head.headings, firstRows: head.firstRows)
    guard self[.startDay] != nil, !head.firstRows.isEmpty || Set(keys).contains("startdate") else { return nil }
  }

  subscript(column: EventColumn) -> Int? { indices[column] }

  /// How many of a row's cells are headings of events, if they name a time and what takes place then.
  static func score(_ row: [String]) -> Int {
    let columns = row.count > 1 ? row.compactMap { EventColumn.meanings[key(of: $0)]?.column } : []
    let hasTime = columns.contains(.startDay) || columns.contains(.startClock)
    return hasTime && [.title, .home, .opponent, .notes].contains(where: columns.contains) ? columns.count : 0
  }

  /// Whether no other family would make more of the table, and it is no mere list of dated things.
  var areSurelyOfEvents: Bool {
    let isOwnLayout = keys.starts(with: ["title", "startdate", "starttime"])
    let words = Set(headings.flatMap { HeadingWords($0).finerWords })
    // A phone number beside a match is its referee's. Beside a name or a job's title, the row is a person.
    let namesPeople = self[.title].map { keys[$0] == "title" } == true || !words.isDisjoint(with: Self.personWords)
    let isOfPeople = namesPeople && !words.isDisjoint(with: Self.contactWords)
    let isForeign = self[.position] != nil || isOfPeople || !words.isDisjoint(with: Self.placeWords)
    let hasTitle = self[.title].map { !Self.vagueKeys.contains(keys[$0]) } ?? (self[.home] ?? self[.opponent] != nil)
    return isOwnLayout || (hasTitle && !isForeign)
  }

  var usualOrder: DayOrder? { keys.contains("subject") && Self.googleKeys.isSuperset(of: keys) ? .monthFirst : nil }

  var dayColumns: [Int] { indices.filter(\.key.holdsDays).map(\.value).sorted() }

  /// A unit or a format in brackets, as in `Date (DD/MM/YYYY)`, changes nothing of a heading's meaning.
  private static func key(of heading: String) -> String {
    let words = HeadingWords(heading)
    return EventColumn.meanings[words.key] == nil ? words.words.joined() : words.key
  }

  /// `Start` may be above days or above times of day, and `Day` above the names of weekdays.
  private static func meaning(of cells: [String], under column: EventColumn) -> EventColumn? {
    let isOfStart = column == .startDay || column == .startClock
    guard !cells.isEmpty else { return column }
    if column == .position { return cells.contains { (try? Coordinate(parsing: $0)) != nil } ? column : nil }
    guard isOfStart || column == .endDay || column == .endClock else { return column }
    if cells.contains(where: { $0.ends.contains(where: \.spellsDay) }) { return isOfStart ? .startDay : .endDay }
    guard cells.contains(where: { ClockCell.range(in: $0) != nil }) else { return nil }
    return isOfStart ? .startClock : .endClock
  }
}

extension String {
  /// The two ends of `19:00-21:00`, `1.5.2024 – 3.5.2024` or `20-22 Sep 2025`, or else the text itself.
  var ends: [String] {
    let hasOneHyphen = utf8.count { $0 == .hyphen } == 1
    for separator in ["–", " - ", " to ", " bis ", " à ", " au ", " a "] + (hasOneHyphen ? ["-"] : []) {
      guard case (let first, let last)? = parted(at: separator).map({ ($0.trimmed, $1.trimmed) }) else { continue }
      let day = first.prefix(while: \.isNumber)
      let isBareDay = (1...2).contains(day.count) && first.count <= day.count + 1 && last.spellsDay
      return [isBareDay ? String(day + last.drop(while: \.isNumber)) : first, last]
    }
    return [self]
  }
}
