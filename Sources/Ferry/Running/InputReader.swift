/// Turns an input, or bytes that were made on the way, into tracked records.
struct InputReader {
  let run: TransferRun
  let suggestedName: String?
  /// Takes each record, with where it then stands.
  let send: (TrackedRecord, RoutePosition) throws -> Void

  func read(_ payload: Representation.Payload, from start: RoutePosition, file: String?) throws {
    switch payload {
    case .bytes(let origin):
      try read(run.open(origin, file: file), from: start, file: file)
    case .values(let values):
      for (number, value) in zip(1..., values) {
        let record = TrackedRecord(value, at: Location(file: file, record: values.count > 1 ? number : nil))
        run.account.noteRead(record)
        try send(record, start)
      }
    }
  }

  /// Takes bytes through any transcoders to the route's next reader.
  func read(_ bytes: ByteSource, from position: RoutePosition, file: String?) throws {
    guard let move = position.move(0) else { return }
    let handler = move.edge.handler
    let context = run.makeContext(type: position.node.contentType ?? .data, file: file)
    context.suggestedName = suggestedName
    context.readsOriginalInput = position.taken.isEmpty
    run.noteUse(of: handler, position: position.taken.count, file: file)
    switch handler.action {
    case .read(let readRecords):
      // Records that were written on the way have been counted already.
      let isFirstReading = !position.handlers.contains(where: \.isWriter)
      var count = 0
      try context.locatingErrors {
        try readRecords(bytes, context) { value in
          let record = TrackedRecord(value, at: context.location)
          count += record.count
          record.account.location.record = count
          record.account.location = context.shown(record.account.location)
          record.noteInventions(byReaderWith: handler.fidelity)
          if isFirstReading { run.account.noteRead(record) }
          try send(record, move.destination)
        }
      }
    case .transcode(let transcode):
      let sink = run.spool { try read($0, from: move.destination, file: file) }
      try context.locatingErrors { try transcode(bytes, sink, context) }
      try sink.close()
    case .convert, .write:
      break
    }
  }
}
