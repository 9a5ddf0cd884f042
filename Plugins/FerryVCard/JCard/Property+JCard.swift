@_spi(Plugins) import FerryKit

extension Contact.Property {
  /// Reads a property, unless the entry has another shape.
  init?(jCard entry: JSONValue, _ version: Contact.Version, heads: inout [JCardHead: Head]) {
    guard let entry = JSONProperty(entry) else { return nil }
    let (type, values) = (entry.type, entry.values)
    let key = JCardHead(name: entry.name, parameters: entry.parameters, type: type, version: version)
    let known = heads[key]
    guard let head = known ?? Self.head(for: key) else { return nil }
    if known == nil && heads.count < JCardHead.mostKept { heads[key] = head }
    self.init(head: head, raw: "")
    let texts = entry.texts
    if type == "unknown" {
      raw = texts.joined(separator: ",").lines.joined(separator: "\\n")
    } else if DateSpelling.types.contains(type) {
      components = [texts.map { version == .vCard4 ? DateSpelling.basic($0, type: type) : $0 }]
    } else if type == "uri", texts.count == 1 {
      let text = texts[0].containsBytes(of: "\\") ? texts[0].replacing("\\", with: "\\\\") : texts[0]
      raw = text.lines.joined(separator: "\\n")
    } else if values.count == 1, let text = values.first?.string {
      raw = text.escaped
    } else {
      components = values.first?.elements.map { $0.map(\.texts) } ?? [texts]
    }
  }

  /// The entry for a property of vCard 4.0.
  func jCard(_ context: HandlerContext) -> JSONValue {
    var type = valueType ?? defaultType(in: .vCard4)
    if type.hasPrefix("date") || type == "timestamp", let odd = items.first(where: { !DateSpelling.isPossible($0) }) {
      context.report(.approximated, .contactVersion, "\(key) '\(odd.excerpt)' is no date, so it became text")
      type = "text"
    }
    var members: [JSONValue.Member] = []
    // The sort is stable, and brings the values of a repeated parameter together.
    for parameter in parameters.sorted(by: { $0.name < $1.name })
    where parameter.name != "VALUE" && parameter.name != "GROUP" {
      let key = parameter.name.asciiLowercased
      let earlier = members.last?.key == key ? members.removeLast().value.texts : []
      members.append(JSONValue.Member(key, JSONValue(texts: earlier + parameter.values)))
    }
    if let group { members.append(JSONValue.Member("group", .string(group.asciiLowercased))) }
    if members.count > 1 { members.sort { $0.key < $1.key } }
    return JSONProperty(name.asciiLowercased, members, type: type, values: jCardValues(as: type)[...]).entry
  }

  /// Returns `false` for a parameter whose name vCard cannot spell.
  private static func head(for stated: JCardHead) -> Head? {
    guard let bare = Header(stated.name.asciiUppercased)?.property, !["BEGIN", "END"].contains(bare.key) else {
      return nil
    }
    var group = bare.group
    var parameters = bare.parameters
    var indices: [String: Int] = [:]
    for member in stated.parameters.sorted(by: { $0.key < $1.key }) {
      let name = member.key.asciiUppercased
      var texts = member.value.texts
      let spelled = name == "GROUP" ? texts.joined() : name
      guard !name.isEmpty, spelled.utf8.allSatisfy({ $0.isNameByte || $0 == .period }) else { return nil }
      if name == "GROUP" { group = texts.first?.nonBlank }
      switch name {
      case "GROUP", "CHARSET", "VALUE": texts = []
      case "ENCODING":
        let isBase64 = ["b", "base64"].contains(texts.joined().asciiLowercased)
        texts = isBase64 && indices[name] == nil ? ["b"] : []
      case "TYPE": texts = texts.flatMap { $0.split(separator: ",").map(String.init) }
      default: break
      }
      guard !texts.isEmpty else { continue }
      let index = indices[name] ?? parameters.count
      if index == parameters.count { parameters.append(Contact.Parameter(name, [])) }
      indices[name] = index
      parameters[index].values += texts
    }
    var property = Self(
      bare.key == "X-ABLABEL" ? "X-ABLabel" : bare.name, parameters: parameters, group: group, raw: "")
    let implied = ["unknown", "phone-number", "vcard", "binary", property.defaultType(in: stated.version)]
    if !implied.contains(stated.type) { property.valueType = stated.type }
    return property.head
  }

  private func jCardValues(as type: String) -> [JSONValue] {
    if type == "unknown" { return [.string(raw)] }
    switch syntax {
    case .list:
      return items.map(JSONValue.string)
    case .structured:
      var parts = raw.split(unescaped: .semicolon).map { part in
        head.hasLists && part.containsBytes(of: ",") ? JSONValue(texts: part.unescapedItems) : .string(part.unescaped)
      }
      parts += repeatElement(.string(""), count: max(0, head.componentCount - parts.count))
      return [parts.count == 1 ? parts[0] : .array(parts)]
    case .unknown where !isStandard && type != "uri":
      // Nothing is known of it but its type, and what its escapes show of its shape.
      let parts = components.map { $0.map { JSONValue($0, as: type) } }
      guard parts.count != 1 else { return parts[0] }
      return [.array(parts.map { $0.count == 1 ? $0[0] : .array($0) })]
    default:
      return [JSONValue(raw.unescaped, as: type)]
    }
  }

  private func defaultType(in version: Contact.Version) -> String {
    switch key {
    case "GEO": return version == .vCard4 ? "uri" : "float"
    case "UID": return version == .vCard4 ? "uri" : "text"
    case "TZ": return version == .vCard4 ? "text" : "utc-offset"
    case "BDAY", "ANNIVERSARY", "DEATHDATE": return "date-and-or-time"
    case "REV": return "timestamp"
    case "LANG": return "language-tag"
    case "VERSION": return "text"
    default: break
    }
    if version != .vCard4 && Self.media.contains(key) { return "binary" }
    switch Head.syntaxes[key] {
    case nil: return "unknown"
    case .uri: return "uri"
    default: return "text"
    }
  }
}

/// All of an entry but its value. A file repeats a few of these, so each is worked out once.
struct JCardHead: Hashable {
  static let mostKept: Int = 256

  let name: String
  let parameters: [JSONValue.Member]
  let type: String
  let version: Contact.Version

  func hash(into hasher: inout Hasher) { hasher.combine(name) }
}
