@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit
@_spi(Plugins) import FerryZipKit

/// Goes through a file's documents and folders. Each placemark becomes a place, and all else a header.
struct DocumentReader: ~Copyable {
  private static let sampleSize: Int = 1 << 14

  private var xml: XMLClaims
  private let rest: RecordRest
  private let context: HandlerContext
  private let keepsOriginals: Bool
  /// Whether each placemark becomes a KML file of its own, which then gets only what that placemark uses.
  private var partsFile: Bool { keepsOriginals && context.isSplitting }
  private let shared: SharedElements = SharedElements()
  /// The names of the open folders. A document, or a folder without a name, has none.
  private var folders: [String?] = []
  private var placeCount: Int = 0
  /// How many things there have been that a viewer shows, and that are no places.
  private var overlayCount: Int = 0
  private var hasTitle: Bool = false

  static func read(
    _ source: ByteSource, _ context: HandlerContext, entry: String? = nil, hasSiblings: Bool = false,
    emit: (Place) throws -> Void
  ) throws {
    let rest = RecordRest(glossary: KML.topic)
    let format = KML.format(of: Detector.Sample(Data(try source.peek(sampleSize))))
    var reader = DocumentReader(
      xml: try XMLClaims(source, as: format, rest: rest, context), rest: rest, context: context,
      keepsOriginals: context.mayArrive(.kmlOther))
    reader.xml.keepsRemarks = true
    while try reader.xml.next() {
      let isBare = reader.xml.name.asciiLowercased != "kml"
      let root = KML.Piece.root(
        isBare ? Markup.Element("kml") : reader.xml.startTag, namespace: reader.xml.rootNamespace, entry: entry,
        hasSiblings: hasSiblings)
      guard isBare else {
        try reader.enter(as: root, emit)
        continue
      }
      try reader.send(root, emit)
      try reader.readChild(of: "kml", emit)
    }
    try reader.sendRemarks(emit)
    guard reader.partsFile else { return }
    for field in reader.shared.unusedFields { context.report(.dropped, field, "no place uses it") }
  }

  /// Sends the start tag as a header, and then all that is in the element.
  private mutating func enter(as piece: KML.Piece, _ emit: (Place) throws -> Void) throws {
    let parent = xml.name
    xml.startPaths()
    xml.enter()
    try send(piece, holding: rest.takeFields(), emit)
    while try xml.next() {
      try sendRemarks(emit)
      try readChild(of: parent, emit)
    }
    try sendRemarks(emit)
  }

  private mutating func readChild(of parent: String, _ emit: (Place) throws -> Void) throws {
    context.location.line = xml.line
    switch xml.name {
    case "Document", "Folder": try readContainer(emit)
    case "Placemark": try emit(readPlacemark())
    case "name" where parent == "Folder" && folders.last == .some(nil):
      let element = try xml.element()
      let name = element.text.trimmed.withoutTextMark
      folders[folders.count - 1] = name.nonBlank
      try send(.folderName(Markup([.element(element)]), name), emit)
    case "name" where parent == "Document" && folders.count == 1 && !hasTitle:
      try readTitle(emit)
    default: try readOther(emit)
    }
  }

  private mutating func readTitle(_ emit: (Place) throws -> Void) throws {
    hasTitle = true
    let element = try xml.element()
    let piece = KML.Piece.markup(Markup([.element(element)]))
    guard let title = element.text.trimmed.withoutTextMark.nonBlank else { return try send(piece, emit) }
    try emit(.header(titled: title, partsFile ? nil : piece))
  }

  private mutating func readContainer(_ emit: (Place) throws -> Void) throws {
    let earlier = (places: placeCount, overlays: overlayCount)
    folders.append(nil)
    try enter(as: .start(xml.startTag), emit)
    var fields: [RecordField] = []
    if let name = folders.removeLast(), placeCount == earlier.places {
      fields.add(
        "folder", .kmlEmptyFolders, text: name, title: overlayCount > earlier.overlays ? "folders of overlays" : nil)
    }
    try send(.end, holding: fields, emit)
  }

  private mutating func readPlacemark() throws -> Place {
    if keepsOriginals { try xml.startRecording() }
    xml.startPaths()
    xml.keepsRemarks = false
    var placemark = Placemark(rest: rest, context: context)
    try placemark.read(&xml)
    xml.keepsRemarks = true
    let path = folders.compactMap(\.self)
    let uses = shared.selection(for: placemark.addresses)
    var place = placemark.finish(in: path, styled: uses.style)
    let piece = keepsOriginals ? KML.Piece.placemark(try xml.takeRecording(), folder: path, uses: uses) : nil
    place.remember(piece, holding: rest.takeFields())
    placeCount += 1
    return place
  }

  private mutating func readOther(_ emit: (Place) throws -> Void) throws {
    let isShared = SharedElements.names.contains(xml.name)
    if keepsOriginals || isShared { try xml.startRecording() }
    xml.startPaths(atParent: true)
    try xml.discardIfFormality()
    try xml.leave()
    let markup = try xml.takeRecording()
    let fields = rest.takeFields()
    if fields.contains(where: { $0.facet == .kmlOverlays }) { overlayCount += 1 }
    if isShared, let element = markup.elements.first, shared.add(element, holding: partsFile ? fields : []), partsFile {
      return
    }
    try send(.markup(markup), holding: fields, emit)
  }

  private mutating func sendRemarks(_ emit: (Place) throws -> Void) throws {
    let remarks = xml.takeRemarks()
    if !remarks.isEmpty { try send(.markup(Markup(remarks)), holding: rest.takeFields(), emit) }
  }

  private func send(_ piece: KML.Piece, holding fields: [RecordField] = [], _ emit: (Place) throws -> Void) throws {
    // Each file of a split would otherwise be handed all the folders and styles before its place.
    guard context.isSplitting else { return try emit(.header(piece, holding: fields)) }
    for field in fields { context.report(.dropped, field, "each place has a file of its own") }
  }
}
