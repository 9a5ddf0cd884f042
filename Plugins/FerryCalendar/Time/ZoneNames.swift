@_spi(Plugins) import FerryKit

/// The zones of one calendar that is put together from several. A name is only a label within its own file.
struct ZoneNames {
  /// In the order in which they came.
  private(set) var zones: [EventZone] = []
  /// The names that files have defined in different words, although they mean the same zone of the system's.
  private(set) var contestedNames: Set<String> = []
  private var places: [String: Int] = [:]
  /// What each zone that has come is called here. It is kept with its own name, so that its address stays its own.
  private var adopted: [ObjectIdentifier: (source: EventZone, zone: EventZone)] = [:]
  /// Those of the latest event, unless one had to be renamed.
  private var latestZones: [String: EventZone] = [:]

  func place(of name: String) -> Int? { places[name] }

  /// The event, whose zones have other names where theirs were taken.
  mutating func adopting(_ event: CalendarEvent) -> (event: CalendarEvent, renamed: [String: EventZone]) {
    // Most events share the very zones of the one before.
    guard !event.zones.elementsEqual(latestZones, by: { $0.value === $1.value }) else { return (event, [:]) }
    var renamed: [String: EventZone] = [:]
    defer { latestZones = renamed.isEmpty ? event.zones : [:] }
    for (name, zone) in event.zones.count > 1 ? event.zones.sorted(by: { $0.key < $1.key }) : Array(event.zones) {
      if case let own = adopt(zone), own.name != name { renamed[name] = own }
    }
    guard !renamed.isEmpty else { return (event, [:]) }
    var changed = event
    changed.zones = Dictionary(event.zones.map { renamed[$0] ?? $1 }.map { ($0.name, $0) }) { first, _ in first }
    for index in changed.components.indices {
      changed.components[index].changeProperties { property in
        if let zone = property.head.zoneName.flatMap({ renamed[$0] }) { property["TZID"] = zone.name }
      }
    }
    return (changed, renamed)
  }

  mutating func adopt(_ zone: EventZone) -> EventZone {
    if let known = adopted[ObjectIdentifier(zone)] { return known.zone }
    var own = zone
    var number = 1
    while let place = places[own.name], !zones[place].hasSameRules(as: zone) {
      number += 1
      own = zone.renamed("\(zone.name) (\(number))")
    }
    if let place = places[own.name] {
      if zones[place].definition != own.definition { contestedNames.insert(own.name) }
    } else {
      places[own.name] = zones.count
      zones.append(own)
    }
    // A program may make a zone for each of its events.
    if zone.definition != nil || adopted.count < zones.count { adopted[ObjectIdentifier(zone)] = (zone, own) }
    return own
  }
}
