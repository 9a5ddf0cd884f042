import FerryBasics

extension Resolver {
  /// What is said of some bytes, besides what they show themselves.
  private struct Hints {
    var name: String?
    /// What messages call them.
    var label: String?
    var mediaType: String?
    var type: ContentType?
  }

  /// An item of a file, whose type is found from its content and then its name.
  ///
  /// An ``Envelope`` comes off first. A pipe or a device, such as `/dev/stdin`, is read to its end before this returns.
  ///
  /// - Parameters:
  ///   - url: The file.
  ///   - type: The type inside any envelope, which overrides detection.
  ///   - options: The limits under which to look at the content.
  /// - Throws: ``TransferError`` if the file cannot be read, or the URL names another host.
  public func item(
    contentsOf url: URL, type: ContentType? = nil, options: TransferOptions = TransferOptions()
  ) throws -> ItemProvider {
    let hints = Hints(name: url.telltaleName, label: url.label, type: type)
    return try item(ByteOrigin(file: url, options: options), hints, options: options)
  }

  /// An item of bytes, whose type is found as that of a file called `fileName` would be.
  ///
  /// - Throws: ``TransferError`` if the bytes are in a damaged ``Envelope``.
  public func item(
    data: Data, fileName: String? = nil, type: ContentType? = nil, options: TransferOptions = TransferOptions()
  ) throws -> ItemProvider {
    try item(ByteOrigin(data), Hints(name: fileName, label: fileName, type: type), options: options)
  }

  /// An item of an upload. Its media type, such as `text/vcard;charset=windows-1251`, is a hint like its file name.
  ///
  /// - Throws: ``TransferError`` if the bytes are in a damaged ``Envelope``, or the charset is unknown.
  public func item(
    data: Data, fileName: String? = nil, mimeType: String?, options: TransferOptions = TransferOptions()
  ) throws -> ItemProvider {
    try item(ByteOrigin(data), Hints(name: fileName, label: fileName, mediaType: mimeType), options: options)
  }

  /// An item of chunks that come once, such as a request's body, and so can be loaded or written once.
  ///
  /// This waits for the first 64 KiB, from which it finds the type, or for the whole of a zip archive. The rest is taken
  /// only as fast as the transfer uses it, up to ``Limit/streamSize``.
  ///
  /// - Throws: ``TransferError``, whose `underlying` error is the sequence's if that has failed.
  public func item<Chunks: AsyncSequence & Sendable>(
    bytes chunks: Chunks, fileName: String? = nil, mimeType: String? = nil, options: TransferOptions = TransferOptions()
  ) async throws -> ItemProvider where Chunks.Element: Sequence<UInt8> {
    let pump = ChunkPump(chunks) { try await $0.next().map(Array.init) }
    return try await item(pump, Hints(name: fileName, label: fileName, mediaType: mimeType), options: options)
  }

  /// An item of single bytes that come once, which are gathered into chunks.
  public func item<Bytes: AsyncSequence & Sendable>(
    bytes: Bytes, fileName: String? = nil, mimeType: String? = nil, options: TransferOptions = TransferOptions()
  ) async throws -> ItemProvider where Bytes.Element == UInt8 {
    let pump = ChunkPump(bytes) { iterator in
      var chunk: [UInt8] = []
      while chunk.count < ByteSource.chunkSize, let byte = try await iterator.next() { chunk.append(byte) }
      return chunk.isEmpty ? nil : chunk
    }
    return try await item(pump, Hints(name: fileName, label: fileName, mediaType: mimeType), options: options)
  }

  /// The media type by which the desktop knows a file as it is stored, with any envelope.
  package func customaryMIMEType(of url: URL) throws -> String {
    let context = HandlerContext(alone: TransferOptions())
    return types.customaryMIMEType(of: try ByteOrigin(file: url).sample(context), name: url.telltaleName)
  }

  private func item(_ pump: ChunkPump, _ hints: Hints, options: TransferOptions) async throws -> ItemProvider {
    let input = StreamedInput(pump, sizeLimit: options.limits[.streamSize])
    let cancellation = Cancellation()
    var item = try await cancellation.offload(under: options) {
      try self.item(input.origin, hints, options: options, until: cancellation)
    }
    guard case .ready(.bytes(let detected)) = item.representations[0].content else { return item }
    // Nothing looks into a lazy representation but a transfer.
    item.representations[0].content = .lazy { _ in .bytes(try input.claim(inside: detected.envelopes)) }
    return item
  }

  private func item(
    _ stored: ByteOrigin, _ hints: Hints, options: TransferOptions, until cancellation: Cancellation = Cancellation()
  ) throws -> ItemProvider {
    let context = HandlerContext(alone: options, until: cancellation)
    context.location.file = hints.label
    let mediaType = hints.mediaType.flatMap(MediaType.init)
    let detected = try context.locatingErrors {
      try stored.detected(name: hints.name, mediaType: mediaType, keeping: hints.type, in: catalog, context)
    }
    var item = ItemProvider(suggestedName: detected.name.map { FileName($0).stem })
    let tag = detected.name.flatMap { FileName($0).extension?.asciiLowercased }
    item.path = hints.label
    item.charset = try context.locatingErrors { try detected.type.conforms(to: .text) ? mediaType?.charset() : nil }
    let isTagUnknown = hints.type == nil && tag.map(types.declaredType(extension:))?.isDynamic == true
    let type = hints.type.map(types.canonical) ?? detected.type
    item.representations = [
      Representation(
        node: .bytes(type), content: .ready(.bytes(detected.origin)), unknownExtension: isTagUnknown ? tag : nil)
    ]
    item.representations[0].insight = catalog.insight(into: detected, as: type, context)
    // Whoever states a type wants no second choice.
    if hints.type != nil, item.representations[0].insight.partType == nil {
      item.representations[0].insight.secondChoices = []
    }
    return item
  }
}

extension URL {
  /// The path, unless it only stands for a descriptor and so says nothing of the content.
  fileprivate var telltaleName: String? { OpenFile.isDescriptor(systemPath) ? nil : systemPath }
}

extension MediaType {
  fileprivate func charset() throws -> Charset? {
    guard let name = parameters["charset"], name != "binary" else { return nil }
    guard let charset = Charset(name) else {
      throw TransferError(
        .malformed, "the text is said to be in '\(name.excerpt)', which is no charset that Ferry knows")
    }
    return charset
  }
}
