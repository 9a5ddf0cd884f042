@_spi(Plugins) import FerryBasics

/// A node of the graph: bytes of a content type, or records of a Swift type.
package enum Node: Hashable, Sendable, CustomStringConvertible {
  case bytes(ContentType)
  case records(RecordType)

  package var contentType: ContentType? { if case .bytes(let type) = self { type } else { nil } }
  package var recordType: RecordType? { if case .records(let type) = self { type } else { nil } }
  package var description: String { contentType?.identifier ?? recordType?.name ?? "" }

  /// A spelling that is unique and the same in every run.
  var sortKey: String { contentType?.key ?? recordType.map { $0.name + " " + _typeName($0.type) } ?? "" }
}

/// A Swift type that records have.
package struct RecordType: Hashable, Sendable {
  let type: any Sendable.Type

  package init(_ type: any Sendable.Type) { self.type = type }

  package static func == (left: RecordType, right: RecordType) -> Bool { left.type == right.type }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(type)) }

  /// The name without its module: `GPX.Record`.
  var name: String {
    // `String(reflecting:)` gives the same, after conformance checks that take a fifth of the tool's start-up.
    let path = _typeName(type).utf8.drop { $0 != .period }.dropFirst()
    // A generic or a local type has further modules and addresses in its path.
    let isPlain = !path.isEmpty && !path.contains { $0 == UInt8(ascii: "(") || $0 == .lessThan }
    return isPlain ? String(Substring(path)) : _typeName(type, qualified: false)
  }

  /// What its records can hold, if they say.
  var possibleFacets: Set<Facet>? { (type as? any FacetedRecord.Type)?.possibleFacets }

  /// The readers and writers that the type itself declares.
  var ownHandlers: [Handler] {
    ((type as? any ItemReading.Type)?.erasedReaders ?? []) + ((type as? any ItemWriting.Type)?.erasedWriters ?? [])
  }
}

extension ItemReading {
  static var erasedReaders: [Handler] { numbered(readers.map { $0.erased }) }
}

extension ItemWriting {
  static var erasedWriters: [Handler] { numbered(writers.map { $0.erased }) }
}

private func numbered(_ handlers: [Handler]) -> [Handler] {
  var handlers = handlers
  for index in handlers.indices { handlers[index].order = index }
  return handlers
}
