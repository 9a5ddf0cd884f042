import FerryBasics

extension ByteOrigin {
  /// Bytes whose type is known, without the envelopes that they came in.
  struct Detected {
    let origin: ByteOrigin
    let type: ContentType
    /// The file's name without the extensions of those envelopes.
    let name: String?
    let sample: Detector.Sample
  }

  private static let deepestWrapping: Int = 4

  /// Takes off any envelopes, but for one of the type `kept`, and finds the type of what is inside.
  func detected(
    name: String?, mediaType: MediaType? = nil, keeping kept: ContentType? = nil, in catalog: Catalog,
    _ context: HandlerContext
  ) throws -> Detected {
    let types = catalog.tree
    let sample = try sample(context)
    let found = types.type(of: sample, name: name, mediaType: mediaType)
    // A name alone makes no envelope: a browser may have unpacked `ride.gpx.gz` and kept its name.
    guard let envelope = found.lineage.lazy.compactMap({ catalog.envelopes[$0] }).first,
      kept?.conforms(to: envelope.type) != true, types.type(of: sample, name: nil).conforms(to: envelope.type)
    else { return Detected(origin: self, type: found, name: name, sample: sample) }
    let wrapping = types.canonical(envelope.type)
    guard envelopes.count < Self.deepestWrapping else {
      throw TransferError(.malformed, "\(wrapping) is wrapped in itself too often")
    }
    var inner = self
    inner.envelopes.append(envelope)
    let outerName = name.map(FileName.init)
    let namesEnvelope = outerName?.extension.map(types.declaredType(extension:)) == wrapping
    return try inner.detected(
      name: namesEnvelope ? outerName?.stem : name, mediaType: mediaType, keeping: kept, in: catalog, context)
  }

  /// What detectors look at. Its whole content is read when one first asks for it.
  func sample(_ context: HandlerContext) throws -> Detector.Sample {
    var contents: Data?
    return Detector.Sample(bytes: try sampleBytes(context)) {
      let data = try contents ?? open(context).mapAll()
      contents = data
      return data
    }
  }

  /// Damage that can be salvaged is left for the transfer to meet, whose options say what to do about it.
  private func sampleBytes(_ context: HandlerContext) throws -> [UInt8] {
    let source = try open(context)
    var bytes: [UInt8] = []
    do {
      while bytes.count < Detector.Sample.size, let chunk = try source.read() { bytes += chunk }
    } catch let error as TransferError where error.isSalvageable && !bytes.isEmpty {
      return bytes
    }
    return Array(bytes.prefix(Detector.Sample.size))
  }
}
