@_spi(Plugins) import FerryKit

// Address labels and sort keys are properties up to vCard 3.0, and parameters in 4.0.
extension Conversion {
  /// Pairs each label with an address by group, else by type. A label alone goes on an empty address.
  mutating func attachAddressLabels() {
    let labels = card.properties.filter { $0.key == "LABEL" && !$0.isEmpty }
    guard !labels.isEmpty else { return }
    card.properties.removeAll { $0.key == "LABEL" }
    var free = card.properties.indices.filter {
      card.properties[$0].key == "ADR" && card.properties[$0]["LABEL"].isEmpty
    }
    let place: (Contact.Property) -> Set<String> = { Set($0.types).intersection(["home", "work"]) }
    for label in labels {
      let rules: [(Contact.Property) -> Bool] = [
        { label.group != nil && $0.groupKey == label.groupKey }, { Set($0.types) == Set(label.types) },
        { place($0) == place(label) },
      ]
      guard
        let slot = rules.lazy.compactMap({ [card, free] rule in free.prefix(64).firstIndex { rule(card.properties[$0]) }
        }).first
      else {
        var address = label.renamed("ADR")
        address.raw = ";;;;;;"
        address["LABEL"] = [label.text]
        card.properties.append(address)
        continue
      }
      let index = free.remove(at: slot)
      let address = card.properties[index]
      let isCovered = label.parameters.allSatisfy {
        Set($0.values.map(\.asciiLowercased)).isSubset(of: address[$0.name].map(\.asciiLowercased))
      }
      if !isCovered || (label.group != nil && label.groupKey != address.groupKey) {
        lose(.approximated, label, "a LABEL now has the group and the parameters of its address")
      }
      card.properties[index]["LABEL"] = [label.text]
    }
  }

  mutating func detachAddressLabels() {
    card.properties = card.properties.flatMap { property -> [Contact.Property] in
      guard property.key == "ADR", !property["LABEL"].isEmpty else { return [property] }
      var address = property
      address["LABEL"] = []
      var label = address.renamed("LABEL")
      label.text = property["LABEL"].joined(separator: ",")
      return address.isEmpty ? [label] : [address, label]
    }
  }

  /// Moves the key between `SOUND;X-IRMC-N`, `SORT-STRING` and `N;SORT-AS`.
  mutating func convertSortKey() {
    // Phones write the parts of a key that nobody has filled in, which any other version would take for a sound.
    if source == .vCard21 {
      card.properties.removeAll { $0.key == "SOUND" && $0.types == ["x-irmc-n"] && $0.raw.allSatisfy { $0 == ";" } }
    }
    guard let name = card.properties.firstIndex(where: { $0.key == "N" }) else { return }
    let holder = card.properties.firstIndex { property in
      guard property.group == nil, !property.isEmpty else { return false }
      if source == .vCard3 { return property.key == "SORT-STRING" && property.parameters.isEmpty }
      return source == .vCard21 && property.key == "SOUND" && property.parameters.count == 1
        && property.types == ["x-irmc-n"] && !property.raw.contains(",")
    }
    let keys: [String]
    if let holder, card.properties[name]["SORT-AS"].isEmpty {
      let property = card.properties[holder]
      if source == .vCard3 {
        keys = property.text.split(separator: ",", omittingEmptySubsequences: false).map(String.init)
      } else {
        keys = property.components.map { $0.joined() }.droppingLast(while: \.isEmpty)
      }
    } else {
      keys = source == .vCard4 ? card.properties[name]["SORT-AS"] : []
    }
    guard !keys.isEmpty else { return }
    card.properties[name]["SORT-AS"] = target == .vCard4 ? keys : []
    if let holder { card.properties.remove(at: holder) }
    if target == .vCard3 { card.properties.append(Contact.Property("SORT-STRING", text: keys.joined(separator: ","))) }
    guard target == .vCard21 else { return }
    card.properties.append(
      Contact.Property(
        "SOUND", parameters: [Contact.Parameter("TYPE", ["X-IRMC-N"])],
        raw: keys.padded(to: 5).map(\.escaped).joined(separator: ";")))
  }
}
