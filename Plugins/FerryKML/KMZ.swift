import FerryKit
import FerryXMLKit
import FerryZipKit

/// Zip archives of KML files and of what those link to.
enum KMZ {
  private static let usualName: String = "doc.kml"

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

  /// One archive's files keep their names, so that the links between them hold. Merged ones become one.
  ///
  /// Once placemarks are left out, a file stays only if one of the others, or an overlay, links to it.
  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let zip = ZipWriter(sink)
    var current: (entry: ByteSink, writer: DocumentWriter)?
    var files: [String: Data] = [:]
    var ownerless: Set<String> = []
    var links = FileLinks()

    func finishDocument() throws {
      guard let (entry, writer) = current.take() else { return }
      try writer.finish()
      try entry.close()
    }

    func document(named name: String) throws -> DocumentWriter {
      if let current { return current.writer }
      let entry = try zip.entry(named: name)
      let writer = DocumentWriter(entry, context)
      current = (entry, writer)
      return writer
    }

    return RecordSink { place in
      guard let place = try place.revisedAsKML(context) else { return }
      if context.mayBeAbridged { links.look(at: place) }
      switch place.provenance(KML.Piece.self) {
      case .unchanged(.file(let name, let data, let isLinked)):
        links.add(file: name)
        if !isLinked { ownerless.insert(name) }
        if files[name, default: data] != data { context.report(.dropped, .kmzFiles, "another file has the same name") }
        files[name] = files[name] ?? data
      case .unchanged(.root(let tag, let namespace, let name?, _))
      where !context.isMerging && zip.checksum(ofEntryNamed: name) == nil:
        try finishDocument()
        guard zip.checksum(ofEntryNamed: name) == nil else { return }
        try document(named: name).write(
          place, as: .unchanged(.root(tag, namespace: namespace, entry: name, hasSiblings: false)))
      case let provenance:
        try document(named: usualName).write(place, as: provenance)
      }
    } finish: {
      _ = try document(named: usualName)
      try finishDocument()
      if context.lacksRecords { links.finish(with: files) }
      for (name, data) in files.sorted(by: { $0.key < $1.key }) {
        guard !context.lacksRecords || links.linked.contains(name) else {
          guard ownerless.contains(name) else { continue }
          let reason = "nothing links to '\(name.excerpt)', so it may belong to what was left out"
          context.report(.dropped, RecordField("file", .kmzFiles, .text(name)), reason)
          continue
        }
        let entry = try zip.entry(named: name)
        try entry.write(data)
        try entry.close()
      }
      try zip.finish()
    }
  }

  private static func isKML(_ name: String) -> Bool { name.asciiLowercased.hasSuffix(".kml") }
}
