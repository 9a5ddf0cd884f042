extension Resolver {
  /// So many records are looked at to see whether a type can be had, as long as another type may be sure.
  private static let glance: Int = 32

  /// The type to send an item as to a client with this `Accept` header, or `nil` if it takes none that can be had.
  ///
  /// A type that cannot fail for the content comes before any that may. Then the highest weight wins, and between equals
  /// the most faithful type. Send its ``ContentType/preferredMIMEType``, which has the charset of bytes that pass through.
  public func bestType(for item: ItemProvider, accepting header: String?) -> ContentType? {
    let item = afterStages(item)
    let candidates = acceptedTypes(of: item, by: AcceptHeader(header))
    var doubtful: [ContentType] = []
    for type in candidates {
      guard let offer = offer(of: type, for: [item], trialRecordLimit: Self.glance) else { continue }
      guard offer.mayFail else { return labelled(type, for: item) }
      doubtful.append(type)
    }
    return doubtful.first { offer(of: $0, for: [item], trialRecordLimit: .max) != nil }
  }

  /// The types that have a route, and that the client takes, the most wanted first.
  private func acceptedTypes(of item: ItemProvider, by header: AcceptHeader) -> [ContentType] {
    func preference(for type: ContentType) -> AcceptHeader.Preference? {
      guard !type.mimeTypes.isEmpty, type != .data else { return nil }
      return header.preference(for: labelled(type, for: item))
    }
    let named = graphs.planner(for: [item], to: .bytes(.data)).availableTypes(for: item) { preference(for: $0) != nil }
    let weighed = named.compactMap { type in preference(for: type).map { (type: type, preference: $0) } }
    let refused = weighed.filter { $0.preference.weight == 0 }.map(\.type)
    // A vCard of any version might be of the one that is refused.
    let accepted = weighed.filter { candidate in !refused.contains { $0.isVariant(of: candidate.type) } }
    return accepted.sorted { $0.preference > $1.preference }.map(\.type)
  }

  /// The type with the charset that the item's bytes came in, if those would be sent as they are.
  private func labelled(_ type: ContentType, for item: ItemProvider) -> ContentType {
    guard let charset = item.charset, item.stages.isEmpty, item.hasRepresentation(conformingTo: type) else {
      return type
    }
    return type.withCharset(charset)
  }
}

extension ContentType {
  /// Whether this is `other`, or a kind of it whose media type differs only in its parameters.
  fileprivate func isVariant(of other: ContentType) -> Bool {
    conforms(to: other) && MediaType(preferredMIMEType)?.essence == MediaType(other.preferredMIMEType)?.essence
  }

  /// An equal type, whose media types name a charset.
  fileprivate func withCharset(_ charset: Charset) -> ContentType {
    let names = mimeTypes.map { name in
      let parts = name.split(separator: ";").filter { !$0.hasPrefix("charset=") }
      return parts.joined(separator: ";") + ";charset=" + charset.name.lowercased()
    }
    return ContentType(
      identifier, conformingTo: parents, extensions: extensions, mimeTypes: names, aliases: aliases,
      shortName: shortName,
      displayName: displayName)
  }
}
