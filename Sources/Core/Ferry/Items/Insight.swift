import FerryBasics

/// What a closer look at some bytes has shown besides their type, by which their route is chosen.
struct Insight: Sendable {
  /// The type of the first part, if the bytes hold parts as a workbook holds sheets, or that of most files of an archive.
  var partType: ContentType?
  /// Other types that the bytes, or that part, are too. A table may list people and their positions. For an
  /// archive, they are those of its other files.
  var secondChoices: [ContentType] = []
  /// Records that could be made of the bytes, but that they do not seem to hold.
  var unlikelyRecords: Set<Node> = []
}

extension Catalog {
  /// Looks at detected bytes. What cannot be looked into is left for the transfer, which will say why.
  func insight(into detected: ByteOrigin.Detected, as type: ContentType, depth: Int = 0, _ context: HandlerContext)
    -> Insight
  {
    if let sample = handlers.first(where: { $0.readsArchive && $0.input == .bytes(type) })?.sampleEntries {
      let entries = depth < Limit.deepestArchive ? try? sample(detected.sample) : nil
      return insight(intoArchiveWith: entries ?? [], depth: depth, context)
    }
    var insight = Insight()
    var content = (type: type, sample: detected.sample)
    for handler in handlers where handler.holdsParts || handler.areUnlikely != nil {
      guard handler.input.contentType.map(type.conforms(to:)) == true else { continue }
      if let areUnlikely = handler.areUnlikely, tree.isProse(type),
        areUnlikely(firstRecords(of: handler, in: detected.sample, context))
      {
        insight.unlikelyRecords.insert(handler.output)
      }
      guard handler.holdsParts, insight.partType == nil, let output = handler.output.contentType,
        let start = try? start(ofOutputOf: handler, from: detected.origin, context)
      else { continue }
      let sample = Detector.Sample(Data(start))
      content = (tree.type(of: sample, name: output.nameOfPart), sample)
      insight.partType = content.type
    }
    insight.secondChoices = tree.secondChoices(for: content.sample, besides: content.type)
    return insight
  }

  private func insight(intoArchiveWith entries: [ArchiveEntry], depth: Int, _ context: HandlerContext) -> Insight {
    var types: [ContentType] = []
    var secondChoices: [ContentType] = []
    for entry in entries {
      guard let file = try? ByteOrigin(entry.start).detected(name: entry.name, in: self, silent(context)),
        !tree.isProse(file.type), !file.type.conforms(to: .image)
      else { continue }
      let own = insight(into: file, as: file.type, depth: depth + 1, context)
      let type = own.partType ?? file.type
      guard handlers.contains(where: { $0.readsStructure && $0.input.contentType.map(type.conforms) == true }) else {
        continue
      }
      types.append(type)
      secondChoices += own.secondChoices
    }
    // A table whose header no plugin knows may hold nothing.
    func weight(_ type: ContentType) -> Int { tree.isReadByPlugin(type) ? types.count { $0 == type } : 0 }
    let ranked = types.withoutRepeats.sorted { weight($0) > weight($1) }
    return Insight(partType: ranked.first, secondChoices: (ranked.dropFirst() + secondChoices).withoutRepeats)
  }

  /// Runs a transcoder until it has made as much as a detector looks at.
  private func start(ofOutputOf handler: Handler, from origin: ByteOrigin, _ context: HandlerContext) throws -> [UInt8]
  {
    struct Enough: Error {}

    guard case .transcode(let transcode) = handler.action else { return [] }
    let silent = silent(context)
    var start: [UInt8] = []
    let sink = ByteSink(push: { chunk in
      start += chunk
      if start.count >= Detector.Sample.size { throw Enough() }
    })
    do {
      try transcode(origin.open(silent), sink, silent)
      try sink.close()
    } catch is Enough {
      // The rest is for the transfer.
    }
    return start
  }

  private func firstRecords(of reader: Handler, in sample: Detector.Sample, _ context: HandlerContext) -> [any Sendable]
  {
    let enoughText = 2048
    guard case .read(let read) = reader.action else { return [] }
    var records: [any Sendable] = []
    try? read(ByteSource(Data(sample.text.prefix(enoughText))), silent(context)) { records.append($0) }
    // The last may have been cut off.
    return sample.text.count > enoughText ? records.dropLast() : records
  }

  /// A context that knows the plugins' types, and whose reports go nowhere.
  private func silent(_ context: HandlerContext) -> HandlerContext {
    var environment = HandlerEnvironment(options: context.options, types: tree, cancellation: context.cancellation)
    environment.deepestNesting = Limit.deepestOnAnyThread
    return HandlerContext(environment, reportingTo: TransferAccount(exampleLimit: 0))
  }
}

extension ContentType {
  /// A file name that tells detection what a part of this type is, where its content does not.
  var nameOfPart: String { "part.\(preferredExtension ?? "")" }
}
