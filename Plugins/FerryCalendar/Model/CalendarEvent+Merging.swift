@_spi(Plugins) import FerryKit

@_spi(Plugins) extension CalendarEvent: MergeableRecord {
  /// Its id and, since an import may give it another, its title with its time, its rule and its location.
  public var mergeKeys: [String] {
    guard !isHeader else { return [] }
    let rule = main.all(.rule).map { RecurrenceRule($0.value)?.comparableText(from: start) ?? $0.value }
    let place = location?.trimmed.lowercased() ?? ""
    let content = likenesses.map { ([$0, end?.comparableText ?? "", place] + rule).joined(separator: "\n") }
    return (identifier.map { ["id \($0)"] } ?? []) + content
  }

  /// Its title with its start.
  public var likenesses: [String] {
    guard let start, let title, !main.isOverride else { return [] }
    return [[main.name, title.trimmed.lowercased(), start.comparableText].joined(separator: "\n")]
  }

  /// The latest version of the event and of each of its occurrences, with what only copies under other ids have.
  public func merged(with later: [CalendarEvent], _ context: HandlerContext) -> CalendarEvent {
    var merged = withCancellationStated
    var names = ZoneNames()
    merged = names.adopting(merged).event
    var copies: [CalendarComponent] = []
    let identifier = ([self] + later).lazy.compactMap(\.identifier).first
    for event in later {
      let other = names.adopting(event.withCancellationStated).event
      merged.zones.merge(other.zones) { own, _ in own }
      guard other.identifier != identifier || identifier == nil else {
        // Of two versions that are equally new, that which calls the event off has the word.
        merged.components.insert(contentsOf: other.components, at: event.isCancelled ? 0 : merged.components.count)
        continue
      }
      copies.append(other.main)
      merged.components += other.components.filter(\.isOverride)
    }
    merged.components = merged.versions.current.sorted().map { merged.components[$0] }
    merged.identifier = identifier
    merged.main.fill(from: copies)
    let given = ([self] + later).flatMap(\.fields).filter { $0.topic == nil && $0.name != "version" }
    context.reportReplaced(given, in: merged, as: "older or conflicting", by: "another copy")
    return merged
  }

  /// The event with its own status in the place of what its message has said, for a calendar that is no such message.
  var withCancellationStated: CalendarEvent {
    guard isInCancellation else { return self }
    var event = self
    event.isInCancellation = false
    for index in components.indices { event.components[index][text: .status] = "CANCELLED" }
    return event
  }
}

extension CalendarComponent {
  /// Takes what copies of the same event have, and it lacks.
  fileprivate mutating func fill(from copies: [CalendarComponent]) {
    var names = Set(properties.filter { !$0.value.isEmpty }.map(\.name) + ["DURATION", "DTEND"])
    var listed = Set(properties.map(\.listedValue))
    for copy in copies {
      let new = copy.properties.filter { property in
        let isList = [.attendee, .exceptions, .extraDates, .categories, .column].contains(property.role)
        return isList
          ? listed.insert(property.listedValue).inserted : !names.contains(property.name) && !property.value.isEmpty
      }
      names.formUnion(new.map(\.name))
      properties += new
      if components.isEmpty { components = copy.components }
    }
  }
}

extension CalendarProperty {
  fileprivate var listedValue: String { "\(name):\(heading):\(value.asciiLowercased)" }
}
