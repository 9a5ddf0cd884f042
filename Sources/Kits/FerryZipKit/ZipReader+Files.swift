@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryZip

extension ZipReader {
  /// The entries that are files of the user's, and no folders or a desktop's clutter.
  public var files: [Entry] { entries.filter { !$0.isClutter } }

  /// Whether any file is named as a format that a plugin reads, other than the one with this extension.
  @_spi(Plugins) public func hasRecords(besides own: String, among types: TypeTree) -> Bool {
    files.contains { $0.extension != own && types.isReadByPlugin(types.type(extension: $0.extension)) }
  }

  /// Has `read` try each of these files, and reports those that it cannot open or has no use for.
  ///
  /// - Throws: `TransferError` if none was of use.
  @_spi(Plugins) public func read(_ files: [Entry], _ context: HandlerContext, by read: (Entry) throws -> Bool) throws {
    let archive = context.location
    var hasContent = false
    var firstObstacle: TransferError?
    for entry in files {
      context.location = entry.location(in: archive)
      if var obstacle = entry.obstacle {
        context.report(.skipped, .archiveExtras, obstacle.message)
        obstacle.location = context.location
        firstObstacle = firstObstacle ?? obstacle
      } else if try read(entry) {
        hasContent = true
      } else {
        context.report(.skipped, .archiveExtras, "it holds no records that Ferry can use here")
      }
    }
    context.location = archive
    guard hasContent else { throw firstObstacle ?? TransferError(.malformed, "the archive holds no file to convert") }
  }
}

extension ZipReader.Entry {
  /// The end of its name in lower case, before any `.gz`.
  @_spi(Plugins) public var `extension`: String {
    let parts = name.asciiLowercased.split(separator: ".").dropFirst()
    return String((parts.last == "gz" ? parts.dropLast() : parts).last ?? "")
  }

  /// Whether it grows more than an archive inside an archive does, and so must be opened only under a transfer's limits.
  @_spi(Plugins) public var isPackedSuspiciously: Bool {
    let (harmlessSize, highestRatio) = (1 << 20, 30)
    return size > harmlessSize && size / highestRatio > packedSize
  }

  /// What reports call it, as in `export.zip(ride.fit)`.
  @_spi(Plugins) public func location(in archive: Location) -> Location {
    Location(file: "\(archive.file ?? "")(\(name.excerpt))")
  }
}
