@_spi(Plugins) import FerryKit

// Each version spells dates, positions and zones in its own way.
extension Conversion {
  private static let typedKeys: Set<String> = ["BDAY", "ANNIVERSARY", "DEATHDATE", "REV", "GEO", "TZ"]
  /// Holds the components that RFC 9554 adds to `N` and `ADR`.
  private static let furtherComponents: String = "X-VCARD4-COMPONENTS"

  /// An empty date is no date, and some importers refuse the card for it.
  mutating func removeEmptyTypedValues() {
    card.properties.removeAll { property in
      guard property.raw.nonBlank == nil, Self.typedKeys.contains(property.key) else { return false }
      context.report(.repaired, .vCardStructure, "left out an empty \(property.key)")
      return true
    }
  }

  /// Other importers know nothing of the row in which Android keeps a nickname.
  mutating func addAndroidNicknames() {
    guard card.properties.contains(where: { $0.key == "X-ANDROID-CUSTOM" }) else { return }
    let listed = card.properties.filter { $0.key == "NICKNAME" }.flatMap(\.items)
    let missing = card.nicknames.filter { $0.nonBlank != nil && !listed.contains($0) }
    card.properties += missing.withoutRepeats.map { Contact.Property("NICKNAME", text: $0) }
  }

  /// Only vCard 2.1 has a spelling for control characters.
  func replaceControls(in property: inout Contact.Property) {
    guard target != .vCard21, property.raw.printable != property.raw else { return }
    lose(.approximated, property, "control characters in \(property.name) became spaces")
    property.raw = property.raw.printable
  }

  func convertValue(_ property: inout Contact.Property) {
    if let change = property.convertMedia(to: target) { lose(.approximated, property, change) }
    replaceControls(in: &property)
    switch property.key {
    case "BDAY", "DEATHDATE", "REV": convertDate(&property)
    case "ANNIVERSARY" where Moment(property) == nil: convertDate(&property)
    case "GEO": convertPosition(&property)
    case "TZ": convertZone(&property)
    case "UID":
      // In vCard 4.0 it is a URI, unless it says otherwise.
      let mustSayText = target == .vCard4 && !property.raw.containsBytes(of: ":")
      property.valueType = mustSayText ? "text" : nil
    case "N", "ADR": convertComponents(&property)
    default: if property.valueType == "uri" { property.valueType = "uri" }
    }
  }

  private func convertComponents(_ property: inout Contact.Property) {
    guard target != .vCard4 || !property[Self.furtherComponents].isEmpty else { return }
    var components = property.raw.split(unescaped: .semicolon)
    let count = property.head.componentCount
    if target == .vCard4, let further = property[Self.furtherComponents].first {
      property[Self.furtherComponents] = []
      property.raw = (components.padded(to: count) + [further]).joined(separator: ";")
    } else if source == .vCard4, components.count > count {
      let further = components[count...]
      components.removeLast(further.count)
      property.raw = components.joined(separator: ";")
      if !further.joined().isEmpty {
        property[Self.furtherComponents] = [further.joined(separator: ";")]
        lose(
          .approximated, property,
          "\(property.key) has only \(count) parts here, so the rest is in \(Self.furtherComponents)")
      }
    }
    if property.key == "N", target == .vCard21, property.components.contains(where: { $0.count > 1 }) {
      lose(.approximated, property, "vCard 2.1 has no lists within a name")
    }
  }

  private func convertPosition(_ property: inout Contact.Property) {
    guard let (latitude, longitude, surplus) = property.position else {
      if target != .vCard4 {
        lose(
          .approximated, property,
          "GEO '\(property.text.excerpt)' is no position in vCard \(target.rawValue), and stays")
      } else if !property.raw.contains(":") {
        setAside(&property, as: "position")
      }
      return
    }
    if !surplus.isEmpty { lose(.dropped, property, "GEO has no place for '\(surplus.joined(separator: ";").excerpt)'") }
    if property.raw.count(where: { $0 == "," }) > 1 && surplus.isEmpty {
      lose(.approximated, property, "the decimal commas of GEO became dots")
    }
    property.setPosition(latitude, longitude, target)
    let coordinate = Coordinate(latitude: latitude.decimalValue ?? .nan, longitude: longitude.decimalValue ?? .nan)
    if coordinate == nil && target == .vCard4 { setAside(&property, as: "position") }
  }

  private func convertZone(_ property: inout Contact.Property) {
    let offset = property.raw.filter { $0 != ":" }
    if offset.isUTCOffset {
      let full = offset + (offset.count == 3 ? "00" : "")
      property.raw = target == .vCard3 ? full.withColons : full
      property.valueType = target == .vCard4 ? "utc-offset" : nil
    } else if property.valueType != "uri" {
      property.valueType = target == .vCard3 ? "text" : nil
    }
  }

  private func convertDate(_ property: inout Contact.Property) {
    guard var moment = Moment(property) else { return convertOddDate(&property) }
    if moment.day.year == nil, !property.raw.hasPrefix("--"), property[Moment.omitParameter].isEmpty {
      lose(.approximated, property, "the year \(Moment.appleYear) was taken to mean no year")
    }
    if property.key == "REV", target == .vCard4, moment.time == nil {
      lose(.invented, property, "REV needs a time in vCard 4.0, so it got midnight")
      moment.time = ("000000", "Z")
    }
    moment.write(to: &property, target)
  }

  private func convertOddDate(_ property: inout Contact.Property) {
    let quoted = "\(property.key) '\(property.text.excerpt)'"
    guard target == .vCard4 else {
      return lose(.approximated, property, "\(quoted) is no date in vCard \(target.rawValue), and stays as it is")
    }
    guard property.valueType != "text", !DateSpelling.isPossible(property.text) else { return }
    guard property.key != "REV" else { return setAside(&property, as: "time") }
    property.valueType = "text"
    lose(.approximated, property, "\(quoted) is no date, so it became text")
  }

  private func setAside(_ property: inout Contact.Property, as wanted: String) {
    let name = Self.only3 + property.key
    lose(.approximated, property, "\(property.key) '\(property.text.excerpt)' is no \(wanted), so it became \(name)")
    property = property.renamed(name)
  }
}
