import FerryKit
import FerryXMLKit

/// Goes through a file's documents and folders. Each placemark becomes a place, and all else a header.
struct DocumentReader: ~Copyable {
  private var xml: XMLReader
  private let context: HandlerContext
  private let keepsOriginals: Bool
  /// The names of the open folders. A document, or a folder without a name, has none.
  private var folders: [String?] = []
  private var placeCount: Int = 0

  static func read(
    _ source: ByteSource, _ context: HandlerContext, entry: String? = nil, hasSiblings: Bool = false,
    emit: (Place) throws -> Void
  ) throws {
    var reader = DocumentReader(
      xml: try XMLReader(source, as: KML.format, context), context: context,
      keepsOriginals: context.mayArrive(.kmlOther))
    var remarks: [Markup.Node] = []
    while try reader.xml.nextElement(passing: { remarks.append($0) }) {
      let root = KML.Piece.root(
        reader.xml.startTag, namespace: reader.xml.rootNamespace, entry: entry, hasSiblings: hasSiblings)
      try emit(.header(root))
      try reader.readChildren(of: "kml", after: &remarks, emit)
    }
    try reader.send(&remarks, emit)
  }

  private mutating func readChildren(
    of parent: String, after remarks: inout [Markup.Node], _ emit: (Place) throws -> Void
  )
    throws
  {
    while try xml.nextElement(passing: { remarks.append($0) }) {
      try send(&remarks, emit)
      context.location.line = xml.line
      switch xml.name.local {
      case "Document", "Folder": try readContainer(emit)
      case "Placemark": try emit(readPlacemark())
      case "name" where parent == "Folder" && folders.last == .some(nil):
        let element = try xml.readElement()
        folders[folders.count - 1] = element.text.trimmed.nonBlank
        try emit(.header(KML.Piece.folderName(Markup([.element(element)]), element.text.trimmed)))
      case let name:
        var fields: [RecordField] = []
        if name == "name" || name == "description" {
          fields.note("\(parent).\(name)", .kmlOther, title: "the \(parent.asciiLowercased)'s \(name)")
        } else {
          KML.note(name, in: &fields)
        }
        if keepsOriginals { try xml.startRecording() }
        try xml.skipElement()
        try emit(.header(KML.Piece.markup(try xml.takeRecording()), holding: fields))
      }
    }
    try send(&remarks, emit)
  }

  private mutating func readContainer(_ emit: (Place) throws -> Void) throws {
    let tag = xml.startTag
    let earlierCount = placeCount
    var remarks: [Markup.Node] = []
    try emit(.header(KML.Piece.start(tag)))
    folders.append(nil)
    try readChildren(of: tag.name.local, after: &remarks, emit)
    var fields: [RecordField] = []
    if let name = folders.removeLast(), placeCount == earlierCount {
      fields.add("folder", .kmlEmptyFolders, text: name)
    }
    try emit(.header(KML.Piece.end, holding: fields))
  }

  private mutating func readPlacemark() throws -> Place {
    if keepsOriginals { try xml.startRecording() }
    var placemark = Placemark(context: keepsOriginals ? nil : context)
    try placemark.read(&xml)
    var place = placemark.finish(in: folders.compactMap(\.self))
    place.remember(keepsOriginals ? KML.Piece.markup(try xml.takeRecording()) : nil, holding: placemark.rest)
    placeCount += 1
    return place
  }

  private func send(_ remarks: inout [Markup.Node], _ emit: (Place) throws -> Void) throws {
    guard !remarks.isEmpty else { return }
    var fields: [RecordField] = []
    fields.note("xml-comment", .kmlOther, title: "XML comments")
    try emit(.header(KML.Piece.markup(Markup(remarks)), holding: fields))
    remarks = []
  }
}
