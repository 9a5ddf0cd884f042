import FerryKit
@_spi(Plugins) import FerryZipKit

/// Writes places as a KMZ archive. One archive's files keep their names, so that the links between them hold. Merged ones
/// become one.
///
/// Once placemarks are left out, a file stays only if one of the others, or an overlay, links to it.
final class KMZWriter: OriginalWriter {
  static let facetsOfRest: [Facet] = KML.ownFacets
  private static let usualName: String = "doc.kml"

  let context: HandlerContext
  private let zip: ZipWriter
  private var current: (entry: ByteSink, writer: DocumentWriter)?
  private var files: [String: Data] = [:]
  /// The files that nothing in their archive has linked to.
  private var ownerless: Set<String> = []
  private var links: FileLinks = FileLinks()

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.context = context
    zip = ZipWriter(sink)
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = KMZWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  func screen(_ piece: KML.Piece, asRead: Place, for areas: [HiddenArea]) throws -> Place? {
    try piece.screened(asRead: asRead, for: areas, context)
  }

  func write(_ piece: KML.Piece, of place: Place, editedFrom asRead: Place?) throws -> OriginalOutcome {
    if context.mayBeAbridged { links.look(at: place, writtenAs: piece) }
    switch piece {
    case .file(let name, let data, let isLinked):
      links.add(file: name)
      if !isLinked { ownerless.insert(name) }
      if files[name, default: data] != data { context.report(.dropped, .kmzFiles, "another file has the same name") }
      files[name] = files[name] ?? data
      return .written
    case .root(let tag, let namespace, let name?, _)
    where !context.isMerging && zip.checksum(ofEntryNamed: name) == nil:
      try finishDocument()
      guard zip.checksum(ofEntryNamed: name) == nil else { return .written }
      let root = KML.Piece.root(tag, namespace: namespace, entry: name, hasSiblings: false)
      return try document(named: name).write(root, of: place, editedFrom: nil)
    default:
      return try document().write(piece, of: place, editedFrom: asRead)
    }
  }

  func writeAnew(_ place: Place) throws {
    if context.mayBeAbridged { links.look(at: place, writtenAs: nil) }
    try document().writeAnew(place)
  }

  private func finish() throws {
    _ = try document()
    try finishDocument()
    if context.lacksRecords { links.finish(with: files) }
    for (name, data) in files.sorted(by: { $0.key < $1.key }) {
      if !context.lacksRecords || links.linked.contains(name) {
        let entry = try zip.entry(named: name)
        try entry.write(data)
        try entry.close()
      } else if ownerless.contains(name) {
        let reason = "nothing links to '\(name.excerpt)', so it may belong to what was left out"
        context.report(.dropped, RecordField("file", .kmzFiles, .text(name)), reason)
      }
    }
    try zip.finish()
  }

  /// The open document, or else a new one.
  private func document(named name: String = usualName) throws -> DocumentWriter {
    if let current { return current.writer }
    let entry = try zip.entry(named: name)
    let writer = DocumentWriter(entry, context)
    current = (entry, writer)
    return writer
  }

  private func finishDocument() throws {
    guard let (entry, writer) = current.take() else { return }
    try writer.finish()
    try entry.close()
  }
}
