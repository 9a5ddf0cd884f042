@_spi(Plugins) import FerryKit

@_spi(Plugins) extension Contact: EditableRecord {
  /// Sets or removes `name`, `summary`, `position`, `link` or `image`.
  public mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    var gist = Gist()
    guard gist.setField(name, to: value) else { return false }
    switch name {
    case "name": formattedName = gist.name
    case "summary": note = gist.summary
    case "position": coordinate = gist.coordinate
    case "image": photo = gist.image
    default:
      var first = links.first ?? Labeled("")
      first.value = value?.text ?? ""
      links = (value == nil ? [] : [first]) + links.dropFirst()
    }
    return true
  }
}

@_spi(Plugins) extension Contact: HideableRecord {
  /// The card without its pictures, and without the values and the parameters that tell a position in the hider's area.
  public func hiding(by hider: Hider) -> [Contact] {
    var fields: [RecordField] = []
    var owners: [(property: Int, parameter: Int?)] = []
    for (index, property) in properties.enumerated() {
      fields.append(field(toJudge: property))
      owners.append((index, nil))
      for (number, parameter) in property.parameters.enumerated() {
        fields.append(parameter.field(under: facet(of: property) ?? .contactOther))
        owners.append((index, number))
      }
    }
    let going = hider.giveaways(among: fields).map { owners[$0] }
    var card = self
    for (index, own) in Dictionary(grouping: going, by: \.property) {
      card.properties[index].parameters = properties[index].parameters.removing(at: Set(own.compactMap(\.parameter)))
    }
    if !going.isEmpty { card.remove(at: Set(going.filter { $0.parameter == nil }.map(\.property))) }
    card.original.revision.hiddenAreas.append(hider.area)
    return [card]
  }

  private func field(toJudge property: Property) -> RecordField {
    let facet = facet(of: property) ?? .contactOther
    // What follows the two angles may be any text.
    if property.key == "GEO", property.position?.surplus.isEmpty == true,
      let position = Contact(version: version, properties: [property]).coordinate
    {
      return RecordField("position", facet, position.fieldValue)
    }
    let name = ["FN": "name", "NOTE": "summary", "URL": "link"][property.key] ?? property.name
    let isOpaque = !property.nested.isEmpty || (Property.media.contains(property.key) && property.data != nil)
    guard !isOpaque else { return RecordField(name, facet, .bytes(property.data ?? Data())) }
    return RecordField(name, facet, .text([property.group, property.text].compactMap(\.self).joined(separator: " ")))
  }
}

extension Contact.Parameter {
  fileprivate func field(under facet: Facet) -> RecordField {
    let field = RecordField(name, facet, .text(values.joined(separator: ",")), title: "\(name) parameters")
    return name == "GEO" ? field.ofSort(.position) : field
  }
}
