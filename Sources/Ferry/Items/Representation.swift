/// One form in which an item is on offer.
struct Representation: Sendable {
  enum Payload: Sendable {
    case values([any Sendable])
    case bytes(ByteOrigin)
  }

  enum Content: Sendable {
    case ready(Payload)
    case lazy(@Sendable (_ progress: @escaping @Sendable (Double) -> Void) async throws -> Payload)
  }

  let node: Node
  var visibility: ItemProvider.Visibility = .all
  var content: Content
  /// The extension of the file whose type was detected, if no known type has it.
  var unknownExtension: String?

  /// The values, if they are at hand.
  var values: [any Sendable]? { if case .ready(.values(let values)) = content { values } else { nil } }

  /// The types that it has without any conversion.
  var types: [ContentType] {
    guard let record = node.recordType else { return [node.contentType].compactMap(\.self) }
    return record.ownHandlers.filter { handler in
      handler.isWriter && (values.map { $0.isEmpty || $0.contains { handler.refusal?.reason($0) == nil } } ?? true)
    }.compactMap(\.output.contentType)
  }
}
