@_spi(Plugins) import FerryKit

extension Converter<Contact, Gist> {
  static var toGist: Self {
    Converter(keeps: Fidelity(Gist.commonFacets).inventing(.name)) { contact, context in
      var gist = contact.gist(context)
      gist.image = contact.photo
      return gist
    }
  }
}

extension Converter<Gist, Contact> {
  static var fromGist: Self {
    Converter(keeps: Fidelity(Gist.commonFacets), reporting: Contact.init)
  }
}

extension Contact {
  init(_ gist: Gist, _ context: HandlerContext) {
    for (facet, text) in [(Facet.name, gist.name), (.summary, gist.summary)] where text != text?.printable {
      context.report(.approximated, facet, "control characters became spaces")
    }
    self.init(named: gist.name?.printable)
    if let coordinate = gist.coordinate {
      var position = Property(head: .position, raw: "")
      position.setPosition(coordinate.latitude.decimalText, coordinate.longitude.decimalText, version)
      properties.append(position)
    }
    if let link = gist.link { properties.append(Property("URL", text: link.absoluteString)) }
    if let summary = gist.summary { properties.append(Property("NOTE", text: summary.printable)) }
    if gist.image != nil { photo = gist.image }
  }

  /// All of the gist but its image.
  func gist(_ context: HandlerContext) -> Gist {
    if let geo = first("GEO") {
      if coordinate == nil {
        context.report(.dropped, .coordinate, "'\(geo.text.excerpt)' is not on the earth")
      } else if let surplus = geo.position?.surplus, !surplus.isEmpty {
        context.report(.approximated, .coordinate, "left out '\(surplus.joined(separator: ";").excerpt)'")
      }
    }
    let link = properties.indices.count { properties[$0].key == "URL" } > 1 ? links.first?.value : first("URL")?.text
    return Gist(name: displayName, summary: note, coordinate: coordinate, link: context.link(from: link))
  }
}
