@_spi(Plugins) import FerryKit

extension CalendarProperty {
  /// The type that a property's value has unless `VALUE` says otherwise.
  private static let usualTypes: [String: String] = {
    let names: KeyValuePairs<String, String> = [
      "date-time": "DTSTART DTEND DUE DTSTAMP CREATED LAST-MODIFIED COMPLETED RECURRENCE-ID EXDATE RDATE ACKNOWLEDGED",
      "duration": "DURATION TRIGGER", "recur": "RRULE EXRULE", "period": "FREEBUSY", "float": "GEO",
      "integer": "SEQUENCE PRIORITY PERCENT-COMPLETE REPEAT", "utc-offset": "TZOFFSETFROM TZOFFSETTO",
      "uri": "URL ATTACH TZURL", "cal-address": "ATTENDEE ORGANIZER",
      "text": """
      SUMMARY DESCRIPTION LOCATION UID STATUS CLASS CATEGORIES RESOURCES COMMENT CONTACT TRANSP ACTION RELATED-TO \
      REQUEST-STATUS TZID TZNAME VERSION PRODID CALSCALE METHOD NAME COLOR
      """,
    ]
    let pairs = names.flatMap { type, list in list.split(separator: " ").map { (String($0), type) } }
    return Dictionary(uniqueKeysWithValues: pairs)
  }()
  private static let lists: Set<String> = ["CATEGORIES", "RESOURCES", "EXDATE", "RDATE", "FREEBUSY"]
  /// The properties whose parts stand between semicolons.
  private static let structures: Set<String> = ["GEO", "REQUEST-STATUS"]
  private static let unknownType: String = "unknown"

  /// Reads a property, unless iCalendar cannot spell one of its names.
  init?(_ json: JSONProperty) {
    let name = json.name.asciiUppercased
    var parameters = json.parameters.map { Parameter($0.key, $0.value.texts) }.filter { $0.name != "VALUE" }
    if json.type != Self.unknownType, json.type != Self.usualTypes[name] {
      parameters.append(Parameter("VALUE", [json.type.asciiUppercased]))
    }
    let items = json.values.map { Self.spelling(of: $0, as: json.type) }
    self.init(name, parameters: parameters, value: items.joined(separator: ",").lines.joined(separator: "\\n"))
    guard (try? checkedSpelling()) != nil else { return nil }
  }

  var json: JSONProperty {
    var members: [JSONValue.Member] = []
    var places: [String: Int] = [:]
    for parameter in parameters where parameter.name != "VALUE" {
      let place = places[parameter.name] ?? members.count
      if place == members.count { members.append(JSONValue.Member(parameter.name.asciiLowercased, .array([]))) }
      places[parameter.name] = place
      members[place].value = JSONValue(texts: members[place].value.texts + parameter.values)
    }
    let items = Self.lists.contains(name) ? value.split(unescaped: .comma) : [value]
    let type = valueType(of: items[0])
    return JSONProperty(name.asciiLowercased, members, type: type, values: items.map { json(of: $0, as: type) }[...])
  }

  /// A day often comes without its `VALUE`.
  private func valueType(of item: String) -> String {
    let type = self["VALUE"]?.asciiLowercased ?? Self.usualTypes[name] ?? Self.unknownType
    guard type == "date-time" else { return type }
    if item.containsBytes(of: "/") { return "period" }
    return EventTime(standard: item, in: nil)?.isDay == true ? "date" : type
  }

  private func json(of item: String, as type: String) -> JSONValue {
    switch type {
    case "recur": return Self.json(ofRule: item)
    case "period":
      return .array(item.split(separator: "/").map { .string(DateSpelling.extended(String($0), type: "date-time")) })
    case "text", "float":
      let parts = Self.structures.contains(name) ? item.split(unescaped: .semicolon) : [item]
      let values = parts.map { JSONValue(type == "text" ? $0.unescaped : $0, as: type) }
      return values.count == 1 ? values[0] : .array(values)
    default: return JSONValue(item, as: type)
    }
  }

  private static func json(ofRule text: String) -> JSONValue {
    let items = text.split(separator: ";").map(String.init)
    let pairs = items.compactMap { $0.parted(at: "=") }
    guard pairs.count == items.count else { return .string(text) }
    let members = pairs.map { name, list in
      let type = name.asciiUppercased == "UNTIL" ? "date-time" : "integer"
      let values = list.split(separator: ",").map { JSONValue($0.trimmed, as: type) }
      return JSONValue.Member(name.asciiLowercased, values.count == 1 ? values[0] : .array(values))
    }
    return .object(members)
  }

  private static func spelling(of value: JSONValue, as type: String) -> String {
    if let members = value.members {
      // Old programs look for the frequency at the start.
      let parts = members.map { member in
        let list = member.value.texts.map { member.key == "until" ? DateSpelling.basic($0, type: "date-time") : $0 }
        return member.key.asciiUppercased + "=" + list.joined(separator: ",")
      }
      let first = parts.filter { $0.hasPrefix("FREQ=") || $0.hasPrefix("RSCALE=") }
      return (first + parts.filter { !first.contains($0) }).joined(separator: ";")
    }
    switch type {
    case "text": return value.texts.map(\.escaped).joined(separator: ";")
    case "period":
      let ends = value.texts.flatMap { $0.split(separator: "/") }
      return ends.map { DateSpelling.basic(String($0), type: "date-time") }.joined(separator: "/")
    case _ where DateSpelling.types.contains(type):
      return value.texts.map { DateSpelling.basic($0, type: type) }.joined(separator: ",")
    default: return value.texts.joined(separator: ";")
    }
  }
}
