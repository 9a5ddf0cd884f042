import FerryBasics

extension RecordEdit {
  /// The edit `hide`, which every record and every header passes as what it is.
  public static var hide: RecordEdit {
    let help = "Remove every position within a circle, which is a centre and a radius"
    @Sendable func circle(_ text: String) -> GeoCircle? { GeoCircle(text).flatMap { $0.radius > 0 ? $0 : nil } }
    return RecordEdit(ofEveryRecord: "hide", help: help, example: "48.17,11.88,500m", parse: circle) {
      record, circle, context in
      Hider.of(circle, in: context).hiding(in: record, context)
    }
  }
}

extension Hider {
  /// What remains of a record of any type.
  func hiding(in record: any Sendable, _ context: HandlerContext) -> [any Sendable] {
    reporting(to: context) {
      if let own = record as? any HideableRecord { return own.erasedHiding(by: self) }
      var record = record
      if var editable = record as? any EditableRecord {
        let fields = editable.fields
        for index in giveaways(among: fields).sorted() { _ = editable.setField(fields[index].name, to: nil) }
        record = editable
      }
      return mayStay(record) ? [record] : []
    }
  }

  /// Looks at all that a record stores too, since its fields may not say everything. One that must go is reported.
  private func mayStay(_ record: any Sendable) -> Bool {
    let faceted = record as? any FacetedRecord
    var stored = StoredValues()
    stored.add(record, named: "value")
    let findings = [faceted?.fields ?? [], stored.fields].lazy.map(judge)
    guard let (positions, others) = findings.first(where: { !$0.isEmpty || !$1.telling.isEmpty || !$1.opaque.isEmpty })
    else { return true }
    if positions.isEmpty, !others.telling.isEmpty { count(faceted?.recordKind ?? "record") }
    let content =
      positions.isEmpty && others.telling.isEmpty ? "something that Ferry cannot see into" : "a hidden position"
    let reason = "it holds \(content), and cannot be changed"
    if let faceted, faceted.isHeader {
      for facet in faceted.facets { context.report(.dropped, facet, reason) }
    } else if let faceted {
      context.skip(faceted, because: reason)
    } else {
      context.report(.skipped, .record, reason, at: context.location)
    }
    return false
  }
}

extension HideableRecord {
  fileprivate func erasedHiding(by hider: Hider) -> [any Sendable] { hiding(by: hider) }
}

/// All that a value stores at any depth, as fields.
private struct StoredValues {
  /// What lies deeper is opaque.
  private static let deepest: Int = 64

  private(set) var fields: [RecordField] = []
  private var seenObjects: Set<ObjectIdentifier> = []

  mutating func add(_ value: Any, named name: String, depth: Int = 0) {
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
