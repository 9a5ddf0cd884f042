@_spi(Plugins) import FerryKit

@_spi(Plugins) extension CalendarEvent: RedactableRecord, HideableRecord {
  /// Takes out the properties and the parameters of the fields, in all of its components.
  ///
  /// When it takes place, and whether it is private or free time, stay unless they are dropped by name. It cannot be without its start.
  public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    if selection.dropsByName, !isHeader, ["start", "time"].contains(where: selection.removesField) { return false }
    remove { [isHeader] component, fields in
      let own = selection.applied(to: fields.all)
      return fields.all.indices.filter { index in
        let field = fields.all[index]
        if isHeader, field.namesInEvents.contains(where: selection.removesField) { return true }
        if !selection.dropsByName, field.isOfTiming || field.isCaution(in: component) {
          return false
        }
        if field.name == "location.map", own.removesPosition { return true }
        return field.name != "zone" && (selection.removes(field) || own.removes(field))
      }
    }
    return true
  }

  /// The event without what tells of the area. If it takes place there, its location goes too.
  public func hiding(by hider: Hider) -> [CalendarEvent] {
    var event = self
    event.remove { _, fields in
      let judged = fields.all.indices.filter { !fields.all[$0].isOfTiming }
      let going = hider.giveaways(among: judged.map { fields.all[$0] }).map { judged[$0] }
      guard going.contains(where: { fields.all[$0].name == "position" }) else { return going }
      let places = judged.filter { fields.all[$0].name.hasPrefix("location") && !going.contains($0) }
      if places.contains(where: { fields.all[$0].name == "location" }) { hider.count("location") }
      return going + places
    }
    event.original.revision.hiddenAreas.append(hider.area)
    return [event]
  }

  /// Takes out what the chosen fields of each component come from.
  private mutating func remove(_ choose: (CalendarComponent, ComponentFields) -> [Int]) {
    components = components.map { component in
      // The definitions of a calendar's zones are no fields.
      let zones = isHeader ? component.components : []
      var rest = CalendarComponent(
        component.name, properties: component.properties, components: isHeader ? [] : component.components)
      let fields = ComponentFields(of: rest, in: self)
      rest.remove(Set(choose(component, fields).map { fields.sources[$0] }))
      rest.components += zones
      return rest
    }
  }
}

extension CalendarComponent {
  fileprivate mutating func remove(_ sources: Set<ComponentFields.Source>) {
    guard !sources.isEmpty else { return }
    for case .parameter(let name, let index) in sources { properties[index][name] = nil }
    // A property without a value has no field, but its parameters may say anything.
    properties = properties.indices.filter { !sources.contains(.property($0)) && !properties[$0].value.isEmpty }
      .map { properties[$0] }
    components = components.indices.filter { !sources.contains(.component($0)) }.map { components[$0] }
  }
}

extension RecordField {
  /// Whether an event would seem more public, or to take up more time, without it.
  fileprivate func isCaution(in component: CalendarComponent) -> Bool {
    name == "privacy" || name == "TRANSP" || (name == "status" && component.isCancelled)
  }

  /// What a calendar's own property would be called in an event. Google names a calendar by its owner's address.
  fileprivate var namesInEvents: [String] {
    let people = value.text?.containsBytes(of: "@") == true ? ["organizer", "organizers", "attendee", "attendees"] : []
    if name.hasSuffix("DESC") || name == "DESCRIPTION" { return people + ["summary", "description"] }
    return people + (name.hasSuffix("NAME") ? ["name", "title"] : [])
  }

  /// Whether an event would take place at other times without it.
  fileprivate var isOfTiming: Bool {
    sort == .time || ["rule", "zone", "EXRULE", "SEQUENCE", "replaces.RANGE"].contains(name)
  }
}
