import FerryBasics

extension HandlerContext {
  /// Reports each of these fields that a merged record no longer has.
  ///
  /// - Parameters:
  ///   - fields: Those of the records that went into it.
  ///   - merged: The record.
  ///   - adjective: What is known of the values that have gone, such as "older" or only "conflicting".
  ///   - winner: What has the value that stays, such as "the newer listing".
  @_spi(Plugins) public func reportReplaced(
    _ fields: [RecordField], in merged: some FacetedRecord, as adjective: String, by winner: String
  ) {
    let kept = Set(merged.fields)
    for field in fields.withoutRepeats where !kept.contains(field) {
      let replaced = RecordField(field.name, field.facet, field.value, title: "\(adjective) \(field.title)")
      report(.dropped, replaced, "\(winner) differs in its \(field.name)")
    }
  }
}
