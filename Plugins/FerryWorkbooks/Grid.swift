@_spi(Plugins) import FerryKit

/// The bounds of a sheet, and the names of its columns.
enum Grid {
  static let mostRows: Int = 1_048_576
  static let mostColumns: Int = 16_384
  /// In units of UTF-16.
  static let longestText: Int = 32_767

  private static let letterCount: Int = 26

  /// The column, from 0, of a reference such as `AB12`.
  static func column(of reference: some Collection<UInt8>) -> Int? {
    let number = reference.prefix(while: \.isASCIILetter).reduce(0) { number, letter in
      min(number * letterCount + Int(letter.asciiLowercased - UInt8(ascii: "a")) + 1, mostColumns + 1)
    }
    return number > 0 ? number - 1 : nil
  }

  static func letters(ofColumn column: Int) -> String {
    let last = String(Unicode.Scalar(UInt8(ascii: "A") + UInt8(column % letterCount)))
    return column < letterCount ? last : letters(ofColumn: column / letterCount - 1) + last
  }
}
