@_spi(Plugins) import FerryBasics

/// Holds the differences between a transfer's input and its output against its report.
struct Verdict {
  /// A loss, with how many more records it can account for.
  private struct Allowance {
    let sum: LossSum
    /// Whether it names its fields as the compared records do, and so covers no others.
    let isExact: Bool
    /// Whether no field falls under its facet, as none does under that of a version's peculiarities.
    let isOfNoField: Bool
    var remaining: Int
  }

  /// The differences that the report does not name, and that no step had warned of.
  private(set) var unnamed: RecordComparison = RecordComparison()
  /// What was found where the report had only said that something may have been dropped.
  private(set) var findings: [RecordAccount] = []

  private var allowances: [Allowance]
  private let fidelities: [Fidelity]
  private let hasUnseenLosses: Bool
  private let droppedTexts: Set<String>
  private let hasEdits: Bool
  private let isAbridged: Bool

  /// - Parameters:
  ///   - comparison: How the output differs from the input.
  ///   - account: The books of the transfer.
  ///   - sources: The input's records.
  ///   - skippedCount: How many of those the report says were skipped.
  init(
    on comparison: RecordComparison, against account: TransferAccount, of sources: [ComparedRecord], skippedCount: Int
  ) {
    let sums = account.tally.sorted
    let ofFields = sums.filter { $0.facet != .unknown && $0.facet != .record }
    allowances = Self.allowances(for: ofFields, in: comparison, among: sources)
    fidelities = account.fidelities
    hasUnseenLosses = sums.contains { $0.facet == .unknown }
    droppedTexts = account.tally.evidence?.droppedTexts ?? []
    hasEdits = account.hasEdits
    isAbridged = account.isAbridged
    judgeRecords(in: comparison, skippedCount: skippedCount)
    for entry in comparison.changed { judge(entry) }
  }

  private static func allowances(for sums: [LossSum], in comparison: RecordComparison, among sources: [ComparedRecord])
    -> [Allowance]
  {
    func mayBeExact(_ sum: LossSum) -> Bool { !sum.coversFacet && sum.kind != .invented }

    var differingFacets: Set<Facet> = []
    var differingNames: Set<String> = []
    for difference in comparison.changed.lazy.flatMap(\.differences) {
      differingFacets.insert(difference.field.facet)
      differingNames.insert(difference.field.name)
    }
    // Only a loss that could account for a difference needs a look at the sources.
    let needed = sums.filter { differingFacets.contains($0.facet) || !differingNames.isDisjoint(with: $0.fieldNames) }
    // What those name and no source has had so far. The first few records mostly have it all.
    var unmetNames = Set(needed.filter(mayBeExact).flatMap(\.fieldNames))
    var unmetFacets = Set(needed.map(\.facet))
    for source in sources where !unmetNames.isEmpty || !unmetFacets.isEmpty {
      for field in source.fields {
        unmetNames.remove(field.name)
        unmetFacets.remove(field.facet)
        if let topic = field.topic { unmetNames.remove(topic.name) }
      }
      for detail in source.detailed?.formatDetails ?? [] { unmetNames.remove(detail.name) }
      source.forgetFields()
    }
    return sums.map { sum in
      let isExact = mayBeExact(sum) && unmetNames.isDisjoint(with: sum.fieldNames)
      return Allowance(sum: sum, isExact: isExact, isOfNoField: unmetFacets.contains(sum.facet), remaining: sum.count)
    }
  }

  private var unverifiedSteps: [Fidelity] { fidelities.filter(\.isUnverified) }

  /// What was approximated may have become a record of its own, as a route's named point does on a course.
  private var hasApproximated: Bool { allowances.contains { $0.sum.kind == .approximated } }

  private mutating func judgeRecords(in comparison: RecordComparison, skippedCount: Int) {
    if comparison.missing.count > skippedCount {
      if unverifiedSteps.contains(where: { !$0.keepsTheRest }) {
        findings += comparison.missing.dropFirst(skippedCount).map { $0.account(.skipped) }
      } else {
        unnamed.missing = comparison.missing
      }
    }
    let added = hasApproximated ? comparison.addedFromNowhere : comparison.added
    if unverifiedSteps.isEmpty {
      unnamed.added = added
    } else {
      findings += added.map { $0.account(.invented) }
    }
  }

  private mutating func judge(_ entry: RecordComparison.Entry) {
    var used: Set<Int> = []
    var named: [FieldDifference] = []
    var others: [FieldDifference] = []
    for difference in entry.differences where !difference.isRestated && !followsStages(difference, in: entry) {
      // A loss accounts for as many records as it counts. What a file says of itself is no record.
      let index = allowances.indices.first { index in
        names(difference, allowances[index]) && (allowances[index].remaining > 0 || entry.sourceCount == 0)
      }
      if let index {
        used.insert(index)
        named.append(difference)
      } else {
        others.append(difference)
      }
    }
    if entry.sourceCount > 0 {
      for index in used { allowances[index].remaining -= 1 }
    }
    let notes = entry.differences.compactMap(\.gainedNotes)
    others.removeAll { follows($0, from: named) || $0.isShown(in: notes) }
    if entry.hasGainedParts && hasApproximated { others.removeAll { $0.kind == .added } }

    var lie = entry
    lie.differences = others.filter { !wasWarnedOf($0) }
    if !lie.differences.isEmpty { unnamed.changed.append(lie) }
    var account = RecordAccount(location: entry.locations.first ?? Location(), name: entry.name, kind: entry.kind)
    for difference in others where wasWarnedOf(difference) {
      let field = difference.harmedField
      account.note(.init(kind: difference.lossKind, facet: field.facet, fields: [field], detail: difference.detail))
    }
    if !account.entries.isEmpty { findings.append(account) }
  }

  /// Whether a difference is in what the writer has made follow a stage, and so is not in the records that it got.
  private func followsStages(_ difference: FieldDifference, in entry: RecordComparison.Entry) -> Bool {
    let field = difference.field
    // A header's bounds are those of the records that stay, and a folder may have lost all of its own.
    let isOfHeader = entry.sourceCount == 0 && (field.role == .fileDetail || difference.kind == .added)
    // The rest of a file follows an edit, as its events do a shift of the times.
    let isOfRest = field.topic != nil && field.facet.whole == nil
    return (isAbridged && isOfHeader) || (hasEdits && isOfRest)
  }

  private func names(_ difference: FieldDifference, _ allowance: Allowance) -> Bool {
    let (sum, field) = (allowance.sum, difference.field)
    let isListed = sum.fieldNames.contains(field.name)
    // What has happened to the positions of a line says nothing of its heart rates, unless all of it has gone.
    let isOfWhole =
      field.facet.isWithin(sum.facet) && (sum.coversFacet || isListed || sum.isOfParts || sum.kind == .invented)
    // A line's points have links and types too, which a writer reports as those of a waypoint.
    let isOfPoints = field.topic.map { $0.name != field.name } == true && field.facet.whole != nil && sum.coversFacet
    // A record that lists no fields does not say which facet a property falls under.
    guard
      field.facet == sum.facet || isOfWhole || isOfPoints || field.facet == .unknown
        || (isListed && allowance.isOfNoField)
    else { return false }
    if sum.kind == .invented {
      return difference.kind != .missing && (difference.kind == .added || field.isSeries || isListed)
    }
    if sum.kind == .dropped && difference.kind == .added { return false }
    guard allowance.isExact, field.facet == sum.facet, difference.kind != .added else { return true }
    return isListed || sum.fieldNames.contains(String(field.name.prefix { $0 != "." }))
  }

  /// Whether a difference is only the other side of one that the report names.
  private func follows(_ difference: FieldDifference, from named: [FieldDifference]) -> Bool {
    if difference.kind == .added, difference.field.role == .fileDetail { return true }
    if difference.kind == .missing {
      let isMoved = named.contains { other in
        guard let text = difference.field.value.text else { return other.replacement == difference.field.value }
        return other.replacement?.text?.containsBytes(of: text.withoutLayout) == true
      }
      return isMoved || difference.field.value.spelling.map(droppedTexts.contains) == true
    }
    if difference.kind == .added, difference.field.value.text?.isColour == true {
      // A colour had a name and now has its digits, or was that of the whole file.
      if hasApproximated, named.contains(where: { $0.kind == .missing }) { return true }
      if difference.field.value.spelling.map(droppedTexts.contains) == true { return true }
    }
    if difference.isOnlyOfUnprintables {
      return allowances.contains { $0.sum.kind != .dropped && $0.sum.coversFacet }
    }
    guard difference.onlyAdds else { return false }
    let isCarrier = fidelities.contains { $0.fates.values.contains(.folded(into: difference.field.facet)) }
    // A value may have gone into another place, as a name into the notes.
    let notes = difference.gainedNotes.map { [$0] } ?? []
    return isCarrier || named.contains { $0.isShown(in: notes) }
      || named.contains { $0.kind != .added && Closeness().holds($0.field.value, difference.field.value) }
  }

  /// Whether a step that nobody can see into has not promised to keep the field.
  private func wasWarnedOf(_ difference: FieldDifference) -> Bool {
    guard hasUnseenLosses else { return false }
    guard !unverifiedSteps.isEmpty else { return difference.field.facet == .unknown }
    return difference.kind == .added || unverifiedSteps.contains { $0.fate(of: difference.field.facet) != .kept }
  }
}

extension RecordComparison {
  /// The added records that were not split off others: they have no value that another record has lost.
  fileprivate var addedFromNowhere: [Entry] {
    guard !added.isEmpty else { return [] }
    let losses = changed.flatMap(\.differences).filter { $0.kind != .added }
    let lostValues = Set(losses.flatMap(\.field.value.singleValues))
    return added.filter { lostValues.isDisjoint(with: $0.addedValues) }
  }
}

extension RecordComparison.Entry {
  /// The account of a whole record that was skipped, or made up.
  fileprivate func account(_ harm: Loss.Kind) -> RecordAccount {
    var account = RecordAccount(location: locations.first ?? Location(), name: name, kind: kind)
    account.note(RecordAccount.Entry(kind: harm, facet: .record, detail: "found by reading the output back"))
    return account
  }
}

extension FieldDifference {
  /// The result's summary, if it is not the source's.
  fileprivate var gainedNotes: String? {
    guard field.facet == .summary, kind != .missing else { return nil }
    return (replacement ?? field.value).text
  }

  /// Whether a missing value stands in the notes, as the facts of a cache do in plain text.
  fileprivate func isShown(in notes: [String]) -> Bool {
    guard kind == .missing, let spelling = field.value.spelling else { return false }
    return notes.contains { $0.withoutLayout.containsBytes(of: spelling.withoutLayout) }
  }

  /// Whether a text has changed only in characters that some formats cannot hold. Those are reported once for a file.
  fileprivate var isOnlyOfUnprintables: Bool {
    func printable(_ text: String) -> [Unicode.Scalar] {
      text.unicodeScalars.filter { $0 > " " && !("\u{FFFD}"..."\u{FFFF}").contains($0) }
    }
    guard let own = field.value.text, let other = replacement?.text else { return false }
    let hasUnprintables = own.unicodeScalars.contains {
      ($0 < " " && !$0.isSpace) || $0 == "\u{FFFE}" || $0 == "\u{FFFF}"
    }
    return hasUnprintables && printable(own) == printable(other)
  }
}
