@_exported import FerryGist

/// Places as people type and read them, and URLs alone or in lists.
public struct TextPlugin: Plugin {
  /// `text`.
  public let name: String = "text"

  /// Makes the plugin.
  public init() {}

  /// Reads a gist for each place in plain text. Lines that are no name, position or link become its summary.
  ///
  /// A plugin that understands more of a text, such as phone numbers, can start from this.
  @_spi(Plugins) public static let reader: Reader<Gist> = Reader(
    .plainText, keeps: [.name, .summary, .coordinate, .link], stream: read)

  @Sendable private static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Gist) throws -> Void)
    throws
  {
    var parser = PlaceParser()
    func send(_ places: [TypedPlace]) throws {
      for place in places {
        for note in place.notes { context.report(note.kind, .coordinate, note.text, line: note.line) }
        context.location.line = place.line
        try emit(place.gist)
      }
    }
    try source.forEachLine(context) { line in
      try send(parser.add(line, number: context.location.line ?? 1))
      try context.check(parser.pendingSize, against: .valueSize)
    }
    try send(parser.finish())
  }

  /// Adds the text reader, the text form of a gist, and the handlers of URLs.
  public func register(in registry: inout Registry) {
    registry.add(common: .plainText, for: "reading and pasting")
    registry.add(Self.reader.ofProse)
    registry.add(Converter<Gist, String>.textForm)
    registry.add(Reader<URL>.uriList)
    registry.add(Writer<URL>.uriList)
    registry.add(Converter<URL, Gist>.fromURL)
    registry.add(Converter<Gist, URL>.toURL)
  }
}
