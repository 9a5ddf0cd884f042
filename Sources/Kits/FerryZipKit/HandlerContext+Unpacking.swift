extension HandlerContext {
  /// The next chunk of compressed input. When the transfer is salvaging, damage is reported, and ends that input.
  func salvaging(_ read: () throws -> [UInt8]?) throws -> [UInt8]? {
    do {
      return try read()
    } catch let damage as TransferError where damage.code == .malformed {
      try salvage(damage)
      return nil
    }
  }

  /// Throws if compressed input has grown past a limit.
  func check(unpacked: Int, from packed: Int) throws {
    // A small file may be all blanks, and so have any ratio.
    let harmlessSize = 16 << 20
    try check(unpacked, against: .unpackedSize)
    if unpacked > harmlessSize { try check(unpacked / max(packed, 1), against: .unpackedRatio) }
  }
}
