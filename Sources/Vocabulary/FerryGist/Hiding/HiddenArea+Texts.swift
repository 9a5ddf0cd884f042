@_spi(Plugins) import FerryBasics

extension HiddenArea {
  /// Which of some texts must go, by their indices.
  struct Giveaways {
    /// Those that spell a position in the area, alone or together.
    var telling: Set<Int> = []
    /// Those that may hold one in a form that Ferry cannot read.
    var opaque: Set<Int> = []
  }

  /// Finds the texts whose numbers can be read as a latitude and a longitude of the area, however they are spelled, and
  /// those with a position in a code or in a form that Ferry cannot read.
  func giveaways(among texts: [String]) -> Giveaways {
    var found = Giveaways()
    var groups: [DigitGroup] = []
    for (index, text) in texts.enumerated() {
      guard !text.isDecimal else {
        groups += DigitGroup.all(in: text, owner: index)
        continue
      }
      let spellings = text.plainSpellings
      for spelling in spellings { groups += DigitGroup.all(in: spelling, owner: index) }
      if spellings.contains(where: hasCodedPosition) { found.telling.insert(index) }
      if spellings.contains(where: \.mayHoldUnreadablePosition) { found.opaque.insert(index) }
    }
    found.telling.formUnion(owners(ofAnglesAmong: groups))
    found.opaque.subtract(found.telling)
    return found
  }

  private func owners(ofAnglesAmong groups: [DigitGroup]) -> Set<Int> {
    var ofLatitudes: Set<Int> = []
    var ofLongitudes: Set<Int> = []
    groups.forEachAngle { degrees, owners in
      // Signs are left aside, since a letter or another cell may give the hemisphere.
      if bands.latitudes.contains(degrees) { ofLatitudes.formUnion(owners) }
      if bands.longitudes.contains(degrees) || bands.longitudes.contains(360 - degrees) {
        ofLongitudes.formUnion(owners)
      }
    }
    return ofLatitudes.isEmpty || ofLongitudes.isEmpty ? [] : ofLatitudes.union(ofLongitudes)
  }
}

extension [HiddenArea] {
  /// The indices of the texts that could give a position in one of the areas away, alone or together.
  ///
  /// It errs on the side of too many. A link to a map that Ferry cannot read is among them, wherever it leads.
  public func giveaways(among texts: [String]) -> Set<Int> {
    map { $0.giveaways(among: texts) }.reduce(into: []) { $0.formUnion($1.telling.union($1.opaque)) }
  }

  /// Whether any of the texts is among the ``giveaways(among:)``.
  public func areMentioned(in texts: [String]) -> Bool { !giveaways(among: texts).isEmpty }
}
