@_spi(Plugins) import FerryBasics

/// What has happened to one record so far. It travels with the record and is settled on arrival, because a later
/// step can change the account: an approximated facet may yet be dropped, and the whole record skipped.
struct RecordAccount {
  struct Entry {
    var kind: Loss.Kind
    let facet: Facet
    var fields: [RecordField] = []
    var detail: String?
    /// The facet that this one was folded into.
    var carrier: Facet?
    /// What the record was when this happened to it.
    var recordKind: Noun?
    /// The files that had the values, if the record was merged of several.
    var sources: [String?]?
  }

  private static let usualEntryCount: Int = 8

  var location: Location
  var recordName: String?
  /// What the record is or, if it does not say, what it was made of.
  var recordKind: Noun?
  var isOfHeader: Bool
  var isEdited: Bool = false
  var doubts: Doubts = Doubts()
  /// What it was in the input, which is what to call it if it goes no further.
  var kindAsRead: Noun?
  private(set) var entries: [Entry] = []
  /// Facets that the record has only because others were folded into them.
  private var carriers: Set<Facet> = []

  init(location: Location, name: String? = nil, kind: Noun? = nil, isOfHeader: Bool = false) {
    self.location = location
    recordName = name
    recordKind = kind
    self.isOfHeader = isOfHeader
  }

  /// Notes a loss, once for each kind and facet.
  mutating func note(_ entry: consuming Entry) {
    // This runs for each loss of each record, and an index copies no entry.
    for index in entries.indices where entries[index].facet == entry.facet && entries[index].kind == entry.kind {
      entries[index].detail = entries[index].detail ?? entry.detail
      entries[index].fields += entry.fields
      return
    }
    if entry.recordKind == nil { entry.recordKind = recordKind ?? .record }
    if entries.isEmpty { entries.reserveCapacity(Self.usualEntryCount) }
    entries.append(entry)
  }

  /// Accounts for a record passing through a step.
  ///
  /// - Parameters:
  ///   - facets: What the record holds.
  ///   - fidelity: What the step declares.
  ///   - record: The record, which is asked for its fields at most once, and only if something may be lost.
  mutating func pass(_ facets: Set<Facet>, through fidelity: Fidelity, of record: TrackedRecord) {
    // Losing what was never in the input is no loss.
    var madeUp = carriers
    for entry in entries where entry.kind == .invented { madeUp.insert(entry.facet) }
    if !entries.isEmpty { reviseEntries(for: fidelity) }
    var fields = fidelity.harmsParts ? record.faceted?.fields : nil
    let parts = (fields ?? []).map(\.facet).filter { part in
      part.whole.map { fidelity.fate(of: $0) != fidelity.fate(of: part) } ?? false
    }
    let hasPartsNoted =
      !parts.isEmpty || entries.contains { $0.facet.whole != nil } || facets.contains { $0.whole != nil }
    let held = parts.isEmpty ? facets : facets.union(parts)
    for facet in held {
      let fate = fidelity.fate(of: facet)
      guard fate.isLoss else { continue }
      if case .folded(let carrier) = fate, !facets.contains(carrier) { carriers.insert(carrier) }
      guard !madeUp.contains(facet), var entry = Self.entry(for: facet, with: fate) else { continue }
      if !fidelity.reasons.isEmpty { entry.detail = fidelity.reasons[facet] ?? entry.detail }
      if fields == nil { fields = record.fields(under: held.filter { fidelity.fate(of: $0).isLoss }) }
      entry.fields = fields?.filter { $0.facet.isWithin(facet) } ?? []
      // A facet that goes whole is reported once, as itself.
      if fate == .dropped, hasPartsNoted { entries.removeAll { $0.facet.whole?.isWithin(facet) == true } }
      note(entry)
    }
  }

  /// Says of each loss which files had the values.
  mutating func attribute(to sources: (Entry) -> [String?]) {
    for index in entries.indices { entries[index].sources = sources(entries[index]) }
  }

  func example(_ detail: String?) -> Loss.Example {
    let name = recordName?.nonBlank.map { "'\($0.excerpt)'" }
    return Loss.Example(
      location: location, detail: [name, detail?.nonBlank].compactMap(\.self).joined(separator: ": "))
  }

  private static func entry(for facet: Facet, with fate: Fidelity.Fate) -> Entry? {
    switch fate {
    case .kept, .atRisk: nil
    case .dropped: Entry(kind: .dropped, facet: facet)
    case .approximated: Entry(kind: .approximated, facet: facet)
    case .folded(let carrier):
      Entry(kind: .approximated, facet: facet, detail: "put into the \(carrier.title)", carrier: carrier)
    }
  }

  /// What was invented and is now dropped never arrives, and what was approximated and is now dropped is dropped.
  private mutating func reviseEntries(for fidelity: Fidelity) {
    let earlier = entries
    entries = []
    for var entry in earlier {
      let fate = fidelity.fate(of: entry.carrier ?? entry.facet)
      if entry.kind == .invented && fate == .dropped { continue }
      if entry.kind == .approximated && fate == .dropped {
        entry = Entry(kind: .dropped, facet: entry.facet, fields: entry.fields, recordKind: entry.recordKind)
      }
      if case .folded(let carrier) = fate { entry.carrier = carrier }
      note(entry)
    }
  }
}
