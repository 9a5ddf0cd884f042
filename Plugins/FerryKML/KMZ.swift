import FerryKit
import FerryXMLKit
@_spi(Plugins) import FerryZipKit

/// Zip archives of KML files and of what those link to.
enum KMZ {
  /// An archive that also has other files of records, such as GPX, is only a zip archive.
  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let first = ZipReader.firstName(in: sample) else { return nil }
    guard let zip = try? ZipReader(sample) else { return isKML(first) ? .kmz : nil }
    return zip.files.contains { isKML($0.name) } && !zip.hasRecords(besides: "kml", among: sample.types) ? .kmz : nil
  }

  /// Reads the main file, which is the first at the root, and then every other that it may link to.
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    let zip = try ZipReader(source, context)
    let archive = context.location
    let entries = zip.files
    let documents = entries.filter { isKML($0.name) }.sorted { !$0.name.contains("/") && $1.name.contains("/") }
    guard !documents.isEmpty else { throw TransferError(.malformed, "the archive holds no KML file") }
    let linked = try linkedFiles(among: entries, in: zip, context)
    var files: [(header: Place, location: Location)] = []
    for entry in entries where !isKML(entry.name) {
      context.location = entry.location(in: archive)
      if let obstacle = entry.obstacle {
        context.report(.skipped, .kmzFiles, obstacle.message)
        continue
      }
      let data = context.mayArrive(.kmzFiles) ? try zip.source(of: entry).mapAll() : Data()
      let piece = KML.Piece.file(name: entry.name, data, isLinked: linked.contains(entry.name))
      files.append((.header(piece, holding: [RecordField("file", .kmzFiles, .text(entry.name))]), context.location))
    }
    for (index, entry) in documents.enumerated() {
      let location = entry.location(in: archive)
      // In a split, a placemark is offered the headers of its own document.
      let isOffered = context.isSplitting && context.mayArrive(.kmzFiles)
      for file in files where index == 0 || isOffered {
        context.location = isOffered ? location : file.location
        try emit(file.header)
      }
      context.location = location
      try DocumentReader.read(
        zip.source(of: entry), context, entry: entry.name, hasSiblings: documents.count > 1, emit: emit)
    }
  }

  /// The files that any KML file names, as far as a writer will need to know.
  private static func linkedFiles(among entries: [ZipReader.Entry], in zip: ZipReader, _ context: HandlerContext) throws
    -> Set<String>
  {
    let files = entries.filter { !isKML($0.name) }
    guard context.mayBeAbridged, context.mayArrive(.kmzFiles), !files.isEmpty else { return [] }
    var links = FileLinks()
    for file in files { links.add(file: file.name) }
    for entry in entries where isKML(entry.name) || entry.name.asciiLowercased.hasSuffix(".dae") {
      // What is wrong with it is told when it is read.
      guard let data = try? zip.source(of: entry).mapAll() else { continue }
      links.look(at: String(decoding: data, as: UTF8.self).replacing("&quot;", with: "\""))
    }
    return links.linked
  }

  private static func isKML(_ name: String) -> Bool { name.asciiLowercased.hasSuffix(".kml") }
}
