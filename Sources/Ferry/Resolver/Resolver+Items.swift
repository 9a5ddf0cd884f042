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
    let deepestWrapping = 4
    var origin = stored
    var name = name
    let context = HandlerContext(alone: options)
    context.location.file = label
    let detected: ContentType = try context.locatingErrors {
      while true {
        let bytes = try origin.open(context).peek(Detector.Sample.size)
        let sample = Detector.Sample(bytes: bytes) { [origin] in try origin.open(context).readAll(context) }
        let found = types.type(of: sample, name: name)
        let envelopes = found.lineage.compactMap { catalog.envelopes[$0] }
        // A name alone makes no envelope: a browser may have unpacked `ride.gpx.gz` and kept its name.
        guard let envelope = envelopes.first, stated?.conforms(to: envelope.type) != true,
          types.type(of: sample, name: nil).conforms(to: envelope.type)
        else { return found }
        let wrapping = types.canonical(envelope.type)
        guard origin.envelopes.count < deepestWrapping else {
          throw TransferError(.malformed, "\(wrapping) is wrapped in itself too often")
        }
        origin.envelopes.append(envelope)
        if let outer = name.map(FileName.init), outer.extension.map(types.type(extension:)) == wrapping {
          name = outer.stem
        }
      }
    }
    var item = ItemProvider(suggestedName: name.map { FileName($0).stem })
    let tag = name.flatMap { FileName($0).extension?.asciiLowercased }
    item.path = label
    let isTagUnknown = stated == nil && tag.map(types.type(extension:))?.isDynamic == true
    let type = stated.map(types.canonical) ?? detected
    item.representations = [
      Representation(node: .bytes(type), content: .ready(.bytes(origin)), unknownExtension: isTagUnknown ? tag : nil)
    ]
    return item
  }
}
