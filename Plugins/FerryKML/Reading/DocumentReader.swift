import FerryKit
import FerryXMLKit

/// Goes through a file's documents and folders. Each placemark becomes a place, and all else a header.
struct DocumentReader: ~Copyable {
  private var xml: XMLClaims
  private let rest: RecordRest
  private let context: HandlerContext
  private let keepsOriginals: Bool
  /// The names of the open folders. A document, or a folder without a name, has none.
  private var folders: [String?] = []
  private var placeCount: Int = 0

  static func read(
    _ source: ByteSource, _ context: HandlerContext, entry: String? = nil, hasSiblings: Bool = false,
    emit: (Place) throws -> Void
  ) throws {
    let rest = RecordRest(glossary: KML.topic)
    var reader = DocumentReader(
      xml: try XMLClaims(source, as: KML.format, rest: rest, context), rest: rest, context: context,
      keepsOriginals: context.mayArrive(.kmlOther))
    reader.xml.keepsRemarks = true
    while try reader.xml.next() {
      let root = KML.Piece.root(
        reader.xml.startTag, namespace: reader.xml.rootNamespace, entry: entry, hasSiblings: hasSiblings)
      try reader.enter(as: root, emit)
    }
    try reader.sendRemarks(emit)
  }

  /// Sends the start tag as a header, and then all that is in the element.
  private mutating func enter(as piece: KML.Piece, _ emit: (Place) throws -> Void) throws {
    let parent = xml.name
    xml.startPaths()
    xml.enter()
    try emit(.header(piece, holding: rest.takeFields()))
    while try xml.next() {
      try sendRemarks(emit)
      context.location.line = xml.line
      switch xml.name {
      case "Document", "Folder": try readContainer(emit)
      case "Placemark": try emit(readPlacemark())
      case "name" where parent == "Folder" && folders.last == .some(nil):
        let element = try xml.element()
        folders[folders.count - 1] = element.text.trimmed.nonBlank
        try emit(.header(KML.Piece.folderName(Markup([.element(element)]), element.text.trimmed)))
      default: try emit(readOther())
      }
    }
    try sendRemarks(emit)
  }

  private mutating func readContainer(_ emit: (Place) throws -> Void) throws {
    let earlierCount = placeCount
    folders.append(nil)
    try enter(as: .start(xml.startTag), emit)
    var fields: [RecordField] = []
    if let name = folders.removeLast(), placeCount == earlierCount {
      fields.add("folder", .kmlEmptyFolders, text: name)
    }
    try emit(.header(KML.Piece.end, holding: fields))
  }

  private mutating func readPlacemark() throws -> Place {
    if keepsOriginals { try xml.startRecording() }
    xml.startPaths()
    xml.keepsRemarks = false
    var placemark = Placemark(rest: rest, context: keepsOriginals ? nil : context)
    try placemark.read(&xml)
    xml.keepsRemarks = true
    let path = folders.compactMap(\.self)
    var place = placemark.finish(in: path)
    place.remember(
      keepsOriginals ? KML.Piece.placemark(try xml.takeRecording(), folder: path) : nil, holding: rest.takeFields())
    placeCount += 1
    return place
  }

  private mutating func readOther() throws -> Place {
    if keepsOriginals { try xml.startRecording() }
    xml.startPaths(atParent: true)
    try xml.discardIfFormality()
    try xml.leave()
    return .header(KML.Piece.markup(try xml.takeRecording()), holding: rest.takeFields())
  }

  private mutating func sendRemarks(_ emit: (Place) throws -> Void) throws {
    let remarks = xml.takeRemarks()
    if !remarks.isEmpty { try emit(.header(KML.Piece.markup(Markup(remarks)), holding: rest.takeFields())) }
  }
}
