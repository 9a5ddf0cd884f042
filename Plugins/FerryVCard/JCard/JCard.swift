import FerryGist

/// RFC 7095. A file is one card, or an array of them.
enum JCard {
  private static let dateTypes: Set<String> = [
    "date", "time", "date-time", "date-and-or-time", "timestamp", "utc-offset",
  ]

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    let file: JSONValue
    let data = try source.decodingText(context).readAll(context)
    do {
      try context.check(depth(of: data), against: .depth)
      file = try JSONDecoder().decode(JSONValue.self, from: data)
    } catch let error as DecodingError {
      throw TransferError(error, reading: "jCard", json: data)
    }
    let cards = file.elements?.first == .string("vcard") ? [file] : file.elements ?? []
    let lists = cards.map { $0.elements.flatMap { $0.count > 1 && $0[0] == .string("vcard") ? $0[1].elements : nil } }
    guard lists.contains(where: { $0 != nil }) else {
      throw TransferError(.malformed, "the file holds no jCard", advice: "a card is [\"vcard\", [properties]]")
    }
    for (number, list) in zip(1..., lists) {
      let location = Location(file: context.location.file, record: number)
      guard let list else {
        context.report(.skipped, .record, "it is not [\"vcard\", [properties]]", at: location)
        continue
      }
      let stated = list.first { $0.elements?.first?.texts.first?.asciiLowercased == "version" }?.elements?.last?.texts
        .first
      var contact = Contact(version: stated.flatMap(Contact.Version.init) ?? .vCard4)
      for (position, entry) in zip(1..., list) {
        if let property = property(entry, contact.version) {
          if property.key != "VERSION" { contact.properties.append(property) }
        } else {
          context.report(
            .dropped, .contactOther, "property \(position) is not [name, {parameters}, type, value]", at: location)
        }
      }
      try emit(contact)
    }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Contact> {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    var (first, count): (Data?, Int) = (nil, 0)
    return RecordSink { contact in
      for card in try contact.cards(in: .vCard4, context) {
        let properties = [Contact.Property("VERSION", text: "4.0")] + card.properties
        let lines = try properties.map { try encoder.encode(value(of: $0)) }.joined(separator: Array(",\n  ".utf8))
        let data = Data("[\"vcard\",[\n  ".utf8) + lines + "\n]]".utf8
        count += 1
        if count == 1 {
          first = data
        } else {
          try sink.write((first.take().map { [91] + $0 } ?? Data()) + ",\n".utf8 + data)
        }
      }
    } finish: {
      try sink.write((first ?? Data((count == 0 ? "[]" : "]").utf8)) + [10])
    }
  }

  private static func depth(of json: Data) -> Int {
    var (depth, deepest, isInString, isEscaped) = (0, 0, false, false)
    for byte in json {
      if !isInString { depth += byte | 32 == 123 ? 1 : byte | 32 == 125 ? -1 : 0 }
      if byte == 34 && !isEscaped { isInString.toggle() }
      (isEscaped, deepest) = (byte == 92 && !isEscaped, max(deepest, depth))
    }
    return deepest
  }

  private static func defaultType(of key: String, _ version: Contact.Version) -> String {
    switch key {
    case "GEO": return version == .vCard4 ? "uri" : "float"
    case "UID": return version == .vCard4 ? "uri" : "text"
    case "TZ": return version == .vCard4 ? "text" : "utc-offset"
    case "BDAY", "ANNIVERSARY", "DEATHDATE": return "date-and-or-time"
    case "REV": return "timestamp"
    case "LANG": return "language-tag"
    case "VERSION": return "text"
    default:
      let syntax = Contact.Property(key, raw: "").syntax
      let isLinkedMedia = version != .vCard4 && Contact.Property.media.contains(key)
      return syntax == .unknown ? "unknown" : isLinkedMedia ? "binary" : syntax == .uri ? "uri" : "text"
    }
  }

  private static func property(_ entry: JSONValue, _ version: Contact.Version) -> Contact.Property? {
    guard let fields = entry.elements, fields.count >= 4, case .string(let name) = fields[0],
      case .string(let stated) = fields[2],
      case .object(let parameters) = fields[1] == .array([]) ? .object([:]) : fields[1],
      var property = Header(name.asciiUppercased)?.property, !["BEGIN", "END"].contains(property.key),
      !fields[3...].contains(where: { if case .object = $0 { true } else { false } })
    else { return nil }
    if property.key == "X-ABLABEL" { property = property.renamed("X-ABLabel") }
    for (name, value) in parameters.sorted(by: { $0.key < $1.key }) {
      let (key, texts) = (name.asciiUppercased, value.texts)
      guard !key.isEmpty, (key == "GROUP" ? texts.joined() : key).utf8.allSatisfy({ $0.isNameByte || $0 == 46 }) else {
        return nil
      }
      switch key {
      case "GROUP": property.group = texts.first?.nonBlank
      case "CHARSET", "VALUE": break
      case "ENCODING": property[key] = ["b", "base64"].contains(texts.joined().asciiLowercased) ? ["b"] : []
      default: property[key] = key == "TYPE" ? texts.flatMap { $0.split(separator: ",").map(String.init) } : texts
      }
    }
    let type = stated.asciiLowercased
    let isImplied = ["unknown", "phone-number", "vcard", "binary", defaultType(of: property.key, version)].contains(
      type)
    if !isImplied { property.valueType = type }
    let values = fields.dropFirst(3)
    if type == "unknown" {
      property.raw = values.flatMap(\.texts).joined(separator: ",").lines.joined(separator: "\\n")
    } else if dateTypes.contains(type) {
      property.components = [values.flatMap(\.texts).map { version == .vCard4 ? basic($0, type: type) : $0 }]
    } else {
      property.components = fields[3].elements.map { $0.map(\.texts) } ?? [values.flatMap(\.texts)]
    }
    return property
  }

  private static func value(of property: Contact.Property) -> JSONValue {
    let type = property.valueType ?? defaultType(of: property.key, .vCard4)
    var parameters: [String: JSONValue] = [:]
    for name in property.parameters.map(\.name) where name != "VALUE" {
      parameters[name.asciiLowercased] = JSONValue(property[name])
    }
    parameters["group"] = property.group.map { .string($0.asciiLowercased) }
    let text = property.raw.unescaped
    let values: [JSONValue]
    switch property.syntax {
    case _ where type == "unknown": values = [.string(property.raw)]
    case .list: values = property.items.map(JSONValue.string)
    case .structured:
      let hasLists = property.head.hasLists
      var components = property.components.map { JSONValue(hasLists ? $0 : [$0.joined(separator: ",")]) }
      components += repeatElement(
        .string(""), count: max(0, property.head.componentCount - components.count))
      values = [components.count == 1 ? components[0] : .array(components)]
    default:
      let typed: JSONValue? =
        switch type {
        case "integer": Int(text).map(JSONValue.integer)
        case "float": text.decimalValue.map(JSONValue.number)
        case "boolean": ["TRUE": .boolean(true), "FALSE": .boolean(false)][text]
        default: nil
        }
      // A number stays text where JSON would change its digits.
      values = [
        typed.flatMap { $0.texts == [text] ? $0 : nil }
          ?? .string(dateTypes.contains(type) ? extended(text, type: type) : text)
      ]
    }
    return .array([.string(property.name.asciiLowercased), .object(parameters), .string(type)] + values)
  }

  private static func halves(_ text: String, type: String) -> (date: String, joint: String, time: String)? {
    guard text.allSatisfy({ "0123456789TZ+-:".contains($0) }) else { return nil }
    guard type != "time", type != "utc-offset" else { return ("", "", text) }
    let date = text.prefix { $0 != "T" }
    return (String(date), text.contains("T") ? "T" : "", String(text.dropFirst(date.count + 1)))
  }

  private static func basic(_ text: String, type: String) -> String {
    halves(text, type: type).map { $0.date.inBasicForm + $0.joint + $0.time.filter { $0 != ":" } } ?? text
  }

  private static func extended(_ text: String, type: String) -> String {
    guard let (basic, joint, time) = halves(text, type: type) else { return text }
    var date = basic
    if date.count == 8 && !date.contains("-") {
      date = "\(date.prefix(4))-\(date.dropFirst(4).prefix(2))-\(date.suffix(2))"
    } else if date.count == 6 && date.hasPrefix("--") {
      date = "\(date.prefix(4))-\(date.suffix(2))"
    }
    return date + joint + time.withColons
  }
}
