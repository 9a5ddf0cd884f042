extension Place {
  /// What a place is to the writer of one format, which decides how that writes it.
  public enum Provenance<Original> {
    /// A place or a header from that format, which goes back as it was.
    case unchanged(Original)
    /// A place from that format, whose original must get the members that differ from those that were read.
    case edited(Original, asRead: Place)
    /// A header from elsewhere. Only its ``Place/fileTitle`` can be of use.
    case foreignHeader
    /// A place from elsewhere, which is written anew.
    case foreign
  }

  @usableFromInline var hasRest: Bool { remainder != nil }

  /// Says what the place is to the writer whose originals are of this type. Screen it first.
  @inlinable public func provenance<Original>(_ type: Original.Type) -> Provenance<Original> {
    guard hasRest else { return .foreign }
    if let original = original(type) { return .unchanged(original) }
    if let (original, asRead) = source(type) { return .edited(original, asRead: asRead) }
    return isHeader ? .foreignHeader : .foreign
  }
}
