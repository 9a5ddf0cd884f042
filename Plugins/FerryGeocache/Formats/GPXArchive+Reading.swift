@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryZipKit

extension GPXArchive {
  private static let peekedSize: Int = 4096
  private static let titleOfChildren: String = "Waypoints for Cache Listings"

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let first = ZipReader.firstName(in: sample) else { return nil }
    // An archive that cannot be opened goes by its first name, so that the reader can say what is wrong with it.
    guard let zip = try? ZipReader(sample) else { return isNamedGPX(first) ? .pocketQuery : nil }
    if zip.entries.contains(where: { $0.name.asciiLowercased == GGZ.indexName }) { return .ggz }
    let isOfGPX = zip.files.contains { isNamedGPX($0.name) } && !zip.hasRecords(besides: "gpx", among: sample.types)
    return isOfGPX ? .pocketQuery : nil
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    let zip = try ZipReader(source, context)
    let files = zip.files.filter { $0.name.asciiLowercased != GGZ.indexName }
    // The caches' file goes first, so that its metadata is the one that a merge keeps.
    let isLater: (ZipReader.Entry) -> Bool = { $0.name.asciiLowercased.hasSuffix("-wpts.gpx") }
    let first = files.filter { !isLater($0) }
    try zip.read(first + files.filter(isLater), context) { entry in
      let isSecondFile = isLater(entry) && !first.isEmpty
      return try read(entry, of: zip, context) { try emit(isSecondFile ? withoutBoilerplate($0) : $0) }
    }
  }

  private static func read(
    _ entry: ZipReader.Entry, of zip: ZipReader, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void
  ) throws -> Bool {
    let bytes = try zip.source(of: entry)
    let start = try Data(bytes.peek(peekedSize))
    let type = try Detector.gpx.detect(Detector.Sample(start)) ?? context.types.type(of: start, fileName: entry.name)
    // A file that is called GPX and is nothing else is a damaged one, whose reader can say what is wrong.
    guard type.conforms(to: .gpx) || (isNamedGPX(entry.name) && type == .data) else {
      return try context.readEntry(bytes, named: entry.name)
    }
    do {
      try GPX.Record.readers[0].stream(bytes, context, emit)
    } catch let error as TransferError where error.code == .malformed {
      // A failed checksum explains more than the broken XML that it led to.
      context.location.line = nil
      while try bytes.read() != nil {}
      try context.salvage(error)
    }
    return true
  }

  /// The header of a Pocket Query's second file only says what that file is, and when the query ran.
  private static func withoutBoilerplate(_ record: GPX.Record) -> GPX.Record {
    guard case .header(var header) = record, header.metadata.name?.hasPrefix(titleOfChildren) == true else {
      return record
    }
    header.metadata.name = nil
    header.metadata.description = nil
    header.metadata.time = nil
    header.metadata.keywords = nil
    return .header(header)
  }

  private static func isNamedGPX(_ name: String) -> Bool {
    [".gpx", ".gpx.gz"].contains(where: name.asciiLowercased.hasSuffix)
  }
}
