/// Any JSON value.
public enum JSON: Codable, Hashable, Sendable {
  case null
  case bool(Bool)
  case integer(Int)
  case number(Double)
  case string(String)
  case array([JSON])
  case object([String: JSON])

  /// Decodes whatever is there.
  public init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    let scalar: JSON? =
      (try? .string(value.decode(String.self))) ?? (try? .bool(value.decode(Bool.self)))
      ?? (try? .integer(value.decode(Int.self))) ?? (try? .number(value.decode(Double.self)))
    if value.decodeNil() {
      self = .null
    } else if let scalar {
      self = scalar
    } else if (try? decoder.unkeyedContainer()) != nil {
      self = .array(try value.decode([JSON].self))
    } else {
      self = .object(try value.decode([String: JSON].self))
    }
  }

  /// Encodes the value itself.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .bool(let value): try container.encode(value)
    case .integer(let value): try container.encode(value)
    case .number(let value): try container.encode(value)
    case .string(let value): try container.encode(value)
    case .array(let value): try container.encode(value)
    case .object(let value): try container.encode(value)
    }
  }

  /// A whole number as an integer, which is how JSON reads it back.
  init(_ value: Double) { self = Int(exactly: value).map(JSON.integer) ?? .number(value) }

  var string: String? { if case .string(let value) = self { value } else { nil } }
  var array: [JSON]? { if case .array(let value) = self { value } else { nil } }
  var object: [String: JSON]? { if case .object(let value) = self { value } else { nil } }

  var number: Double? {
    switch self {
    case .integer(let value): Double(value)
    case .number(let value): value
    default: nil
    }
  }
}
