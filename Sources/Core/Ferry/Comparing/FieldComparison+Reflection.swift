import FerryBasics

extension FieldComparison {
  /// A record that lists no fields is seen through its stored properties.
  package static func fields(of value: any Sendable) -> [RecordField] { fields(of: value, value as? any FacetedRecord) }

  static func fields(of value: any Sendable, _ faceted: (any FacetedRecord)?) -> [RecordField] {
    if let own = faceted?.fields, !own.isEmpty { return own }
    guard faceted.map({ type(of: $0).fieldNames.isEmpty }) ?? true else { return [] }
    let held = faceted?.facets ?? []
    guard faceted?.isHeader != true, faceted == nil || !held.isEmpty || value is String else { return [] }
    let mirror = Mirror(reflecting: value)
    guard mirror.displayStyle == .struct || mirror.displayStyle == .class, !(value is URL) else {
      return [RecordField("value", .unknown, .text(String(describing: value)), title: "the value")]
    }
    return mirror.children.compactMap { label, property in
      guard let label, let text = text(of: property) else { return nil }
      let facet = held.first { $0.name == label || $0.name.hasSuffix("." + label) }
      return RecordField(label, facet ?? .unknown, .text(text), title: facet?.title ?? "'\(label)'")
    }
  }

  /// A property in words, unless it is `nil` or empty.
  private static func text(of property: Any) -> String? {
    if let data = property as? Data { return data.base64EncodedString().nonBlank }
    let mirror = Mirror(reflecting: property)
    switch mirror.displayStyle {
    case .optional: return mirror.children.first.flatMap { text(of: $0.value) }
    case .set, .dictionary: return mirror.children.map { "\($0.value)" }.sorted().joined(separator: ", ").nonBlank
    case .collection where mirror.children.isEmpty: return nil
    default: return String(describing: property).nonBlank
    }
  }
}
