/// One form in which an item is on offer.
struct Representation: Sendable {
  enum Payload: Sendable {
    case values([any Sendable])
    case bytes(ByteOrigin)

    /// How many bytes there are to read.
    var size: Int { if case .bytes(let origin) = self { origin.size ?? 0 } else { 0 } }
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
  var insight: Insight = Insight()
  /// The file that a lazy representation would open, for a caller that cannot wait for a task.
  var file: URL?

  /// The values, if they are at hand.
  var values: [any Sendable]? { if case .ready(.values(let values)) = content { values } else { nil } }

  /// The types that it has without any conversion.
  var types: [ContentType] {
    guard let record = node.recordType else { return [node.contentType].compactMap(\.self) }
    func takesAValue(_ writer: Handler) -> Bool {
      guard let values, !values.isEmpty else { return true }
      return values.contains { writer.refusal?.reason($0) == nil }
    }
    return record.ownHandlers.filter { $0.isWriter && takesAValue($0) }.compactMap(\.output.contentType)
  }

  func load(progress: @escaping @Sendable (Double) -> Void) async throws -> Payload {
    switch content {
    case .ready(let payload): payload
    case .lazy(let load): try await abandoningOnCancellation { try await load(progress) }
    }
  }
}
