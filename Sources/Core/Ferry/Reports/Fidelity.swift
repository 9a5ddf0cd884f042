/// What a handler does to each facet. A facet that it does not mention is dropped, unless it keeps everything.
///
/// A part that it does not mention fares as its whole does, and no part arrives without its whole.
///
/// ```swift
/// Converter(keeps: [.name, .summary]) { ... }
/// Converter(keeps: Fidelity([.name, .summary]).folding([.hint], into: .summary)) { ... }
/// Writer(.recipe, keeps: .everything.dropping(.image)) { ... }
/// ```
public struct Fidelity: Sendable, ExpressibleByArrayLiteral {
  package enum Fate: Hashable, Sendable {
    case kept, atRisk, approximated, dropped
    case folded(into: Facet)

    /// Whether a record that holds the facet surely loses something.
    var isLoss: Bool {
      switch self {
      case .kept, .atRisk: false
      case .approximated, .dropped, .folded: true
      }
    }

    /// The fate of a part of a facet that has this one. A part cannot outlive its whole.
    func passed(toPartWith own: Fate?) -> Fate {
      switch self {
      case .dropped, .folded: self
      case .kept, .atRisk, .approximated: own ?? self
      }
    }
  }

  package private(set) var fates: [Facet: Fate] = [:]
  package private(set) var invented: Set<Facet> = []
  package private(set) var required: Set<Facet> = []
  package private(set) var keepsTheRest: Bool = false
  package private(set) var isUnverified: Bool = false
  /// What reports give as the reason for a facet's loss.
  private(set) var reasons: [Facet: String] = [:]

  /// Keeps these facets intact, and drops all others.
  public init(_ facets: some Sequence<Facet>) { self.init(Array(facets)) }

  /// Keeps these facets, and drops all others.
  public init(_ facets: [Facet]) {
    fates.reserveCapacity(facets.count)
    for facet in facets { fates[facet] = .kept }
  }

  /// Keeps these facets intact, and drops all others.
  public init(arrayLiteral facets: Facet...) { self.init(facets) }

  /// Keeps every facet, also those that the handler has never heard of, as a format's own reader and writer do.
  public static var everything: Fidelity {
    var fidelity: Fidelity = []
    fidelity.keepsTheRest = true
    return fidelity
  }

  /// Drops these facets. The resolver reports each record that held one.
  public func dropping(_ facets: Facet...) -> Fidelity { setting(facets, to: .dropped) }

  /// Passes these facets on inexactly. The resolver reports each record that held one.
  public func approximating(_ facets: Facet...) -> Fidelity { setting(facets, to: .approximated) }

  /// Passes these facets on inexactly, and has reports say why: "GPX has no areas, so it became a track".
  public func approximating(_ facets: Facet..., because reason: String) -> Fidelity {
    var copy = setting(facets, to: .approximated)
    for facet in facets { copy.reasons[facet] = reason }
    return copy
  }

  /// Keeps these facets for most values. The handler reports the exceptions, which only it can see.
  ///
  /// A route predicts that they may be lost, and ranks them as approximated.
  public func risking(_ facets: Facet...) -> Fidelity { setting(facets, to: .atRisk) }

  /// Writes these facets into another, where they count as approximated for as long as that one survives.
  public func folding(_ facets: [Facet], into carrier: Facet) -> Fidelity {
    setting(facets, to: .folded(into: carrier))
  }

  /// Makes these facets up for a record that lacks them. The resolver reports each time.
  public func inventing(_ facets: Facet...) -> Fidelity {
    var copy = self
    copy.invented.formUnion(facets)
    return copy
  }

  /// Declines a record that lacks one of these facets. No route leads here on which they cannot arrive.
  public func requiring(_ facets: Facet...) -> Fidelity {
    var copy = self
    copy.required.formUnion(facets)
    return copy
  }

  /// Says that nobody can see what is really lost, as with an outside command.
  ///
  /// Such a step ranks after its equals, and the report says that it may have dropped something.
  public var unverified: Fidelity {
    var copy = self
    copy.isUnverified = true
    return copy
  }

  package func fate(of facet: Facet) -> Fate {
    guard let whole = facet.whole else { return fates[facet] ?? fateOfTheRest }
    return fate(of: whole).passed(toPartWith: fates[facet])
  }

  var fateOfTheRest: Fate { keepsTheRest ? .kept : .dropped }

  /// Whether the resolver must look into a record's fields, to see if it holds a part that is harmed.
  private(set) var harmsParts: Bool = false

  /// Whether the resolver has nothing to report, whatever a record holds.
  var needsNoAudit: Bool {
    keepsTheRest && invented.isEmpty && fates.values.allSatisfy { $0 == .kept || $0 == .atRisk }
  }

  /// Every facet that is mentioned.
  func forEachFacet(_ body: (Facet) -> Void) {
    for (facet, fate) in fates {
      body(facet)
      if let whole = facet.whole { body(whole) }
      if case .folded(let carrier) = fate { body(carrier) }
    }
    invented.forEach(body)
    required.forEach(body)
  }

  private func setting(_ facets: [Facet], to fate: Fate) -> Fidelity {
    var copy = self
    for facet in facets { copy.fates[facet] = fate }
    guard facets.contains(where: { $0.whole != nil }) else { return copy }
    copy.harmsParts = copy.fates.contains { $0.key.whole != nil && $0.value.isLoss }
    return copy
  }
}
