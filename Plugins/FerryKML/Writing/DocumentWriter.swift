import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// Writes places as one KML file. One file's own pieces go back as they were; any others stand in a new document.
final class DocumentWriter: OriginalWriter {
  static let facetsOfRest: [Facet] = KML.ownFacets

  private enum Container {
    /// One that a file had, with its name if it is a folder.
    case original(folder: String?)
    /// A folder that was made for a place's path.
    case made(String)
  }

  private let sink: ByteSink
  let context: HandlerContext
  private var xml: XMLWriter = XMLWriter(namespace: KML.namespace)
  private var isStarted: Bool = false
  private var isInOwnDocument: Bool = false
  private var hasSchema: Bool = false
  private var containers: [Container] = []
  /// The ids of the shared styles, with the number of the file that each came from.
  private var styleOwners: [String: Int] = [:]
  private var rootCount: Int = 0
  /// Whether the other documents of the input's archive are becoming parts of this one.
  private var hasTakenInSiblings: Bool = false
  /// The ids that have been given out, of which no two may be equal.
  private var ids: Set<String> = [XMLWriter.schemaID]
  /// The placemarks that an edit has moved, which wait for their new folders.
  private var moved: [(placemark: Markup, folder: [String])] = []
  /// The parts of a line that was cut share one placemark, whose tree is built once for all of them.
  private var latestPatched: (markup: Markup, elements: [Markup.Element])?

  init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = DocumentWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  func screen(_ piece: KML.Piece, asRead: Place, for areas: [HiddenArea]) throws -> Place? {
    try piece.screened(asRead: asRead, for: areas, context)
  }

  func write(_ piece: KML.Piece, of place: Place, editedFrom asRead: Place?) throws -> OriginalOutcome {
    if let asRead {
      guard case .placemark(let markup, let folder, let uses) = piece, !place.hasOnlyUnplacedPoints else {
        return .givenUp
      }
      try startOwnDocument()
      var own = place
      own.children = []
      try write(uses)
      let isLatest = latestPatched.map { $0.markup.sharesStructure(with: markup) && $0.markup == markup } ?? false
      if !isLatest { latestPatched = (markup, markup.elements) }
      for element in latestPatched?.elements.prefix(1) ?? [] {
        let patched = try PlacemarkPatch.placemark(element, styled: uses.style, of: asRead, editedTo: own, context)
        try write(Markup([.element(patched)]), in: place.folder == asRead.folder ? folder : place.folder)
      }
      try writeAnew(place.withChildren.dropFirst(), in: place.folder)
    } else {
      try write(piece.shifted(by: place.timeShift), holding: place.fields)
    }
    try xml.flush(to: sink, context)
    return .written
  }

  func writeAnew(_ place: Place) throws {
    if let title = place.fileTitle {
      if isStarted { context.report(.dropped, place.fields[0], "a file has one title") }
      try startOwnDocument(titled: title)
    }
    guard !place.isHeader else { return }
    guard !place.hasOnlyUnplacedPoints else { return context.skip(place, because: "it has no position") }
    try startOwnDocument()
    try writeAnew(place.withChildren[...], in: place.folder)
    try xml.flush(to: sink, context)
  }

  func finish() throws {
    try startOwnDocument()
    try endContainers()
    if isInOwnDocument { xml.end("Document") }
    xml.endDocument(root: "kml")
    try xml.flush(to: sink, context)
  }

  /// The names of the open folders that a file had.
  private var originalPath: [String] {
    containers.compactMap { if case .original(let name) = $0 { name } else { nil } }
  }

  private func writeAnew(_ places: ArraySlice<Place>, in folder: [String]) throws {
    if !places.isEmpty { try enter(folder) }
    for place in places {
      try xml.writePlacemark(place.fittedToKML(context), id: claimID(of: place), to: sink, context)
    }
  }

  /// A place's id, unless XML forbids it or another may have it.
  private func claimID(of place: Place) -> String? {
    guard let id = place[property: "id"], id.isXMLName, !context.isMerging, ids.insert(id).inserted else { return nil }
    return id
  }

  private func write(_ placemark: Markup, in folder: [String]) throws {
    let hasOriginals = containers.contains { if case .original = $0 { true } else { false } }
    guard folder == originalPath || !hasOriginals else { return moved.append((placemark, folder)) }
    try enter(folder)
    try xml.write(placemark)
  }

  /// A placemark that has a file of its own takes its styles along.
  private func write(_ uses: SharedElements.Selection) throws {
    guard context.isSplitting, containers.isEmpty else { return }
    for element in uses.elements where ids.insert(element[attribute: "id"] ?? "").inserted {
      try xml.write([.element(element)])
    }
  }

  /// Writes the placemarks that have moved to the folder which is about to end. The outermost takes all that are within it.
  private func receiveMoved() throws {
    guard !moved.isEmpty else { return }
    let path = originalPath
    let isOutermost = containers.count <= 1
    func isDue(_ folder: [String]) -> Bool { isOutermost ? folder.starts(with: path) : folder == path }
    let due = moved.filter { isDue($0.folder) }
    moved.removeAll { isDue($0.folder) }
    let byFolder = Dictionary(grouping: due, by: \.folder)
    for folder in due.map(\.folder).withoutRepeats {
      try enter(folder)
      for (placemark, _) in byFolder[folder] ?? [] { try xml.write(placemark) }
    }
    endMadeFolders()
  }

  private func endContainers() throws {
    while !containers.isEmpty { endContainer() }
    try receiveMoved()
  }

  private func endMadeFolders() {
    while case .made = containers.last { endContainer() }
  }

  private func write(_ piece: KML.Piece, holding fields: @autoclosure () -> [RecordField]) throws {
    if case .root(let tag, let namespace, _, let hasSiblings) = piece {
      rootCount += 1
      hasTakenInSiblings = hasSiblings
      try endContainers()
      guard !isStarted, !hasSiblings, !context.isMerging else {
        for field in fields() { context.report(.dropped, field, "a file has one root") }
        return
      }
      return try start(namespace: namespace.contains("/kml/") ? namespace : KML.namespace, attributes: tag.attributes)
    }
    // An archive's other files come before the root of its document.
    if case .file = piece { return }
    try startOwnDocument()
    if case .placemark(let markup, let folder, let uses) = piece {
      try write(uses)
      return try write(markup, in: folder)
    }
    endMadeFolders()
    switch piece {
    case .start(let tag):
      try xml.start(tag.name, attributes: tag.attributes)
      containers.append(.original(folder: nil))
    case .folderName(let markup, let name):
      try xml.write(markup)
      if !containers.isEmpty { containers[containers.count - 1] = .original(folder: name.nonBlank) }
    case .end:
      try receiveMoved()
      endContainer()
    case .markup(let markup) where hasTakenInSiblings && markup.linksToOwnDocument:
      for field in fields() { context.report(.approximated, field, "the linked file is now a part of this one") }
    case .markup(let markup):
      if isInOwnDocument { checkStyles(in: markup) }
      try xml.write(markup)
    case .root, .file, .placemark: break
    }
  }

  private func start(namespace: String, attributes: [Markup.Attribute]) throws {
    let declaration = KML.extensionDeclaration
    let all = [declaration] + attributes.filter { $0.name != declaration.name }
    xml = XMLWriter(namespace: namespace)
    try xml.startDocument(root: "kml")
    try xml.attributes(all)
    for attribute in all where attribute.name.isDeclaration { xml.assume(attribute) }
    isStarted = true
  }

  private func startOwnDocument(titled title: String? = nil) throws {
    guard !isStarted else { return }
    try start(namespace: KML.namespace, attributes: [])
    isInOwnDocument = true
    xml.start("Document")
    xml.leaf("name", title?.shownAsText)
    // Styles must come before it.
    if !context.isSplitting { writeSchema() }
  }

  private func writeSchema() {
    guard isInOwnDocument, !hasSchema else { return }
    hasSchema = true
    xml.writeSchemaOfReadings()
  }

  /// Ends and starts folders until those that are open are the path's.
  private func enter(_ path: [String]) throws {
    writeSchema()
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
      xml.leaf("name", name.shownAsText)
      containers.append(.made(name))
    }
  }

  private func endContainer() {
    if containers.popLast() != nil { xml.endNamedElement() }
  }

  /// A viewer takes one style for an id, whichever file's placemark asks for it.
  private func checkStyles(in markup: Markup) {
    guard markup.topNames.contains(where: { $0.local.hasPrefix("Style") }),
      let id = markup.elements.first?[local: "id"]
    else { return }
    if styleOwners[id, default: rootCount] != rootCount {
      context.report(.approximated, .kmlStyles, "an earlier file has a style '\(id.excerpt)' too")
    }
    styleOwners[id] = styleOwners[id] ?? rootCount
  }
}

extension Markup {
  /// Whether it is a link to another KML file of its own archive.
  fileprivate var linksToOwnDocument: Bool {
    guard topNames.map(\.local) == ["NetworkLink"] else { return false }
    var isOwn = false
    forEachValue { name, text in
      if name.local == "href" { isOwn = text.trimmed.asciiLowercased.hasSuffix(".kml") && !text.contains(":") }
    }
    return isOwn
  }
}
