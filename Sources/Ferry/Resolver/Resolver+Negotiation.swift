extension Resolver {
  /// The type to send an item as to a client with this `Accept` header, or `nil` if it takes none that can be had.
  ///
  /// The highest weight wins, and between equals the most faithful type. Send its ``ContentType/preferredMIMEType``.
  public func bestType(for item: ItemProvider, accepting header: String?) -> ContentType? {
    let accepted = AcceptHeader(header)
    let candidates = availableTypes(for: item).filter { !$0.mimeTypes.isEmpty && $0 != .data }
    let refused = candidates.filter { accepted.weight(of: $0) == 0 }
    var best: (type: ContentType, weight: Double)?
    for type in candidates {
      guard let weight = accepted.weight(of: type), weight > best?.weight ?? 0 else { continue }
      // A vCard of any version might be of the one that is refused.
      if !refused.contains(where: { $0.isVariant(of: type) }) { best = (type, weight) }
    }
    return best?.type
  }
}

extension ContentType {
  /// Whether this is a kind of `other` whose media type differs only in its parameters.
  fileprivate func isVariant(of other: ContentType) -> Bool {
    conforms(to: other) && MediaType(preferredMIMEType)?.essence == MediaType(other.preferredMIMEType)?.essence
  }
}
