@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// What the groups of a card say of their properties.
struct PropertyGroups {
  struct Group {
    /// What Apple's `X-ABLabel` says.
    fileprivate(set) var label: String?
    /// How many values it has, besides Apple's remarks on them.
    fileprivate var size: Int = 0
    fileprivate var hasRemarks: Bool = false

    /// Whether it does more than tie a value to Apple's remarks. It may join a phone number to a company, or say
    /// something by its name, as in `work.TEL`.
    var isTelling: Bool { label == nil && (size > 1 || !hasRemarks) }
  }

  private var groups: [String: Group] = [:]

  /// Forgets the earlier card's groups, and finds those of some properties.
  mutating func find(in properties: [Contact.Property], usedAs uses: [PropertyUse]) {
    if !groups.isEmpty { groups.removeAll(keepingCapacity: true) }
    for index in uses.indices {
      guard let name = uses[index].group else { continue }
      Self.add(properties[index], usedAs: uses[index], to: &groups[name, default: Group()])
    }
  }

  subscript(use: PropertyUse) -> Group? { use.group.flatMap { groups[$0] } }

  private static func add(_ property: Contact.Property, usedAs use: PropertyUse, to group: inout Group) {
    if use.isRemark { group.hasRemarks = true } else { group.size += 1 }
    if use.role == .label, group.label == nil { group.label = property.groupLabel }
  }
}
