@_spi(Plugins) import FerryKit

extension Command {
  static let diff: Command = Command(
    name: "diff", operands: "SOURCE... RESULT", operandCount: 2...Int.max,
    summary: "Say what of the sources is missing or changed in the result, and what that adds",
    options: [
      .within, .ignore, .json("Print an object with same, missing, added and changed"), .limit, .formatOption,
      .everyDifference,
    ],
    details: """
      The files may be of any formats, and a SOURCE may be a folder.
      The order of records is no difference, and nor is spelling. A source that could not be read is one.
      Several records of the sources may meet in one of the result, as after --unique.
      The exit status is 0 if nothing differs, and 3 if something does.
      """,
    examples: [
      ("diff ride.fit theirs.gpx", "What did another converter lose?"),
      ("diff ride.gpx ride.kml --within 1m --ignore points.time", "The same, but for rounding and the times"),
      ("diff google.csv phone.vcf all.vcf", "Is everybody in the merged book?"),
    ]
  ) { session, arguments in
    guard arguments.operands.count(where: { $0 == "-" }) <= 1 else {
      throw UsageError("standard input can be read only once", command: "diff")
    }
    let options = try session.options(from: arguments, of: "diff")
    let comparison: RecordComparison
    do {
      comparison = try await session.compare(arguments.operands, allowing: try .init(arguments), options)
    } catch let error as TransferError {
      throw error.namingFlags
    }
    if arguments.has(.json()) {
      try session.console.print(String(decoding: try comparison.json(), as: UTF8.self))
    } else {
      try session.console.print(comparison.text(listsAll: arguments.has(.everyDifference)))
    }
    return comparison.isSame ? 0 : 3
  }
}

extension Session {
  /// Compares the last of the operands with the others.
  fileprivate func compare(
    _ operands: [String], allowing tolerance: RecordComparison.Tolerance, _ options: TransferOptions
  )
    async throws -> RecordComparison
  {
    let resultPath = operands[operands.count - 1]
    let files = try InputFile.all(in: operands.dropLast(), without: [resultPath]).filter { $0.obstacle != .isOutput }
    var sources: [ItemProvider] = []
    var unread: [(path: String, obstacle: String)] = []
    for file in files {
      guard file.obstacle == nil else {
        unread.append((file.path, "the folder cannot be opened"))
        continue
      }
      let item = try item(at: file.path, options: options)
      let type = item.types.first ?? .data
      if file.isNamed || resolver.readings(of: item).contains(where: \.isCertain) {
        sources.append(try readable(item))
      } else if type.isOfData || (!resolver.readings(of: item).isEmpty && !type.conforms(to: .image)) {
        unread.append((file.path, "it is \(type.nameForPeople.withArticle) in which Ferry knows no records"))
      } else {
        console.warn("\(tool): passed over \(file.path) (\(type.nameForPeople))")
      }
    }
    guard !sources.isEmpty else { throw TransferError(.noRecords, "found no source that holds records") }
    let result = try readable(item(at: resultPath, options: options))
    var comparison: RecordComparison
    do {
      comparison = try await resolver.compare(sources, with: result, allowing: tolerance, options: options)
    } catch let error as TransferError {
      try await requireRecords(in: sources + [result], options)
      throw error
    }
    if files.count == 1, FileManager.default.contentsEqual(atPath: files[0].path, andPath: resultPath) {
      comparison.passOverUnread()
    }
    for (path, obstacle) in unread { comparison.addUnread(at: Location(file: path), because: obstacle) }
    return comparison
  }

  /// Where no format says what the items hold, one that has no records is refused as that, and not for a guessed family.
  private func requireRecords(in items: [ItemProvider], _ options: TransferOptions) async throws {
    guard !items.flatMap(resolver.readings).contains(where: \.isCertain) else { return }
    _ = try await resolver.survey(items.filter(\.canBeReadAgain), options: options)
  }

  private func readable(_ item: ItemProvider) throws -> ItemProvider {
    guard !resolver.readings(of: item).isEmpty else { throw cannotRead(item) }
    return item
  }
}

extension RecordComparison.Tolerance {
  fileprivate init(_ arguments: Arguments) throws {
    let names = arguments.values(of: .ignore).flatMap { $0.split(separator: ",").compactMap(\.trimmed.nonBlank) }
    self.init(ignoredFields: Set(names))
    guard let text = arguments[.within] else { return }
    guard let metres = text.lengthInMetres, metres >= 0 else {
      throw UsageError("--within needs a distance, such as 1m or 50cm, and not '\(text.excerpt)'", command: "diff")
    }
    distance = metres
  }
}

extension RecordComparison {
  /// The entries, and then their counts.
  fileprivate func text(listsAll: Bool) -> String {
    var sum = overview
    let shown = listsAll ? lines : briefLines
    if !listsAll, shown.count < lines.count { sum += " (-v lists them all)" }
    return (shown.map { $0.lines.joined(separator: " ") } + [sum]).joined(separator: "\n")
  }
}
