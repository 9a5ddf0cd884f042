@_spi(Plugins) import FerryBasics

/// The sums from which a report gets its words. Those of several transfers add up, which their words would not.
struct Totals: Sendable {
  var recordsRead: Int = 0
  var recordsWritten: Int = 0
  var recordsMerged: Int = 0
  var merges: [TransferReport.Merge] = []
  var recordsEdited: Int = 0
  /// The rows that have gone from one kind of table to another, without becoming records.
  var rowCount: Int = 0
  /// What each circle has hidden.
  var hidden: [Census] = []
  var kindsRead: Census = Census()
  /// The records inside those that were read.
  var kindsContained: Contents = Contents()
  var kindsFiltered: Census = Census()
  var kindsWritten: Census = Census()
  var verified: TransferReport.Verification?
  var hasReader: Bool = false
  var notes: [String] = []
  /// What the inputs are called.
  var inputs: [String] = []
  var tally: LossTally

  func report(steps: [Route.Step]) -> TransferReport {
    if recordsRead == 0, recordsWritten == 0, rowCount > 0 { return countingRows.report(steps: steps) }
    return TransferReport(
      steps: steps, recordsRead: recordsRead, recordsWritten: recordsWritten, recordsFiltered: kindsFiltered.total,
      recordsMerged: recordsMerged, merges: merges, recordsEdited: recordsEdited, hidden: hidden.indices.map(hiding),
      losses: tally.losses, notes: notes, overview: overview, verified: verified, totals: Uncompared(self))
  }

  mutating func add(_ other: Totals) {
    recordsRead += other.recordsRead
    recordsWritten += other.recordsWritten
    recordsMerged += other.recordsMerged
    merges += other.merges
    recordsEdited += other.recordsEdited
    rowCount += other.rowCount
    for (circle, census) in other.hidden.enumerated() {
      if circle < hidden.count { hidden[circle].add(census) } else { hidden.append(census) }
    }
    kindsRead.add(other.kindsRead)
    kindsContained.add(other.kindsContained)
    kindsFiltered.add(other.kindsFiltered)
    kindsWritten.add(other.kindsWritten)
    hasReader = hasReader || other.hasReader
    inputs += other.inputs
    notes = (notes + other.notes).withoutRepeats
    tally.add(other.tally)
    guard let more = other.verified else { return }
    verified = TransferReport.Verification(
      records: more.records + (verified?.records ?? 0), values: more.values + (verified?.values ?? 0))
  }

  private var countingRows: Totals {
    var totals = self
    totals.rowCount = 0
    totals.recordsRead = rowCount
    totals.recordsWritten = rowCount
    totals.kindsRead.add("row", count: rowCount)
    totals.kindsWritten.add("row", count: rowCount)
    return totals
  }

  private func hiding(ofCircle index: Int) -> TransferReport.Hiding {
    let census = hidden[index]
    let position = hidden.count == 1 ? "the given position" : "position \(index + 1) of the \(hidden.count) given"
    var words = "hid \(census) near \(position)"
    if census.total == 0 { words = "hid nothing, because no position in the input is near \(position)" }
    return TransferReport.Hiding(count: census.total, description: words)
  }

  private var overview: String {
    var read = kindsRead.entries.map { $0.noun.counting($0.count) }
    if read.isEmpty { read = ["no records"] }
    if let holder = kindsContained.holder {
      read[kindsRead.entries.firstIndex { $0.noun == holder } ?? 0] += " with \(kindsContained.kinds)"
    }
    // Records that do not say what they are have not become contacts by being written as such.
    let knowsKindsRead = kindsRead.entries.contains { $0.noun != .record }
    let knowsKindsWritten = knowsKindsRead && recordsWritten > 0 && kindsWritten.total == recordsWritten
    let written = knowsKindsWritten ? kindsWritten.description : recordsWritten.withDigitGroups
    var deeds = ["read \(read.listed)"]
    if kindsFiltered.total > 0 { deeds.append("left out \(kindsFiltered)") }
    if recordsMerged > 0 { deeds.append("merged \(Noun("duplicate").counting(recordsMerged))") }
    if recordsEdited > 0 { deeds.append("edited \(recordsEdited.withDigitGroups)") }
    let needsComma = read.count > 1 || deeds.count > 1
    return "\(deeds.joined(separator: ", "))\(needsComma ? "," : "") and wrote \(written)"
  }
}

extension TransferReport {
  /// One report for several transfers.
  package init(adding reports: [TransferReport], besides unreadFiles: [Loss.Example], exampleLimit: Int) {
    var sum = Totals(tally: LossTally(exampleLimit: exampleLimit))
    for file in unreadFiles { sum.tally.add(.skipped, .unreadFile) { file } }
    for totals in reports.compactMap(\.totals.value) { sum.add(totals) }
    self = sum.report(steps: reports.flatMap(\.steps).withoutRepeats)
  }

  /// Whether anything of an input was dropped or skipped. A part of one is called as in `export.zip(ride.fit)`.
  package func hasShortened(input label: String) -> Bool {
    guard losses.contains(where: { $0.kind == .dropped || $0.kind == .skipped }) else { return false }
    let files = totals.value?.tally.shortenedFiles ?? []
    return files.contains(nil) || files.contains { $0 == label || $0?.hasPrefix(label + "(") == true }
  }

  /// Whether any step has taken an input apart into records.
  package var hasReadRecords: Bool { totals.value?.hasReader ?? false }

  /// What the inputs held.
  package var kindsRead: Census { totals.value?.kindsRead ?? Census() }
}
