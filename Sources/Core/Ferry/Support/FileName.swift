@_spi(Plugins) import FerryBasics

/// The last part of a path, split at its last dot.
package struct FileName {
  /// Leaves room for a number and extensions within the 255 bytes that file systems allow, also when encrypted.
  private static let longestStem: Int = 120

  package let stem: String
  package let `extension`: String?

  package init(_ path: String) {
    let name = path.split(separator: "/").last ?? ""
    if let dot = name.lastIndex(of: "."), dot != name.startIndex, dot != name.indices.last {
      stem = String(name[..<dot])
      self.extension = String(name[dot...].dropFirst())
    } else {
      stem = String(name)
      self.extension = nil
    }
  }

  /// A name from untrusted text that stays in its folder, is not hidden, and suits Windows and FAT too.
  static func safeStem(_ text: String?, fallback: String) -> String {
    var stem = String.UnicodeScalarView()
    var size = 0
    for scalar in (text ?? "").unicodeScalars where size < longestStem {
      let isUnsafe =
        "/\\:*?\"<>|".unicodeScalars.contains(scalar) || scalar.properties.generalCategory == .control
        || scalar.properties.isBidiControl
      stem.append(isUnsafe ? "_" : scalar)
      size += UTF8.width(scalar)
    }
    let name = String(stem.drop { " .-".unicodeScalars.contains($0) }).trimmed.nonBlank ?? fallback
    return isDeviceOnWindows(name) ? "_" + name : name
  }

  /// Windows takes such a name for a device, whatever extension follows it.
  private static func isDeviceOnWindows(_ name: String) -> Bool {
    let word = name.prefix { $0 != "." }.trimmed.asciiUppercased
    let isPort = ["COM", "LPT"].contains(String(word.dropLast())) && word.last?.isNumber == true
    return isPort || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(word)
  }
}
