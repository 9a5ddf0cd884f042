/// All that a value stores at any depth, as fields.
package struct StoredValues {
  /// What lies deeper is opaque.
  private static let deepest: Int = 64

  package private(set) var fields: [RecordField] = []
  private var seenObjects: Set<ObjectIdentifier> = []

  package init(of value: Any) { add(value, named: "value", depth: 0) }

  private mutating func add(_ value: Any, named name: String, depth: Int) {
    var mirror: Mirror? = Mirror(reflecting: value)
    if mirror?.displayStyle != .optional, let own = Self.fieldValue(of: value) {
      return fields.add(name, .unknown, own)
    }
    guard depth < Self.deepest else { return fields.add(name, .unknown, .bytes(Data())) }
    if mirror?.displayStyle == .class, !seenObjects.insert(ObjectIdentifier(value as AnyObject)).inserted { return }
    while let current = mirror {
      for (label, child) in current.children {
        add(child, named: current.displayStyle == .optional ? name : label ?? name, depth: depth + 1)
      }
      mirror = current.superclassMirror
    }
  }

  private static func fieldValue(of value: Any) -> RecordField.Value? {
    switch value {
    case let position as Coordinate: position.fieldValue
    case let time as Date: .time(time)
    case let data as Data: data.isEmpty ? .text("") : .bytes(data)
    case let bytes as [UInt8]: bytes.isEmpty ? .text("") : .bytes(Data(bytes))
    case let link as URL: .text(link.absoluteString)
    case let number as Decimal: .text(number.description)
    case let text as any StringProtocol: .text(String(text))
    case let number as any BinaryInteger: .text(number.description)
    case let number as any BinaryFloatingPoint: .number(Double(number))
    default: nil
    }
  }
}
