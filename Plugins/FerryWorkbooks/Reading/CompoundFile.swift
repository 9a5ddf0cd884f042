import FerryKit

/// Microsoft's older container, in which `.xls` workbooks and all encrypted ones come.
enum CompoundFile {
  static let signature: [UInt8] = [0xD0, 0xCF, 0x11, 0xE0]
  static let adviceOnOldWorkbook: String = "open it in a spreadsheet program, and save it as .xlsx"
  static let adviceOnEncryption: String = "open it with its password, and save a copy without one"

  /// What such a file holds, by the names of its streams.
  static func type(of file: Data) -> ContentType? {
    func hasStream(_ name: String) -> Bool { file.firstRange(of: (name + "\0").utf8.flatMap { [$0, 0] }) != nil }

    if hasStream("EncryptedPackage") { return .encryptedDocument }
    // A letter or a slide may have a workbook embedded.
    guard !hasStream("WordDocument"), !hasStream("PowerPoint Document") else { return nil }
    return hasStream("Workbook") || hasStream("Book") ? .oldWorkbook : nil
  }

  /// The error for one that was said to be xlsx.
  static var refusal: TransferError {
    TransferError(
      .malformed, "this is an encrypted or an old .xls workbook", advice: "save it as .xlsx, without a password")
  }
}
