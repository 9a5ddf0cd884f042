/// The end of a route to bytes: the final writer, the transcoders after it, the envelope and the destination.
struct Outlet {
  let tail: [Handler]
  /// What is fed in, if the tail starts without a writer.
  let source: Node?
  let envelope: Envelope?
  let transfer: Transfer
  let open: (String?) throws -> ByteSink

  /// Sends bytes that need no writer.
  func copy(_ origin: ByteOrigin, from file: String?) throws {
    let context = HandlerContext(transfer)
    context.location.file = file
    try context.locatingErrors {
      let sink = try sink(named: nil, file: file)
      try origin.open(context).copy(to: sink)
      try sink.close()
    }
  }

  /// The final writer at work on one output.
  func writer(_ context: HandlerContext, name: String? = nil) throws -> OpenStep {
    guard let handler = tail.first, case .write(let holdsMany, let start) = handler.action else {
      return OpenStep { _ in false }
    }
    let sink = try sink(named: name, file: nil)
    let step = try start(sink, context)
    var (count, isUsed) = (0, false)
    return OpenStep { record in
      isUsed = true
      guard !holdsMany else { return try step.write(record) }
      if (record as? any FacetedRecord)?.isHeader == true { return false }
      count += 1
      return try count > 1 || step.write(record)
    } finish: {
      guard count <= 1 else {
        let type = tail.last?.output.contentType?.displayName ?? ""
        throw TransferError(
          .tooManyRecords, "cannot write \(count) records as one \(type)", advice: "split them into a file for each")
      }
      // A file with nothing in it is more likely a failed download than a wish for an empty output.
      let mayBeEmpty = holdsMany && transfer.recordsRead == 0 && (isUsed || !transfer.options.rewrites)
      guard transfer.recordsWritten > 0 || name != nil || mayBeEmpty else {
        throw TransferError(nothingIn: transfer.report, became: "written")
      }
      try step.finish()
      try sink.close()
    }
  }

  /// The final writer, started anew for each record. Each file also gets the headers that came before its record.
  func splittingWriter(_ context: HandlerContext) -> OpenStep {
    var headers: [(record: any FacetedRecord, location: Location)] = []
    var unused = 0
    func reportUnused() {
      for (header, location) in headers.suffix(unused) {
        for facet in header.facets {
          context.report(
            .dropped, facet, "it stands at the end of the file, after the records were parted", at: location)
        }
      }
    }
    return OpenStep { record in
      if headers.last?.location.file != context.location.file {
        reportUnused()
        (headers, unused) = ([], 0)
      }
      let faceted = record as? any FacetedRecord
      if let faceted, faceted.isHeader {
        headers.append((faceted, context.location))
        unused += 1
        return true
      }
      let step = try writer(context, name: faceted?.recordName ?? context.ledger?.recordName ?? "")
      if try headers.allSatisfy({ try step.write($0.record) }) { unused = 0 }

      let isTaken = try step.write(record)
      try step.finish()
      return isTaken
    } finish: {
      reportUnused()
      if transfer.recordsWritten == 0 && (transfer.recordsRead > 0 || transfer.options.rewrites) {
        throw TransferError(nothingIn: transfer.report, became: "written")
      }
    }
  }

  private func sink(named name: String?, file: String?) throws -> ByteSink {
    let destination = transfer.monitor.watch(try open(name))
    var sink = destination
    if let envelope {
      let wrapped = try envelope.wrap(destination, HandlerContext(transfer, type: envelope.type))
      sink = ByteSink(push: wrapped.write) {
        try wrapped.close()
        try destination.close()
      }
    }
    for (index, handler) in tail.enumerated().reversed() {
      guard case .transcode(let transcode) = handler.action else { continue }
      let context = HandlerContext(transfer, type: (index > 0 ? tail[index - 1].output : source)?.contentType ?? .data)
      (context.location.file, context.hasRealLines) = (file, index == 0)
      let next = sink
      sink = transfer.monitor.watch(
        Spool.sink { [transfer] source in
          transfer.took(handler, position: Int.max - tail.count + index, at: context.location)
          try context.locatingErrors { try transcode(transfer.monitor.watch(source), next, context) }
          try next.close()
        })
    }
    return sink
  }
}
