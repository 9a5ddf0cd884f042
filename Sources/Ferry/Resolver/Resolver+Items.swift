import FerryBasics

extension Resolver {
  /// An item of a file, whose type is found from its content and then its name.
  ///
  /// An ``Envelope`` comes off first. A pipe or a device, such as `/dev/stdin`, is read to its end before this returns.
  ///
  /// - Parameters:
  ///   - url: The file.
  ///   - type: The type inside any envelope, which overrides detection.
  ///   - options: The limits under which to look at the content.
  /// - Throws: ``TransferError`` if the file cannot be read.
  public func item(
    contentsOf url: URL, type: ContentType? = nil, options: TransferOptions = TransferOptions()
  ) throws -> ItemProvider {
    let name = OpenFile.isDescriptor(url.path) ? nil : url.path
    return try item(ByteOrigin(file: url), name: name, label: url.label, type: type, options: options)
  }

  /// An item of bytes, whose type is found as that of a file called `fileName` would be.
  ///
  /// - Throws: ``TransferError`` if the bytes are in a damaged ``Envelope``.
  public func item(
    data: Data, fileName: String? = nil, type: ContentType? = nil, options: TransferOptions = TransferOptions()
  ) throws -> ItemProvider {
    try item(ByteOrigin(data), name: fileName, label: fileName, type: type, options: options)
  }

  private func item(
    _ stored: ByteOrigin, name: String?, label: String?, type stated: ContentType?, options: TransferOptions
  ) throws -> ItemProvider {
    let context = HandlerContext(alone: options)
    context.location.file = label
    let detected = try context.locatingErrors { try stored.detected(name: name, keeping: stated, in: catalog, context) }
    var item = ItemProvider(suggestedName: detected.name.map { FileName($0).stem })
    let tag = detected.name.flatMap { FileName($0).extension?.asciiLowercased }
    item.path = label
    let isTagUnknown = stated == nil && tag.map(types.type(extension:))?.isDynamic == true
    let type = stated.map(types.canonical) ?? detected.type
    item.representations = [
      Representation(
        node: .bytes(type), content: .ready(.bytes(detected.origin)), unknownExtension: isTagUnknown ? tag : nil)
    ]
    return item
  }
}
