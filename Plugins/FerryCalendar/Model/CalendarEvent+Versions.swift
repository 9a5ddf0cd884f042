@_spi(Plugins) import FerryKit

extension CalendarComponent {
  /// Whether it is a later version of another with its id.
  func isNewer(than other: CalendarComponent) -> Bool { revision > other.revision }

  private var revision: (sequence: Int, change: String) {
    (first(.sequence).flatMap { Int($0.value.trimmed) } ?? 0, self["LAST-MODIFIED"]?.value ?? "")
  }

  /// Some feeds give all their events one id. Those differ in title and time, and neither is counted as a later version.
  fileprivate func isAnotherEvent(than other: CalendarComponent) -> Bool {
    revision.sequence == other.revision.sequence && self[text: .title] != other[text: .title]
      && first(.start)?.value != other.first(.start)?.value
  }
}

extension CalendarEvent {
  /// The indices of an event's components, by what they are.
  struct Versions {
    /// The series or the single event. There are several only if a feed has given them one id.
    var masters: [Int] = []
    /// The latest version of each occurrence that was changed.
    var overrides: [Int] = []
    /// Those for which there is a later version.
    var outdated: [Int] = []

    var current: [Int] { masters + overrides }
  }

  var versions: Versions {
    guard components.count > 1, let mainIndex else {
      return main.isOverride ? Versions(overrides: [0]) : Versions(masters: Array(components.indices))
    }
    let main = components[mainIndex]
    let frame = Occurrence(of: main, in: self)?.start
    var versions = Versions(masters: main.isOverride ? [] : [mainIndex])
    var places: [String: Int] = [:]
    var others: Set<[String?]> = []
    for (index, component) in components.enumerated() {
      if component.isOverride {
        let key = replacedStartText(of: component, in: frame)
        guard let place = places[key] else {
          places[key] = versions.overrides.count
          versions.overrides.append(index)
          continue
        }
        let isNewer = component.isNewer(than: components[versions.overrides[place]])
        versions.outdated.append(isNewer ? versions.overrides[place] : index)
        if isNewer { versions.overrides[place] = index }
      } else if index != mainIndex {
        let isOwnEvent =
          component.isAnotherEvent(than: main)
          && others.insert([component[text: .title], component.first(.start)?.value]).inserted
        if isOwnEvent { versions.masters.append(index) } else { versions.outdated.append(index) }
      }
    }
    return versions
  }

  /// Which occurrence a component replaces, in one spelling however the file has it.
  func replacedStartText(of override: CalendarComponent, in frame: EventTime?) -> String {
    guard let property = override.first(.replacedStart) else { return "" }
    guard let time = time(of: property) else { return property.value }
    return time.naming(occurrenceLike: frame ?? time).comparableText
  }
}
