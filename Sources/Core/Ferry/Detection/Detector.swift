@_spi(Plugins) import FerryBasics

/// A rule that knows a type by its content.
public struct Detector: Sendable {
  /// The content that a detector looks at.
  public struct Sample {
    /// The first 64 KiB.
    public let bytes: [UInt8]
    /// The same without a byte-order mark, and as UTF-8 if they are UTF-16 or UTF-32.
    public let text: [UInt8]
    /// The types that are known, by which a detector of archives can tell what is inside one.
    @_spi(Plugins) public internal(set) var types: TypeTree = .system
    private let load: () throws -> Data

    static let size: Int = 1 << 16

    init(bytes: [UInt8], load: @escaping () throws -> Data) {
      self.bytes = bytes
      self.load = load
      let narrow = Charset(sniffing: bytes).map { Array($0.decodeLossily(bytes).utf8) } ?? bytes
      var rest = narrow[...]
      // An editor that does not know a byte-order mark puts another before it.
      while rest.starts(with: [UInt8].utf8ByteOrderMark) { rest.trimPrefix([UInt8].utf8ByteOrderMark) }
      text = Array(rest)
    }

    /// The type that the file's name or media type says.
    var namedType: ContentType?

    /// Makes a sample of bytes in memory.
    @_spi(Plugins) public init(_ data: Data) { self.init(bytes: Array(data.prefix(Self.size))) { data } }

    /// The whole content, for an archive that shows its type only inside. Look at ``bytes`` first.
    @_spi(Plugins) public func contents() throws -> Data { try load() }
  }

  let types: [ContentType]
  private(set) var isSecondChoice: Bool = false
  /// Runs the detector, for a handler whose format contains this one.
  @_spi(Plugins) public let detect: @Sendable (Sample) throws -> ContentType?

  /// Makes a detector whose closure answers with one of `types`, or with `nil` for content that it does not know.
  ///
  /// Of several detectors' answers, the most specific wins. An error counts as `nil`.
  public init(_ types: [ContentType], detect: @escaping @Sendable (Sample) throws -> ContentType?) {
    self.types = types
    self.detect = detect
  }

  /// Makes a detector for content that starts with these bytes.
  public init(_ type: ContentType, magic: some Sequence<UInt8>) {
    let magic = Array(magic)
    self.init([type]) { $0.bytes.starts(with: magic) ? type : nil }
  }

  /// The same detector for content that has been detected as a sibling of its type, and may be both.
  ///
  /// Its answer never is an item's type. The item is read as that only where far more of it then arrives, as it
  /// does when a table of people with positions becomes a vCard.
  @_spi(Plugins) public var asSecondChoice: Detector {
    var copy = self
    copy.isSecondChoice = true
    return copy
  }
}

extension Detector {
  static let system: [Detector] = [
    Detector(.png, magic: [0x89] + "PNG\r\n\u{1A}\n".utf8),
    Detector(.jpeg, magic: [0xFF, 0xD8, 0xFF]),
    Detector(.gif, magic: "GIF87a".utf8),
    Detector(.gif, magic: "GIF89a".utf8),
    Detector(.tiff, magic: "II*\0".utf8),
    Detector(.tiff, magic: "MM\0*".utf8),
    Detector(.pdf, magic: "%PDF-".utf8),
    Detector(.rtf, magic: "{\\rtf".utf8),
    Detector(.zip, magic: "PK\u{3}\u{4}".utf8),
    Detector(.zip, magic: "PK\u{5}\u{6}".utf8),
    // An archive that was to be split, and then fitted into one part.
    Detector(.zip, magic: "PK\u{7}\u{8}PK".utf8),
    Detector(.zip, magic: "PK00PK".utf8),
    Detector(.gzip, magic: [0x1F, 0x8B]),
    Detector(.binaryPropertyList, magic: "bplist0".utf8),
    packagedDocuments, webPages,
    Detector([.xml, .json]) { sample in
      let start = sample.text.lazy.filter { $0 > .space }.prefix(16)
      let text = String(decoding: Array(start), as: UTF8.self).asciiLowercased
      if text.hasPrefix("<"), try webPages.detect(sample) != nil { return nil }
      let isElement = text.hasPrefix("<") && sample.text.indices.dropLast().contains { closesTag(sample.text, $0) }
      if text.hasPrefix("<?xml") || isElement { return .xml }
      let isMatrix = text.hasPrefix("[[") && text.utf8.allSatisfy { $0.isASCIIDigit || "[],.-".utf8.contains($0) }
      let startsAsJSON = ["{\"", "[\"", "[{", "[[\""].contains(where: text.hasPrefix)
      return isMatrix || startsAsJSON ? .json : nil
    },
  ]

  private static func closesTag(_ text: [UInt8], _ index: Int) -> Bool {
    text[index] == .lessThan && text[index + 1] == .slash
  }
}
