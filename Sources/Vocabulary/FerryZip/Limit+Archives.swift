import Ferry

extension Limit {
  /// How many entries a zip archive may have.
  public static let archiveEntries: Limit = Limit("archive-entries", default: 100_000, unit: "entries in an archive")
  /// How large compressed input may become.
  public static let unpackedSize: Limit = Limit("unpacked-size", default: 1 << 30, unit: "bytes when unpacked")
  /// How many times its own size compressed input may become, once that is more than 16 MiB.
  public static let unpackedRatio: Limit = Limit(
    "unpacked-ratio", default: 200, unit: "times its own size when unpacked")
}
