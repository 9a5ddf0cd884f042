@_spi(Plugins) import FerryBasics

extension ByteSource {
  /// All that is left.
  ///
  /// - Throws: ``TransferError`` if that passes ``Limit/bufferSize``.
  public func readAll(_ context: HandlerContext) throws -> Data {
    try readAll(limit: context.value(of: .bufferSize))
  }

  /// The same as ``readAll(_:)``, for a parser that needs an array.
  @_spi(Plugins) public func readAllBytes(_ context: HandlerContext) throws -> [UInt8] {
    try readAllBytes(limit: context.value(of: .bufferSize))
  }

  /// All that is left, of any size, for a format that must be read out of order.
  ///
  /// Much data is mapped from a temporary file, and so takes up memory only where it is looked at.
  @_spi(Plugins) public func mapAll() throws -> Data {
    let spool = Spool()
    while let chunk = try read() { try spool.write(chunk) }
    return try spool.mapped()
  }

  /// The same text as valid UTF-8 without a byte-order mark.
  ///
  /// The bytes are trusted over the label: UTF-16 and UTF-8 are recognized whatever it says, and bytes that fit no
  /// better are read as Windows-1252. Each such decision is reported as a repair of ``Facet/encoding``.
  ///
  /// - Parameters:
  ///   - label: The encoding that the input declares. Without one or a byte-order mark, the option `encoding` counts.
  ///   - context: Where repairs are reported.
  public func decodingText(label: String? = nil, _ context: HandlerContext) throws -> ByteSource {
    let start = try peek(Charset.sniffedSize)
    let heedsOption = context.readsOriginalInput && !start.hasByteOrderMark
    let stated = heedsOption ? context.value(of: .encoding) : nil
    var decoder = try TextDecoder(start: start, label: label ?? stated?.name, context: context)
    var isDone = false
    return ByteSource {
      guard !isDone else { return nil }
      let chunk = try self.read()
      isDone = chunk == nil
      return decoder.decode(chunk ?? [], isLast: isDone)
    }
  }
}

extension [UInt8] {
  /// One value of a file whose values have encodings of their own, decoded as a whole ``ByteSource`` would be.
  ///
  /// - Parameters:
  ///   - label: The encoding that the value declares.
  ///   - line: Where it stands.
  ///   - context: Where repairs are reported.
  @_spi(Plugins) public func decodingText(label: String?, line: Int, _ context: HandlerContext) throws -> String {
    // A value that says it is UTF-8, and starts as that, has been damaged. Its stray bytes are no letters of Windows-1252.
    let soundLength = validUTF8Length(from: 0)
    let isDamaged = soundLength < count && self[..<soundLength].contains { !$0.isASCII }
    if isDamaged, label.flatMap(Charset.init) == .utf8 {
      context.report(.repaired, .encoding, "bytes that are not UTF-8 were replaced", line: line)
      return String(decoding: self, as: UTF8.self)
    }
    var decoder = try TextDecoder(start: self, label: label, line: line, context: context)
    return String(decoding: decoder.decode(self, isLast: true), as: UTF8.self)
  }

  fileprivate var hasByteOrderMark: Bool {
    [.utf8ByteOrderMark, [0xFF, 0xFE], [0xFE, 0xFF], [0, 0, 0xFE, 0xFF]].contains(where: starts(with:))
  }
}
