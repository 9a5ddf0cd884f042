@_spi(Plugins) import FerryBasics

extension ContentType {
  /// Whether the type was made up for an extension or a MIME type that nobody declared.
  public var isDynamic: Bool { key.hasPrefix(Self.dynamicPrefix) }

  private static let dynamicPrefix: String = "dyn.a"
  private static let alphabet: [UInt8] = Array("abcdefghkmnpqrstuvwxyz0123456789".utf8)
  private static let extensionField: String = "?0=6:1="
  private static let mimeField: String = "?0=6:3="

  init(dynamicExtension tag: String) {
    self.init(Self.encode(Self.extensionField + tag), conformingTo: [.data], extensions: [tag])
  }

  init(dynamicMIMEType tag: String) {
    self.init(Self.encode(Self.mimeField + tag), conformingTo: [.data], mimeTypes: [tag])
  }

  /// Recovers the tag from a dynamic identifier.
  init?(dynamicIdentifier key: String) {
    guard key.hasPrefix(Self.dynamicPrefix) else { return nil }
    let digits = key.utf8.dropFirst(Self.dynamicPrefix.count).map { Self.alphabet.firstIndex(of: $0) }
    guard !digits.contains(nil) else { return nil }
    let bytes = Self.regroup(digits.compactMap(\.self), from: 5, to: 8, padding: false)
    let fields = String(decoding: bytes.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
    if fields.hasPrefix(Self.extensionField) {
      self.init(dynamicExtension: String(fields.dropFirst(Self.extensionField.count)))
    } else if fields.hasPrefix(Self.mimeField) {
      self.init(dynamicMIMEType: String(fields.dropFirst(Self.mimeField.count)))
    } else {
      return nil
    }
  }

  private static func encode(_ fields: String) -> String {
    let digits = regroup(fields.utf8.map(Int.init), from: 8, to: 5, padding: true)
    return dynamicPrefix + String(decoding: digits.map { alphabet[$0] }, as: UTF8.self)
  }

  private static func regroup(_ values: [Int], from inWidth: Int, to outWidth: Int, padding: Bool) -> [Int] {
    var result: [Int] = []
    var bits: Int = 0
    var count: Int = 0
    for value in values {
      bits = bits << inWidth | value
      count += inWidth
      while count >= outWidth {
        count -= outWidth
        result.append(bits >> count)
        bits &= (1 << count) - 1
      }
    }
    return padding && count > 0 ? result + [bits << (outWidth - count)] : result
  }
}

extension ContentType {
  package var isUnknown: Bool { self == .data || (isDynamic && displayName == identifier) }

  /// What to call a file of the type, without any identifier.
  package var nameForPeople: String {
    if isUnknown { return "file of an unknown kind" }
    return displayName != identifier ? displayName : (extensions.first?.asciiUppercased ?? identifier) + " file"
  }
}
