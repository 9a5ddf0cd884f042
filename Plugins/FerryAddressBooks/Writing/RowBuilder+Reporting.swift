@_spi(Plugins) import FerryKit

extension RowBuilder {
  /// Reports what has happened to the property that is being placed, under the names of its fields.
  func report(_ kind: Loss.Kind, _ property: Contact.Property, _ reason: String, isOfLabel: Bool = false) {
    var fields = fieldsInCard(of: property)
    if isOfLabel, let value = fields.first {
      // A label may be all that has come, or gone.
      let facet = value.facet == .link ? .contactLinkDetails : value.facet
      let label = RecordField(value.name + ".label", facet, .text(""))
      fields = [label] + fields.filter { $0.name.hasSuffix(".preference") }
    }
    // Apple's spelling of a day without a year has one that the user never gave.
    let text = Contact(properties: [property]).birthday?.description ?? property.text
    let quoted = property["ENCODING"].isEmpty ? "'\(text.excerpt)': " : ""
    for field in fields.isEmpty ? [RecordField(property.name, .contactOther, .text(""))] : fields {
      context.report(kind, field, quoted + reason)
    }
  }

  /// What the property that is being placed is in its card, where it may have a label, and may be a further one.
  private func fieldsInCard(of property: Contact.Property) -> [RecordField] {
    let labels = current.label.map { [Contact.Property("X-ABLabel", group: property.group, text: $0)] } ?? []
    guard let first = current.first else { return Contact(properties: [property] + labels).fields }
    let fieldsOfFirst = Contact(properties: [first]).fields
    var fields = Contact(properties: [first, property] + labels).fields
    for field in fieldsOfFirst {
      if let index = fields.firstIndex(of: field) { fields.remove(at: index) }
    }
    return fields
  }
}
