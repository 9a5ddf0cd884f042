import FerryBasics

/// What has happened to one record so far. It travels with the record and is settled on arrival, because a later
/// step can change the account: an approximated facet may yet be dropped, and the whole record skipped.
struct RecordAccount {
  struct Entry {
    var kind: Loss.Kind
    let facet: Facet
    var detail: String?
    /// The facet that this one was folded into.
    var carrier: Facet?
  }

  var location: Location
  var recordName: String?
  private(set) var entries: [Entry] = []
  /// Facets that the record has only because others were folded into them.
  private var carriers: Set<Facet> = []

  init(location: Location) { self.location = location }

  /// Notes a loss, once for each kind and facet.
  mutating func note(_ entry: Entry) {
    if let index = entries.firstIndex(where: { $0.kind == entry.kind && $0.facet == entry.facet }) {
      entries[index].detail = entries[index].detail ?? entry.detail
    } else {
      entries.append(entry)
    }
  }

  /// Accounts for a record that holds `facets` passing through a step.
  mutating func pass(_ facets: Set<Facet>, through fidelity: Fidelity) {
    // Losing what was never in the input is no loss.
    let madeUp = carriers.union(entries.lazy.filter { $0.kind == .invented }.map(\.facet))
    reviseEntries(for: fidelity)
    for facet in facets {
      let fate = fidelity.fate(of: facet)
      if case .folded(let carrier) = fate, !facets.contains(carrier) { carriers.insert(carrier) }
      guard !madeUp.contains(facet) else { continue }
      switch fate {
      case .kept, .atRisk: break
      case .dropped: note(Entry(kind: .dropped, facet: facet))
      case .approximated: note(Entry(kind: .approximated, facet: facet))
      case .folded(let carrier):
        note(Entry(kind: .approximated, facet: facet, detail: "put into \(carrier)", carrier: carrier))
      }
    }
  }

  func example(_ detail: String?) -> Loss.Example {
    let name = recordName?.nonBlank.map { "'\($0.excerpt)'" }
    return Loss.Example(location: location, detail: [name, detail].compactMap(\.self).joined(separator: ": "))
  }

  /// What was invented and is now dropped never arrives, and what was approximated and is now dropped is dropped.
  private mutating func reviseEntries(for fidelity: Fidelity) {
    let earlier = entries
    entries = []
    for var entry in earlier {
      let fate = fidelity.fate(of: entry.carrier ?? entry.facet)
      if entry.kind == .invented && fate == .dropped { continue }
      if entry.kind == .approximated && fate == .dropped { entry = Entry(kind: .dropped, facet: entry.facet) }
      if case .folded(let carrier) = fate { entry.carrier = carrier }
      note(entry)
    }
  }
}
