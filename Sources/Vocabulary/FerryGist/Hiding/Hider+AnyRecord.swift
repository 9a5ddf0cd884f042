@_spi(Plugins) import Ferry
import FerryBasics

extension RecordEdit {
  /// The edit `hide`, which takes every record and every header without converting it.
  package static var hide: RecordEdit {
    let help = "Remove every position within a circle. Give a latitude, a longitude, and a radius with its unit"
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
    let findings = [faceted?.fields ?? [], StoredValues(of: record).fields].lazy.map(judge)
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
