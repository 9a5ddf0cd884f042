extension HandlerContext {
  /// Throws if compressed input has grown past a limit.
  func check(unpacked: Int, from packed: Int) throws {
    // A small file may be all blanks, and so have any ratio.
    let harmlessSize = 16 << 20
    try check(unpacked, against: .unpackedSize)
    if unpacked > harmlessSize { try check(unpacked / max(packed, 1), against: .unpackedRatio) }
  }
}
