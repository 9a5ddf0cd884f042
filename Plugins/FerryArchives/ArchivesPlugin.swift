@_exported import Ferry
import FerryKit
@_exported import FerryZip
@_spi(Plugins) import FerryZipKit

/// Reads a zip archive as a folder: each of its files is detected by itself, and takes its own route.
public struct ArchivesPlugin: Plugin {
  /// So many files with one extension are looked into, to learn what an archive holds.
  private static let mostSamplesOfAKind: Int = 8
  private static let mostSamples: Int = 100
  private static let mostArchives: Int = 3
  private static let sampleSize: Int = 1 << 16

  /// `archives`.
  public let name: String = "archives"

  /// Makes the plugin.
  public init() {}

  /// Adds the reader and its limits.
  public func register(in registry: inout Registry) {
    registry.add(Reader(archive: .zip, samples: Self.samples, read: Self.read))
    for limit in [Limit.archiveEntries, .unpackedSize, .unpackedRatio] { registry.add(limit) }
  }

  @Sendable private static func samples(in archive: Detector.Sample) throws -> [ArchiveEntry] {
    let zip = try ZipReader(archive)
    var counts: [String: Int] = [:]
    let chosen = zip.files.filter { entry in
      counts[entry.extension, default: 0] += 1
      return counts[entry.extension, default: 0] <= mostSamplesOfAKind
    }
    var archiveCount = 0
    return chosen.prefix(mostSamples).compactMap { entry in
      guard let source = try? zip.source(of: entry), let start = try? Data(source.peek(sampleSize)) else { return nil }
      guard ZipReader.firstName(in: Detector.Sample(start)) != nil else {
        return ArchiveEntry(name: entry.name, start: start)
      }
      // Another archive shows what it is only at its end.
      archiveCount += 1
      guard archiveCount <= mostArchives, !entry.isPackedSuspiciously, let whole = try? source.mapAll() else {
        return nil
      }
      return ArchiveEntry(name: entry.name, start: whole)
    }
  }

  @Sendable private static func read(_ source: ByteSource, _ context: HandlerContext) throws {
    let zip = try ZipReader(source, context)
    try zip.read(zip.files, context) { try context.readEntry(zip.source(of: $0), named: $0.name) }
  }
}
