extension RecordField {
  /// What sort of value a field holds. Edits such as `hide` go by that, and so work on records of any type.
  public enum Sort: Hashable, Sendable {
    /// Where something is.
    case position
    /// When something was.
    case time
    /// A number, in the unit of its facet.
    case measure
    /// Words for people.
    case text
    /// The address of something else.
    case link
    /// Anything that Ferry cannot see into, such as a picture, a nested value or a code.
    case opaque
  }

  /// What sort of value it holds. That follows from the value and the facet, unless ``ofSort(_:)`` has said otherwise.
  public var sort: Sort { statedSort ?? value.sort(isOfLink: facet == .link) }

  /// Whether this is the record's own position or the positions of its line, and not one that it only mentions.
  package var isWhereItIs: Bool { topic == nil && (isSeries || facet == .coordinate) && sort == .position }

  /// The same field, whose value is of another sort than it seems, as a text that encodes a line is opaque.
  public func ofSort(_ sort: Sort) -> RecordField {
    var field = self
    field.statedSort = sort
    return field
  }
}

extension RecordField.Value {
  /// The values of a series that shows them, or else the value itself.
  package var singleValues: [Self] {
    let values = Array((series?.runs ?? []).joined())
    return values.isEmpty ? [self] : values
  }

  fileprivate func sort(isOfLink: Bool) -> RecordField.Sort {
    switch self {
    case .text: isOfLink ? .link : .text
    case .number: .measure
    case .time: .time
    case .position: .position
    case .bytes: .opaque
    case .series(let series): series.runs.joined().first?.sort(isOfLink: isOfLink) ?? .opaque
    }
  }
}
