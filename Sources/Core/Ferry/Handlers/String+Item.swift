extension String: ItemReading, ItemWriting, FacetedRecord {
  /// Reads plain text in UTF-8, UTF-16 or Windows-1252 as one string, with its line ends as they are.
  public static var readers: [Reader<String>] {
    [
      Reader(.plainText, keeps: .everything) { source, context, emit in
        let isWide =
          try context.type.conforms(to: .utf16PlainText) && Charset(sniffing: source.peek(Charset.sniffedSize)) == nil
        // UTF-16 without a mark is in the byte order of the machine, which is little-endian wherever Swift runs.
        var mark: [UInt8]? = isWide ? [0xFF, 0xFE] : nil
        let marked = ByteSource { try mark.take() ?? source.read() }
        try emit(String(decoding: marked.decodingText(context).readAll(context), as: UTF8.self))
      }
    ]
  }

  /// Write UTF-8, or UTF-16 with a byte-order mark. One string is written as it is; several get a blank line between.
  public static var writers: [Writer<String>] {
    [
      paragraphs(.utf8PlainText) { Array($0.utf8) },
      paragraphs(.plainText) { Array($0.utf8) },
      paragraphs(.utf16PlainText, mark: [0xFF, 0xFE]) { text in
        text.utf16.flatMap { [UInt8(truncatingIfNeeded: $0), UInt8(truncatingIfNeeded: $0 >> 8)] }
      },
    ]
  }

  /// None: what a text holds is known only to the reader that interprets it.
  public static var possibleFacets: Set<Facet> { [] }

  private static func paragraphs(
    _ type: ContentType, mark: [UInt8] = [], encode: @escaping @Sendable (String) -> [UInt8]
  ) -> Writer<String> {
    Writer(type, keeps: .everything) { sink, _ in
      var count = 0
      var endsLine = true
      try sink.write(mark)
      return RecordSink { text in
        if count > 0 { try sink.write(encode(endsLine ? "\n" : "\n\n")) }
        try sink.write(encode(text))
        count += 1
        endsLine = text.last?.isNewline ?? true
      } finish: {
        if count > 1 && !endsLine { try sink.write(encode("\n")) }
      }
    }
  }
}
