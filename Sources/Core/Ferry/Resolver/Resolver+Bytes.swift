@_spi(Plugins) import FerryBasics

extension Resolver {
  /// The item as bytes of `type`. Apple's counterpart is `loadDataRepresentation`.
  ///
  /// Offered bytes of that type come back untouched, unless ``TransferOptions/rewrites`` is set.
  ///
  /// - Throws: ``TransferError`` if there is no route, the input is malformed, or no record of it could be written.
  public func data(
    from item: ItemProvider, as type: ContentType, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<Data> {
    try await data(from: [item], as: type, options: options)
  }

  /// The items, which may be of any mix of types, merged into one output of `type`.
  ///
  /// - Throws: ``TransferError`` if there is no route, an input is malformed, or no record could be written.
  public func data(
    from items: [ItemProvider], as type: ContentType, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<Data> {
    let transfer = try await TransferOrder(items, to: .bytes(type), using: graphs, options: options).prepared()
    return try await transfer.offload { try transfer.data() }
  }

  /// The item as bytes of `type`, a chunk at a time, made only a few ahead of those that were taken.
  ///
  /// Nothing happens until the first is asked for, and letting go of the stream ends the transfer. A failure comes after
  /// the chunks that were made before it, so only a stream that has ended without an error was a whole file.
  public func bytes(from item: ItemProvider, as type: ContentType, options: TransferOptions = TransferOptions())
    -> RecordStream<Data>
  {
    bytes(from: [item], as: type, options: options)
  }

  /// The items, merged into one output of `type`, a chunk at a time.
  public func bytes(from items: [ItemProvider], as type: ContentType, options: TransferOptions = TransferOptions())
    -> RecordStream<Data>
  {
    RecordStream { queue in
      let transfer = try await TransferOrder(items, to: .bytes(type), using: graphs, options: options).prepared()
      return try await transfer.offload { try transfer.stream { try queue.send(Data($0)) } }
    }
  }

  /// Writes the item as a file of `type`, which appears whole or not at all.
  @discardableResult
  public func write(
    _ item: ItemProvider, to url: URL, as type: ContentType, options: TransferOptions = TransferOptions()
  ) async throws -> TransferReport {
    try await write([item], to: url, as: type, options: options)
  }

  /// Writes the items, merged, as one file of `type`.
  ///
  /// The file appears whole or not at all, so it may be one of the inputs. A device or a pipe gets its bytes only
  /// once they are complete.
  ///
  /// - Throws: ``TransferError`` as ``data(from:as:options:)-([ItemProvider],_,_)`` does, or if the file cannot be written.
  @discardableResult
  public func write(
    _ items: [ItemProvider], to url: URL, as type: ContentType, options: TransferOptions = TransferOptions()
  ) async throws -> TransferReport {
    let transfer = try await TransferOrder(items, to: .bytes(type), using: graphs, options: options).prepared()
    let file = try OutputFile(url)
    defer { file.discard() }
    let report = try await transfer.offload {
      let report = try transfer.write { _ in file.sink() }
      try file.prepare()
      try options.beforeCommit(report)
      return report
    }
    try file.commit()
    return report
  }

  /// Writes a file of `type` for each record into `folder`, which is made if its parent exists.
  ///
  /// Files are named after their records, never replace one that is there, and appear together or not at all. The
  /// report's notes say which names were taken.
  ///
  /// - Returns: The files, in the order of their records.
  /// - Throws: ``TransferError`` as ``write(_:to:as:options:)-([ItemProvider],_,_,_)`` does.
  public func split(
    _ items: [ItemProvider], into folder: URL, as type: ContentType, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<[URL]> {
    let transfer = try await TransferOrder(items, to: .bytes(type), splits: true, using: graphs, options: options)
      .prepared()
    return try await transfer.write(into: OutputFolder(folder, extensions: transfer.extensions), name: nil)
  }

  /// Lends `body` a file that holds the item as `type`, named after its suggested name.
  ///
  /// The file is removed when `body` returns or throws. Apple's counterpart is `loadFileRepresentation`.
  ///
  /// - Throws: ``TransferError`` as ``write(_:to:as:options:)-([ItemProvider],_,_,_)`` does, or whatever `body` throws.
  nonisolated(nonsending) public func withFile<Output>(
    from item: ItemProvider, as type: ContentType, options: TransferOptions = TransferOptions(),
    _ body: nonisolated(nonsending) (URL) async throws -> Output
  ) async throws -> Loaded<Output> {
    let transfer = try await TransferOrder([item], to: .bytes(type), using: graphs, options: options).prepared()
    let url = FileManager.default.temporaryDirectory.appending(component: String(OpenFile.uniqueName().dropFirst()))
    let folder = try OutputFolder(url, extensions: transfer.extensions, isPrivate: true)
    defer { try? FileManager.default.removeItem(at: url) }
    let files = try await transfer.write(into: folder, name: item.suggestedName)
    return Loaded(value: try await body(files.value[0]), report: files.report)
  }
}

extension PreparedTransfer {
  fileprivate func write(into folder: OutputFolder, name: String?) async throws -> Loaded<[URL]> {
    do {
      let report = try await offload {
        var report = try write { folder.sink(named: $0 ?? name, fallback: splits ? "record" : "item") }
        report.note(takenNames: folder.takenNames)
        try options.beforeCommit(report)
        return report
      }
      return Loaded(value: try folder.commit(), report: report)
    } catch {
      folder.discard()
      throw error
    }
  }
}

extension TransferReport {
  /// An older file may have what the new one was written to leave out, so nobody must take it for the new one.
  fileprivate mutating func note(takenNames names: [String]) {
    guard !names.isEmpty else { return }
    let older = Noun("older file").counting(names.count)
    let listed = names.map { "'\($0)'" }.abridged
    notes.append("names were taken, so new files got numbers; the folder still has \(older) beside them: \(listed)")
  }
}
