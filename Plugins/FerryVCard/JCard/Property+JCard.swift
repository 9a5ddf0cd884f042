import FerryKit

// A property in jCard is [name, {parameters}, type, value, further values…].
extension Contact.Property {
  /// Reads a property, unless the entry has another shape.
  init?(jCard entry: JSONValue, _ version: Contact.Version) {
    guard let fields = entry.elements, fields.count >= 4, let name = fields[0].string,
      let type = fields[2].string?.asciiLowercased,
      // PHP writes an empty object as an array.
      let parameters = fields[1] == .array([]) ? [] : fields[1].members,
      let bare = Header(name.asciiUppercased)?.property, !["BEGIN", "END"].contains(bare.key),
      fields[3...].allSatisfy({ $0.members == nil })
    else { return nil }
    self = bare.key == "X-ABLABEL" ? bare.renamed("X-ABLabel") : bare
    for parameter in parameters.sorted(by: { $0.key < $1.key }) {
      guard add(jCardParameter: parameter) else { return nil }
    }
    let isImplied = ["unknown", "phone-number", "vcard", "binary", defaultType(in: version)].contains(type)
    if !isImplied { valueType = type }
    let texts = fields[3...].flatMap(\.texts)
    if type == "unknown" {
      raw = texts.joined(separator: ",").lines.joined(separator: "\\n")
    } else if DateSpelling.types.contains(type) {
      components = [texts.map { version == .vCard4 ? DateSpelling.basic($0, type: type) : $0 }]
    } else if type == "uri", texts.count == 1 {
      raw = texts[0].replacing("\\", with: "\\\\").lines.joined(separator: "\\n")
    } else {
      components = fields[3].elements.map { $0.map(\.texts) } ?? [texts]
    }
  }

  /// The entry for a property of vCard 4.0.
  func jCard(_ context: HandlerContext) -> JSONValue {
    var type = valueType ?? defaultType(in: .vCard4)
    if type.hasPrefix("date") || type == "timestamp", let odd = items.first(where: { !DateSpelling.isPossible($0) }) {
      context.report(.approximated, .contactVersion, "\(key) '\(odd.excerpt)' is no date, so it became text")
      type = "text"
    }
    var members = parameters.map(\.name).withoutRepeats.filter { $0 != "VALUE" && $0 != "GROUP" }.map {
      JSONValue.Member($0.asciiLowercased, JSONValue(texts: self[$0]))
    }
    if let group { members.append(JSONValue.Member("group", .string(group.asciiLowercased))) }
    members.sort { $0.key < $1.key }
    return .array([.string(name.asciiLowercased), .object(members), .string(type)] + jCardValues(as: type))
  }

  /// Returns `false` for a parameter whose name vCard cannot spell.
  private mutating func add(jCardParameter parameter: JSONValue.Member) -> Bool {
    let name = parameter.key.asciiUppercased
    let texts = parameter.value.texts
    let spelled = name == "GROUP" ? texts.joined() : name
    guard !name.isEmpty, spelled.utf8.allSatisfy({ $0.isNameByte || $0 == .period }) else { return false }
    switch name {
    case "GROUP": group = texts.first?.nonBlank
    case "CHARSET", "VALUE": break
    case "ENCODING": self[name] = ["b", "base64"].contains(texts.joined().asciiLowercased) ? ["b"] : []
    case "TYPE": self[name] += texts.flatMap { $0.split(separator: ",").map(String.init) }
    default: self[name] += texts
    }
    return true
  }

  private func jCardValues(as type: String) -> [JSONValue] {
    if type == "unknown" { return [.string(raw)] }
    switch syntax {
    case .list:
      return items.map(JSONValue.string)
    case .structured:
      var parts = components.map { JSONValue(texts: head.hasLists ? $0 : [$0.joined(separator: ",")]) }
      parts += repeatElement(.string(""), count: max(0, head.componentCount - parts.count))
      return [parts.count == 1 ? parts[0] : .array(parts)]
    case .unknown where !isStandard && type != "uri":
      // Nothing is known of it but its type, and what its escapes show of its shape.
      let parts = components.map { $0.map { JSONValue($0, as: type) } }
      return parts.count == 1 ? parts[0] : [.array(parts.map { $0.count == 1 ? $0[0] : .array($0) })]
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

extension JSONValue {
  /// A lone string, or an array of several.
  fileprivate init(texts: [String]) {
    self = texts.count == 1 ? .string(texts[0]) : .array(texts.map(JSONValue.string))
  }

  /// One value of a vCard type. It stays text where JSON has no such spelling.
  fileprivate init(_ text: String, as type: String) {
    switch type {
    case "integer", "float":
      self = (text.isDecimal ? Number(spelling: text) : nil).map(JSONValue.number) ?? .string(text)
    case "boolean":
      self = ["TRUE": .boolean(true), "FALSE": .boolean(false)][text.asciiUppercased] ?? .string(text)
    default:
      self = .string(DateSpelling.types.contains(type) ? DateSpelling.extended(text, type: type) : text)
    }
  }

  /// A simple value as a vCard spells it, or each of an array's.
  var texts: [String] {
    switch self {
    case .string(let text): [text]
    case .number(let number): [number.description.mendedDecimal ?? number.description]
    case .boolean(let flag): [flag ? "TRUE" : "FALSE"]
    case .array(let values): values.flatMap(\.texts)
    case .object, .null: [""]
    }
  }
}
