@_spi(Plugins) import FerryKit

extension Command {
  static let diff: Command = Command(
    name: "diff", operands: "SOURCE... RESULT", operandCount: 2...Int.max,
    summary: "Say what of the sources is missing or changed in the result, and what that adds",
    options: [
      .json("Print an object with same, missing, added and changed"), .limit, .formatOption,
    ],
    details: """
      The files may be of any formats, and a SOURCE may be a folder. Order is no difference, and nor is spelling.
      Several records of the sources may meet in one of the result, as after --unique.
      The exit status is 0 if nothing differs, and 3 if something does.
      """,
    examples: [
      ("diff ride.fit theirs.gpx", "What did another converter lose?"),
      ("diff google.csv phone.vcf all.vcf", "Is everybody in the merged book?"),
    ]
  ) { session, arguments in
    guard arguments.operands.count(where: { $0 == "-" }) <= 1 else {
      throw UsageError("standard input can be read only once", command: "diff")
    }
    let options = try session.options(from: arguments, of: "diff")
    let resultPath = arguments.operands[arguments.operands.count - 1]
    let comparison: RecordComparison
    do {
      let files = try InputFile.all(in: arguments.operands.dropLast(), without: [resultPath])
      let sources = try files.compactMap { try session.comparableItem(at: $0.path, isNeeded: $0.isNamed, options) }
      guard !sources.isEmpty, let result = try session.comparableItem(at: resultPath, isNeeded: true, options) else {
        throw TransferError(.noRecords, "found no source that holds records")
      }
      comparison = try await session.resolver.compare(sources, with: result, options: options)
    } catch let error as TransferError {
      throw error.namingFlags
    }
    let text = arguments.has(.json()) ? String(decoding: try comparison.json(), as: UTF8.self) : comparison.text
    try session.console.print(text)
    return comparison.isSame ? 0 : 3
  }
}

extension Session {
  /// The item of a file, unless that only stands in a folder and holds no records for sure, as a photo does.
  fileprivate func comparableItem(at path: String, isNeeded: Bool, _ options: TransferOptions) throws -> ItemProvider? {
    let item = try item(at: path, options: options)
    let readings = resolver.readings(of: item)
    guard isNeeded || readings.contains(where: \.isCertain) else {
      console.warn("\(tool): passed over \(path) (\((item.types.first ?? .data).nameForPeople))")
      return nil
    }
    guard !readings.isEmpty else { throw cannotRead(item) }
    return item
  }
}

extension RecordComparison {
  /// The entries, and then their counts.
  fileprivate var text: String {
    guard !isSame else { return "nothing differs in \(Noun.record.counting(sameCount))" }
    let counts = [
      (sameCount, "the same"), (changed.count, "changed"), (missing.count, "missing"), (added.count, "added"),
    ]
    let sum = counts.filter { $0.0 > 0 }.map { "\($0.withDigitGroups) \($1)" }.joined(separator: ", ")
    return (lines.map { $0.lines.joined(separator: " ") } + [sum]).joined(separator: "\n")
  }
}
