extension UInt8 {
  /// The mark with which DOS ends a text file.
  static let dosEndOfFile: UInt8 = 0x1A
  /// What starts a terminal's commands, and ISO 2022's shifts between charsets.
  static let escape: UInt8 = 0x1B
}
