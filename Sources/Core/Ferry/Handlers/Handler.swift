/// A reader, writer, converter or transcoder without its generic types: an edge of the graph.
package struct Handler: Sendable {
  enum Action: Sendable {
    case read(@Sendable (ByteSource, HandlerContext, (any Sendable) throws -> Void) throws -> Void)
    case write(holdsMany: Bool, @Sendable (ByteSink, HandlerContext) throws -> OpenHandler)
    case convert(@Sendable (HandlerContext, @escaping (any Sendable) throws -> Void) throws -> OpenHandler)
    case transcode(@Sendable (ByteSource, ByteSink, HandlerContext) throws -> Void)
  }

  /// A handler's input and output. A graph has one handler for each such pair.
  struct Ends: Hashable {
    let input: Node
    let output: Node
  }

  package var input: Node
  package var output: Node
  package let fidelity: Fidelity
  let action: Action
  let refusal: Refusal?
  /// Whether a record's facets need not be looked at.
  let needsNoAudit: Bool
  /// Whether it is a converter that may put several records into one.
  var combinesRecords: Bool = false
  /// Whether it converts to a special kind of its input.
  var narrows: Bool = false
  /// Whether it is a reader of typed notes, which text with a structure must never reach.
  var readsProse: Bool = false
  /// Whether it is a reader that is only for an input of its very type.
  var readsOnlyInputOfItsType: Bool = false
  /// Whether such a reader takes subtypes after all, in a transfer that names its record type.
  var readsSubtypesIfAskedFor: Bool = false
  /// Whether its output must not be read back into records.
  var writesOnlyOutput: Bool = false
  /// Whether it is a transcoder that hands over parts, and at whose output detection looks.
  var holdsParts: Bool = false
  /// Set for the reader of an archive, whose files take routes of their own.
  var sampleEntries: (@Sendable (Detector.Sample) throws -> [ArchiveEntry])?
  /// For a reader that makes something of any input, whether its first records suggest that others were meant.
  var areUnlikely: (@Sendable ([any Sendable]) -> Bool)?
  /// The position in its type's `readers` or `writers`.
  var order: Int = 0
  package var plugin: String = Registry.coreName

  init(from input: Node, to output: Node, _ fidelity: Fidelity, _ action: Action, refusal: Refusal? = nil) {
    self.input = input
    self.output = output
    self.fidelity = fidelity
    self.action = action
    self.refusal = fidelity.required.sorted().reduce(refusal) { earlier, facet in
      Refusal(
        "it has no \(facet)",
        when: { (record: any FacetedRecord) in !record.facets.contains(facet) }, after: earlier)
    }
    needsNoAudit = fidelity.needsNoAudit
  }

  package var step: Route.Step { Route.Step(input: input.description, output: output.description, plugin: plugin) }
  var ends: Ends { Ends(input: input, output: output) }
  var isReader: Bool { input.contentType != nil && output.contentType == nil }
  var isWriter: Bool { input.contentType == nil && output.contentType != nil }

  var isConverter: Bool { input.contentType == nil && output.contentType == nil }

  /// Whether it puts a record into words, which were not typed as notes and must not be read as such.
  var makesProse: Bool { isConverter && output == .records(RecordType(String.self)) }

  /// Whether it is a writer whose format has room for one record.
  package var writesOneRecord: Bool { if case .write(holdsMany: false, _) = action { true } else { false } }

  /// Whether it can fail, or let nothing through, although its input is sound.
  var dependsOnContent: Bool { refusal != nil || writesOneRecord || readsProse }

  /// Whether it is a reader that makes more of its bytes than a string or typed notes.
  var readsStructure: Bool { isReader && !readsProse && !readsArchive && output != .records(RecordType(String.self)) }
  /// Whether it reads text as prose or as one string.
  var readsUnstructured: Bool { isReader && !readsStructure && !readsArchive }
  var readsArchive: Bool { sampleEntries != nil }
  /// Whether it hands over the parts of its input, or its files, each of which is then read as what it is.
  var opensInput: Bool { holdsParts || readsArchive }

  /// Takes its content types as `tree` declares them.
  mutating func resolve(in tree: TypeTree) {
    if let type = input.contentType { input = .bytes(tree.canonical(type)) }
    if let type = output.contentType { output = .bytes(tree.canonical(type)) }
  }
}
