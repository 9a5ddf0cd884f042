/// What takes the records of a streaming writer or converter. Its closures may share state.
public struct RecordSink<Record> {
  /// Takes one record.
  let write: (Record) throws -> Void
  /// Called once after the last record, unless the transfer has failed.
  let finish: () throws -> Void

  /// Makes a sink from its two closures.
  public init(write: @escaping (Record) throws -> Void, finish: @escaping () throws -> Void = {}) {
    self.write = write
    self.finish = finish
  }
}
