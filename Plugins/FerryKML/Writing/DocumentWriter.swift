import FerryKit
import FerryXMLKit

/// Writes places as one KML file. One file's own pieces go back as they were; any others stand in a new document.
final class DocumentWriter {
  private enum Container {
    /// One that a file had, with its name if it is a folder.
    case original(folder: String?)
    /// A folder that was made for a place's path.
    case made(String)
  }

  private let sink: ByteSink
  private let context: HandlerContext
  private var xml: XMLWriter = XMLWriter(namespace: KML.namespace)
  private var isStarted: Bool = false
  private var isInOwnDocument: Bool = false
  private var containers: [Container] = []
  /// The ids of the shared styles, with the number of the file that each came from.
  private var styleOwners: [String: Int] = [:]
  private var rootCount: Int = 0

  init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = DocumentWriter(sink, context)
    return RecordSink(
      write: { try writer.write($0, original: $0.original(KML.Piece.self, orDropping: KML.ownFacets, context)) },
      finish: writer.finish)
  }

  func write(_ place: Place, original: KML.Piece?) throws {
    if let original {
      try write(original, holding: place.fields)
    } else if !place.isHeader {
      guard !place.hasOnlyUnplacedPoints else { return context.skip(place, because: "it has no position") }
      try startOwnDocument()
      try enter(place.folder)
      for part in place.withChildren { try xml.writePlacemark(part.fittedToKML(context), to: sink, context) }
    }
    try xml.flush(to: sink, context)
  }

  func finish() throws {
    try startOwnDocument()
    while !containers.isEmpty { endContainer() }
    if isInOwnDocument { xml.end("Document") }
    xml.endDocument(root: "kml")
    try xml.flush(to: sink, context)
  }

  private func write(_ piece: KML.Piece, holding fields: @autoclosure () -> [RecordField]) throws {
    if case .root(let tag, let namespace, _, let hasSiblings) = piece {
      rootCount += 1
      while !containers.isEmpty { endContainer() }
      guard !isStarted, !hasSiblings, !context.isMerging else {
        for field in fields() { context.report(.dropped, field, "a file has one root") }
        return
      }
      return try start(namespace: namespace.contains("/kml/") ? namespace : KML.namespace, attributes: tag.attributes)
    }
    try startOwnDocument()
    while case .made = containers.last { endContainer() }
    switch piece {
    case .start(let tag):
      try xml.start(tag.name, attributes: tag.attributes)
      containers.append(.original(folder: nil))
    case .folderName(let markup, let name):
      try xml.write(markup)
      if !containers.isEmpty { containers[containers.count - 1] = .original(folder: name.nonBlank) }
    case .end: endContainer()
    case .markup(let markup):
      if isInOwnDocument { checkStyles(in: markup) }
      try xml.write(markup)
    case .root, .file: break
    }
  }

  private func start(namespace: String, attributes: [Markup.Attribute]) throws {
    let declaration = Markup.Attribute(Markup.Name(declaring: "gx"), KML.extensionNamespace)
    let all = [declaration] + attributes.filter { $0.name != declaration.name }
    xml = XMLWriter(namespace: namespace)
    try xml.startDocument(root: "kml")
    try xml.attributes(all)
    for attribute in all where attribute.name.isDeclaration { xml.assume(attribute) }
    isStarted = true
  }

  private func startOwnDocument() throws {
    guard !isStarted else { return }
    try start(namespace: KML.namespace, attributes: [])
    isInOwnDocument = true
    xml.start("Document")
    xml.writeSchemaOfReadings()
  }

  /// Ends and starts folders until those that are open are the path's.
  private func enter(_ path: [String]) throws {
    var wanted = path[...]
    for (depth, container) in containers.enumerated() {
      switch container {
      case .original(let name): if name != nil && name == wanted.first { wanted = wanted.dropFirst() }
      case .made(let name) where name == wanted.first: wanted = wanted.dropFirst()
      case .made:
        while containers.count > depth { endContainer() }
        return try enter(path)
      }
    }
    for name in wanted {
      try xml.start(Markup.Name("Folder"))
      xml.leaf("name", name)
      containers.append(.made(name))
    }
  }

  private func endContainer() {
    if containers.popLast() != nil { xml.endNamedElement() }
  }

  /// A viewer takes one style for an id, whichever file's placemark asks for it.
  private func checkStyles(in markup: Markup) {
    guard markup.topNames.contains(where: { $0.local.hasPrefix("Style") }),
      let id = markup.elements.first?.attributes.first(where: { $0.name.local == "id" })?.value
    else { return }
    if styleOwners[id, default: rootCount] != rootCount {
      context.report(.approximated, .kmlStyles, "an earlier file has a style '\(id.excerpt)' too")
    }
    styleOwners[id] = styleOwners[id] ?? rootCount
  }
}
