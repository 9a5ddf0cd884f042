import FerryBasics
@_spi(Plugins) import FerryGist

extension Inspection {
  /// Holds what became of a record against what `handlers` declare and have reported.
  mutating func compare(_ record: any Sendable, with result: Trial, after handlers: [Handler]) {
    guard let arrived = result.records.first else {
      if handlers.count > 1 && !result.reported.contains(.record) {
        note(.fidelity, handlers, "no record comes back, and none is reported as skipped")
      }
      return
    }
    let isWhole = handlers.allSatisfy { $0.fidelity.keepsTheRest && $0.fidelity.fates.isEmpty }
    if isWhole, handlers.count > 1, result.reported.isEmpty,
      result.records.count > 1 || Self.areEqual(record, arrived) == false
    {
      note(.fidelity, handlers, "it promises to keep everything, but the record comes back changed")
    }
    // A converter that keeps everything may hold it in any form, and in several records.
    guard let before = record as? any FacetedRecord, let after = arrived as? any FacetedRecord,
      handlers.count > 1 || !handlers[0].fidelity.keepsTheRest
    else { return }
    for facet in before.facets.subtracting(possibleFacets(of: before)).subtracting(ownFacets(of: handlers))
      .sorted()
    {
      note(.declarations, handlers, "the record holds '\(facet)', which is not among its type's possibleFacets")
    }
    checkLosses(from: before, to: after, reported: result.reported, handlers)
    checkInventions(from: before, to: after, reported: result.reported, handlers)
  }

  /// A converter that keeps everything must show each facet in what it makes, or give it back by its inverse.
  mutating func checkClaimOfEverything(by converter: Handler, on record: any Sendable, made: Trial, back: Trial?) {
    func facets(in trial: Trial?) -> Set<Facet> {
      Set((trial?.records ?? []).flatMap { ($0 as? any FacetedRecord)?.facets ?? [] })
    }
    guard converter.fidelity.keepsTheRest, back != nil || made.records.first is any FacetedRecord else { return }
    let unseen = facets(in: Trial(records: [record])).subtracting(facets(in: made)).subtracting(facets(in: back))
    for facet in unseen.subtracting(made.reported).sorted() where converter.fidelity.fate(of: facet) == .kept {
      note(.fidelity, [converter], "it promises to keep everything, but nothing shows that '\(facet)' arrives")
    }
  }

  private mutating func checkLosses(
    from before: any FacetedRecord, to after: any FacetedRecord, reported: Set<Facet>, _ handlers: [Handler]
  ) {
    let comparison = Arrival(before, after)
    let held = before.facets.union(comparison.heldFacets)
    let present = after.facets
    let changed = changedGistFacets(before, after, handlers)
    // A report on what the record does not hold, such as its encoding, may be about any of its values.
    let isReportOnHeld = reported.isSubset(of: held)
    // So may a report on a whole facet be about the parts of another: a track's points have links too.
    let isReportOnParts = reported.allSatisfy { $0.whole != nil }
    for facet in held.sorted() where !reported.contains(where: facet.isWithin) {
      let comparesValues = isReportOnHeld && (facet.whole == nil || isReportOnParts)
      let whole = facet.whole ?? facet
      guard possibleFacets(of: after).contains(whole) || isOfUnstatedType(after, like: before) else { continue }
      var fault = comparesValues && !takesInOthers(facet, handlers) ? comparison.fault(in: facet) : nil
      if changed.contains(facet) { fault = "changes" }
      if !present.contains(whole) { fault = facet == whole ? "does not arrive" : nil }
      let fates = handlers.map { $0.fidelity.fate(of: facet) }
      if let fault, fates.allSatisfy({ $0 == .kept || $0 == .atRisk }) {
        note(.fidelity, handlers, "'\(facet)' is declared kept, but \(fault); declare the loss, or report it")
      } else if fault == nil, comparesValues, fates[0] == .dropped, present.contains(facet),
        !isMadeAnew(facet, by: handlers)
      {
        note(.fidelity, handlers, "'\(facet)' is declared dropped, but arrives; add it to what is kept")
      }
    }
  }

  private mutating func checkInventions(
    from before: any FacetedRecord, to after: any FacetedRecord, reported: Set<Facet>, _ handlers: [Handler]
  ) {
    // A converter may derive facets of its own type from others, as a name's parts from the name.
    let isDerived = handlers[0].output.contentType == nil
    guard handlers.count == 1 || !isDerived else { return }
    // A value may have gone into another place, as a name into the notes. That it left its own is checked as a loss.
    func isMoved(into facet: Facet) -> Bool {
      let moved = before.fields.filter { reported.contains($0.facet) || !after.fields.contains($0) }.map(\.value)
      let values = after.fields.filter { $0.facet == facet }.map(\.value)
      return !values.isEmpty && values.allSatisfy(moved.contains)
    }
    let shared = possibleFacets(of: before).union(Gist.commonFacets)
    let comparable = isDerived ? after.facets.intersection(shared) : after.facets
    for facet in comparable.subtracting(before.facets).subtracting(reported).sorted()
    where !isMadeAnew(facet, by: handlers) && !isMoved(into: facet) {
      note(.fidelity, handlers, "'\(facet)' appears from nowhere; declare it as invented, or report it")
    }
  }

  /// Of a type that does not say, only those of this record are known.
  private func possibleFacets(of record: any FacetedRecord) -> Set<Facet> {
    let stated = type(of: record).possibleFacets
    return stated == [.unknown] ? record.facets : stated
  }

  /// Whether a type that does not say which facets it can hold is that of the sample, and so can hold what that does.
  private func isOfUnstatedType(_ record: any FacetedRecord, like sample: any FacetedRecord) -> Bool {
    type(of: record).possibleFacets == [.unknown] && type(of: record) == type(of: sample)
  }

  /// A plugin may have facets of its own in another module's record, which cannot list them.
  private func ownFacets(of handlers: [Handler]) -> [Facet] {
    resolver.catalog.handlers.filter { $0.isReaderOrWriter && $0.plugin == handlers[0].plugin }.flatMap(
      \.fidelity.fates.keys)
  }

  private func isMadeAnew(_ facet: Facet, by handlers: [Handler]) -> Bool {
    handlers.contains {
      $0.fidelity.invented.contains(facet) || $0.fidelity.fates.values.contains(.folded(into: facet))
    }
  }

  /// A summary takes in whatever else its handlers have no place for, and so does any facet that others are folded into.
  private func takesInOthers(_ facet: Facet, _ handlers: [Handler]) -> Bool {
    let isText = handlers[0].output == .records(RecordType(String.self))
    return (facet == .summary && isText)
      || handlers.contains { $0.fidelity.fates.values.contains(.folded(into: facet)) }
  }

  /// A record without fields shows only which facets it has. Its gist also shows their values.
  private func changedGistFacets(_ before: any FacetedRecord, _ after: any FacetedRecord, _ handlers: [Handler])
    -> Set<Facet>
  {
    let isRenamed = handlers.count == 1 && after is Gist && before.recordName ?? after.recordName != after.recordName
    let renamed = Set<Facet>(holding: [.name: isRenamed && after.recordName != nil])
    guard let (old, isOldPure) = gist(of: before), let (new, isNewPure) = gist(of: after) else { return renamed }
    let isSummaryPure =
      isOldPure && isNewPure && !takesInOthers(.summary, handlers) && !isMadeAnew(.summary, by: handlers)
    return renamed.union(
      Set(holding: [
        .name: old.name != new.name, .coordinate: old.coordinate != new.coordinate, .link: old.link != new.link,
        .image: old.image != new.image, .summary: isSummaryPure && old.summary != new.summary,
      ]))
  }

  private func gist(of record: any Sendable) -> (Gist, isPure: Bool)? {
    if let gist = record as? Gist { return (gist, true) }
    let ends: [Node] = [.records(RecordType(type(of: record))), .records(RecordType(Gist.self))]
    guard let converter = resolver.catalog.handlers.first(where: { [$0.input, $0.output] == ends }),
      let gist = (try? converter.trial(Trial(records: [record])))?.records.first as? Gist
    else { return nil }
    return (gist, !isMadeAnew(.summary, by: [converter]))
  }
}

extension Handler {
  fileprivate var isReaderOrWriter: Bool { (input.contentType == nil) != (output.contentType == nil) }
}
