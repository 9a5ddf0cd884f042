@_spi(Plugins) import FerryKit

/// The fields of one component, with the property or the inner component that each comes from.
struct ComponentFields {
  enum Source: Hashable {
    /// A property's value, or all of it.
    case property(Int)
    case parameter(String, of: Int)
    case component(Int)
  }

  private static let titles: [String: String] = [
    "ATTACH": "attachments", "PRIORITY": "priorities", "TRANSP": "marks as free time", "COMMENT": "comments",
    "CONTACT": "contacts", "RESOURCES": "resources", "COLOR": "colours", "CONFERENCE": "links to calls",
    "X-GOOGLE-CONFERENCE": "links to calls", "COMPLETED": "times of completion", "PERCENT-COMPLETE": "progress",
  ]
  /// What holds for an event that does not have the property.
  private static let usualValues: [String: String] = ["TRANSP": "OPAQUE", "PRIORITY": "0"]
  private static let bookkeepingNames: Set<String> = ["CREATED", "LAST-MODIFIED", "SEQUENCE"]
  private static let bookkeeping: RecordField.Topic = .init(
    "history", .eventOther, title: "the events' history", role: .fileDetail)
  /// The parameters that a field has taken in, or that only say how a value is spelled.
  private static let spellingParameters: Set<String> = ["TZID", "VALUE"]
  private static let usualValueTypes: Set<String> = ["DATE", "DATE-TIME", "PERIOD", "DURATION", "TEXT", "URI"]

  private(set) var all: [RecordField] = []
  private(set) var sources: [Source] = []
  private let event: CalendarEvent
  /// What all fields belong to, unless the component is the event itself.
  private let owner: String?

  /// - Parameters:
  ///   - component: The component.
  ///   - event: The event that has its zones.
  ///   - frame: The start of the series that it is an override of.
  ///   - owner: What its fields belong to, unless it is the event itself.
  init(of component: CalendarComponent, in event: CalendarEvent, frame: EventTime? = nil, owner: String? = nil) {
    self.event = event
    self.owner = owner
    all.reserveCapacity(component.properties.count + 1)
    sources.reserveCapacity(component.properties.count + 1)
    let first = Occurrence(of: component, in: event)
    var roles: Set<CalendarProperty.Role> = []
    let position = component.coordinate
    for (index, property) in component.properties.enumerated() where !property.value.isEmpty {
      let isFirst = roles.insert(property.role).inserted
      let name = addValues(of: property, at: .property(index), isFirst: isFirst, first, frame: frame ?? first?.start)
      if property.role == .appleLocation, isFirst, component.first(.position)?.coordinate == nil, let position {
        add("position", .coordinate, position.fieldValue, from: .property(index))
      }
      if let name, !property.parameters.isEmpty { addParameters(of: property, called: name, at: index) }
    }
    for (index, inner) in component.components.enumerated() { add(inner, at: .component(index)) }
  }

  /// What tells two components apart although their fields are equal.
  static func formatDetails(of component: CalendarComponent, in event: CalendarEvent) -> [RecordField] {
    var fields: [RecordField] = []
    component.forEachProperty { property in
      if property.role == .stamp, property.value != CalendarWriter.stamp {
        fields.append(RecordField("stamp", about: bookkeeping, .text(property.value)))
      }
      if let name = property.head.zoneName, !property.role.isOfRepetition, property.role != .replacedStart {
        fields.add("zone.name", .eventZone, text: event.zone(named: name).usualName)
      }
      if let type = property["VALUE"], !usualValueTypes.contains(type.asciiUppercased) {
        fields.add("\(property.name).VALUE", .eventOther, text: type, title: "types of \(property.name)")
      }
    }
    if Occurrence(of: component, in: event)?.wasReversed == true {
      fields.add("start.order", .time, text: "after the end", title: "the order of start and end")
    }
    return fields.withoutRepeats
  }

  /// - Returns: What the property's field is called, unless it says nothing.
  private mutating func addValues(
    of property: CalendarProperty, at source: Source, isFirst: Bool, _ first: Occurrence?, frame: EventTime?
  ) -> String? {
    let facet = property.role.facet
    func add(_ name: String, _ text: String?, title: String? = nil) -> String {
      if let text = text?.nonBlank { self.add(name, facet, .text(text), title: title, from: source) }
      return name
    }
    func add(_ name: String, time: EventTime?, title: String? = nil) -> String {
      guard let time else { return add(name, property.value, title: title) }
      self.add(name, facet, time.fieldValue, title: title, sort: .time, from: source)
      return name
    }

    switch property.role {
    case .title where isFirst: return add("name", property.text, title: "titles")
    case .notes where isFirst: return add("summary", property.text)
    case .formattedNotes: return add("summary.html", property.text, title: "formatted descriptions")
    case .location where isFirst: return add("location", property.text)
    case .appleLocation: return add("location.map", property.text, title: "places on Apple's map")
    case .link where isFirst: return add("link", property.text.trimmed)
    // That one occurrence was called off is no status of its series.
    case .status where owner != nil && first?.component.isCancelled == true:
      return add("called-off", owner, title: "cancellations")
    case .status: return add("status", property.text.trimmed, title: "statuses")
    case .privacy: return add("privacy", property.text.trimmed, title: "privacy")
    case .rule: return add("rule", RecurrenceRule(property.value)?.comparableText(from: first?.start) ?? property.value)
    case .column: return add(property.heading, property.text, title: "'\(property.heading.excerpt)'")
    case .stamp: return nil
    case .identifier:
      if !property.value.hasSuffix(CalendarWriter.idSuffix) { addBookkeeping("id", property.text, from: source) }
      return "id"
    case .categories:
      for item in property.value.unescapedItems { _ = add("category", item.trimmed, title: "categories") }
      return "category"
    case .organizer, .attendee:
      let person = CalendarEvent.Person(property)
      let name = property.name.asciiLowercased
      return add(name, person.email ?? person.name, title: name + "s")
    case .position where isFirst && property.coordinate != nil:
      self.add("position", facet, property.coordinate?.fieldValue, from: source)
      return "position"
    case .start where isFirst:
      // The zone of a single event only says how its instant is spelled.
      if let first, let zone = first.start.zone, first.component.isSeries || !zone.isKnown {
        self.add("zone", .eventZone, .text(zone.usualName), from: source)
      }
      return add("start", time: first?.start, title: "starts")
    case .end where isFirst && event.time(of: property) != nil,
      .duration where isFirst && EventLength(property.value) != nil && first?.component.has(.end) == false:
      return first?.hasUsualLength == true ? "end" : add("end", time: first?.end, title: "ends")
    case .due: return add("due", time: event.time(of: property), title: "due dates")
    case .replacedStart:
      return add("replaces", time: event.time(of: property).map { $0.naming(occurrenceLike: frame ?? $0) })
    case .exceptions, .extraDates:
      let (name, title) = property.role == .exceptions ? ("exception", "exceptions") : ("extra-date", "further dates")
      let periods = event.periods(in: property)
      for (start, end) in periods {
        _ = add(name, time: start.isDay ? start : start.naming(occurrenceLike: frame ?? start), title: title)
        if let end { _ = add(name + ".end", time: end, title: "ends of " + title) }
      }
      let isAllRead = periods.count == property.value.split(unescaped: .comma).count { !$0.isEmpty }
      return isAllRead ? name : add(name, property.value, title: title)
    default:
      addOther(property, called: property.name, from: source)
      return property.name
    }
  }

  private mutating func addOther(_ property: CalendarProperty, called name: String, from source: Source) {
    guard !Self.bookkeepingNames.contains(property.name) else {
      return addBookkeeping(name, property.text, from: source)
    }
    guard let text = property.text.nonBlank, Self.usualValues[property.name] != text else { return }
    let isBinary = property["ENCODING"]?.asciiUppercased == "BASE64" || text.startsIgnoringCase(with: "data:")
    let title = Self.titles[property.name] ?? "\(name) properties"
    add(name, .eventOther, .text(text), title: title, sort: isBinary ? .opaque : nil, from: source)
  }

  private mutating func addParameters(of property: CalendarProperty, called name: String, at index: Int) {
    let isPerson = property.role == .attendee || property.role == .organizer
    let person = isPerson ? CalendarEvent.Person(property) : nil
    for parameter in property.parameters where !Self.spellingParameters.contains(parameter.name) {
      let isName = isPerson && parameter.name == "CN"
      guard property.role != .column, !isName || person?.email != nil,
        let text = parameter.values.joined(separator: ",").trimmed.nonBlank
      else { continue }
      let title =
        switch parameter.name {
        case _ where isName: "names of \(name)s"
        case "FMTTYPE" where property.role == .formattedNotes: "formatted descriptions"
        case "PARTSTAT": "answers of \(name)s"
        default: isPerson ? "details of \(name)s" : "\(parameter.name) of \(property.name)"
        }
      add(
        "\(name).\(isName ? "name" : parameter.name)", isPerson ? .eventPeople : .eventOther, .text(text), title: title,
        of: person?.email?.asciiLowercased, from: .parameter(parameter.name, of: index))
    }
  }

  /// An alarm is known by when it goes off. All else of it, and of any other inner component, is a detail.
  private mutating func add(_ inner: CalendarComponent, at source: Source) {
    let isAlarm = inner.name == CalendarComponent.alarm
    let (name, facet): (String, Facet) = isAlarm ? ("alarm", .eventAlarms) : (inner.name, .eventOther)
    let trigger = inner.secondsBeforeStart.map { EventLength(seconds: -$0).description } ?? inner["TRIGGER"]?.value
    add(name, facet, .text(trigger?.nonBlank ?? inner.name), title: isAlarm ? nil : "\(name) components", from: source)
    let title = isAlarm ? "details of reminders" : "\(name) components"
    inner.forEachProperty { property in
      let isSaid = isAlarm && (property.name == "TRIGGER" || CalendarComponent.usualAlarmProperties.contains(property))
      let isOpaque = property["ENCODING"]?.asciiUppercased == "BASE64"
      if !isSaid, let text = property.text.nonBlank {
        add(
          "\(name).\(property.name)", facet, .text(text), title: title, sort: isOpaque ? .opaque : nil, of: trigger,
          from: source)
      }
      for parameter in property.parameters where !Self.spellingParameters.contains(parameter.name) {
        let text = parameter.values.joined(separator: ",")
        guard !text.isEmpty, (parameter.name, text.asciiUppercased) != ("RELATED", "START") else { continue }
        add("\(name).\(property.name).\(parameter.name)", facet, .text(text), title: title, of: trigger, from: source)
      }
    }
  }

  private mutating func addBookkeeping(_ name: String, _ text: String, from source: Source) {
    // All components of an event have its id.
    guard name != "id" || owner == nil else { return }
    let field = RecordField(name, about: Self.bookkeeping, .text(text))
    all.append(owner.map(field.belonging) ?? field)
    sources.append(source)
  }

  private mutating func add(
    _ name: String, _ facet: Facet, _ value: RecordField.Value?, title: String? = nil, sort: RecordField.Sort? = nil,
    of detailOwner: String? = nil, from source: Source
  ) {
    guard let value else { return }
    // Where only the series arrives, all of its changed occurrences are lost as one thing.
    var field = RecordField(name, owner == nil ? facet : .eventChanges, value, title: title ?? facet.title)
    if let sort { field = field.ofSort(sort) }
    if owner != nil || detailOwner != nil {
      field = field.belonging(to: [owner, detailOwner].compactMap(\.self).joined(separator: " "))
    }
    all.append(field)
    sources.append(source)
  }
}

extension CalendarProperty {
  /// The cell of a column for which calendars have no property.
  init(column heading: String, text: String) {
    self.init(Role.column.rawValue, parameters: [Parameter("HEADING", [heading])], text: text)
  }

  /// The heading of such a column.
  var heading: String { self["HEADING"] ?? "" }
}
