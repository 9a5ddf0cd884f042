import FerryGist

/// Any JSON, for jCard's arrays of mixed types.
enum JSONValue: Codable, Equatable {
  case string(String)
  case number(Double)
  case integer(Int)
  case boolean(Bool)
  case array([JSONValue])
  case object([String: JSONValue])
  case null

  init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if let text = try? container.decode(String.self) {
      self = .string(text)
    } else if (try? decoder.unkeyedContainer()) != nil {
      self = .array(try container.decode([JSONValue].self))
    } else if container.decodeNil() {
      self = .null
    } else if let flag = try? container.decode(Bool.self) {
      self = .boolean(flag)
    } else if let number = try? container.decode(Double.self) {
      self = (try? container.decode(Int.self)).map(JSONValue.integer) ?? .number(number)
    } else {
      self = .object(try container.decode([String: JSONValue].self))
    }
  }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .string(let text): try container.encode(text)
    case .number(let number): try container.encode(number)
    case .integer(let number): try container.encode(number)
    case .boolean(let flag): try container.encode(flag)
    case .array(let values): try container.encode(values)
    case .object(let members): try container.encode(members)
    case .null: try container.encodeNil()
    }
  }

  /// A lone string, or an array of several.
  init(_ texts: [String]) { self = texts.count == 1 ? .string(texts[0]) : .array(texts.map(JSONValue.string)) }

  var elements: [JSONValue]? { if case .array(let values) = self { values } else { nil } }

  /// A simple value as a vCard spells it, or each of an array's.
  var texts: [String] {
    switch self {
    case .string(let text): [text]
    case .number(let number): [number.decimalText]
    case .integer(let number): [String(number)]
    case .boolean(let flag): [flag ? "TRUE" : "FALSE"]
    case .array(let values): values.flatMap(\.texts)
    case .object, .null: [""]
    }
  }
}
