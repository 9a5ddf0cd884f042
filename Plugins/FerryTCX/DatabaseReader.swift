import FerryKit
import FerryXMLKit

/// Reads a file an activity or a course at a time.
enum DatabaseReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var xml = try XMLReader(source, as: TCX.format, context)
    var remarks: [Markup.Node] = []
    while try xml.nextElement(passing: { remarks.append($0) }) {
      try emit(.header(TCX.Piece.root(attributes: xml.startTag.attributes, namespace: xml.rootNamespace)))
      while try xml.nextElement(passing: { remarks.append($0) }) {
        let section = TCX.Section(ofElement: xml.name.local)
        guard section.container != nil else {
          try emit(readRecord(&xml, in: section, context))
          continue
        }
        try emit(.header(TCX.Piece.markup(Markup(), in: section)))
        while try xml.nextElement(passing: { remarks.append($0) }) { try emit(readRecord(&xml, in: section, context)) }
      }
    }
    guard !remarks.isEmpty else { return }
    var fields: [RecordField] = []
    fields.note("xml-comment", .tcxDetails, title: "XML comments")
    try emit(.header(TCX.Piece.markup(Markup(remarks), in: .ending), holding: fields))
  }

  /// Reads an element as a place or, if it is no activity and no course, as a header.
  private static func readRecord(_ xml: inout XMLReader, in section: TCX.Section, _ context: HandlerContext) throws
    -> Place
  {
    let name = xml.name.local
    let keepsOriginal = context.mayArrive(.tcxDetails)
    context.location.line = xml.line
    if keepsOriginal { try xml.startRecording() }
    var session = Session(isCourse: section == .courses)
    try session.read(&xml)
    let original = TCX.Piece.markup(try xml.takeRecording(), in: section)
    guard section.container != nil || session.hasPoints else {
      var fields: [RecordField] = []
      if name != "Folders" || !session.rest.isEmpty { Session.note(name, in: &fields) }
      return .header(original, holding: fields)
    }
    var place = session.finish()
    place.remember(keepsOriginal ? original : nil, holding: session.rest)
    return place
  }
}
