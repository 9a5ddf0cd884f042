import FerryBasics

/// A writer or a converter at work, without its generic types.
struct OpenHandler {
  /// Takes a record, or returns `false` to decline it.
  let write: (any Sendable) throws -> Bool
  var finish: () throws -> Void = {}
}

extension OpenHandler {
  init<Record>(_ sink: RecordSink<Record>) {
    write = { value in
      try lending(value, as: Record.self) { record in
        try sink.write(record)
        return true
      }
    }
    finish = sink.finish
  }
}
