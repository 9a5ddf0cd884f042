@_spi(Plugins) import FerryBasics

/// A content line as jCard and jCal spell it: `[name, {parameters}, type, value, further values…]`.
@_spi(Plugins) public struct JSONProperty {
  /// In any case.
  public let name: String
  /// Without `VALUE`, for which the type stands.
  public let parameters: [JSONValue.Member]
  /// In lower case.
  public let type: String
  /// At least one.
  public let values: ArraySlice<JSONValue>

  /// Makes an entry.
  public init(_ name: String, _ parameters: [JSONValue.Member], type: String, values: ArraySlice<JSONValue>) {
    self.name = name
    self.parameters = parameters
    self.type = type
    self.values = values
  }

  /// Reads an entry, unless it has another shape. Only a rule's value may be an object.
  public init?(_ entry: JSONValue) {
    guard let fields = entry.elements, fields.count >= 4, let name = fields[0].string,
      let type = fields[2].string?.asciiLowercased,
      // PHP writes an empty object as an array.
      let parameters = fields[1] == .array([]) ? [] : fields[1].members,
      type == "recur" || fields[3...].allSatisfy({ $0.members == nil })
    else { return nil }
    self.init(name, parameters, type: type, values: fields[3...])
  }

  /// The simple values in all of its values.
  public var texts: [String] { values.count == 1 ? values[values.startIndex].texts : values.flatMap(\.texts) }

  /// The array that stands for it.
  public var entry: JSONValue {
    guard values.count == 1 else { return .array([.string(name), .object(parameters), .string(type)] + values) }
    return .array([.string(name), .object(parameters), .string(type), values[values.startIndex]])
  }
}

extension JSONValue {
  /// A lone string, or an array of several.
  @_spi(Plugins) public init(texts: [String]) {
    self = texts.count == 1 ? .string(texts[0]) : .array(texts.map(JSONValue.string))
  }

  /// One value of a property's type. It stays text where JSON has no such spelling.
  @_spi(Plugins) public init(_ text: String, as type: String) {
    switch type {
    case "integer", "float":
      self = (text.isDecimal ? Number(spelling: text) : nil).map(JSONValue.number) ?? .string(text)
    case "boolean":
      self = ["TRUE": .boolean(true), "FALSE": .boolean(false)][text.asciiUppercased] ?? .string(text)
    case "text", "uri":
      self = .string(text)
    default:
      self = .string(DateSpelling.types.contains(type) ? DateSpelling.extended(text, type: type) : text)
    }
  }

  /// A simple value as a content line spells it, or each of an array's.
  @_spi(Plugins) public var texts: [String] {
    switch self {
    case .string(let text): [text]
    case .number(let number): [number.description.mendedDecimal ?? number.description]
    case .boolean(let flag): [flag ? "TRUE" : "FALSE"]
    case .array(let values): values.flatMap(\.texts)
    case .object, .null: [""]
    }
  }
}

extension Detector.Sample {
  /// Whether the text starts with one or more arrays, and then with a component's name, such as `vcard`.
  @_spi(Plugins) public func startsJSONArrays(with name: String) -> Bool {
    let start = text.drop { $0 <= .space || $0 == .leftBracket }
    return text[..<start.startIndex].contains(.leftBracket) && start.starts(with: "\"\(name)\"".utf8)
  }
}
