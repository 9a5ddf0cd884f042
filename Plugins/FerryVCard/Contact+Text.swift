import FerryKit
import FerryText

extension Converter<Contact, String> {
  static var textForm: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link])
      .risking(.contactPhones, .contactEmails, .contactOrganization, .contactLinkDetails)
      .approximating(.contactAddresses, .contactDates).inventing(.name)
    return Converter(keeps: fidelity) { contact, context in
      var gist = contact.gist(context)
      let lines = TypedContact.lines(of: contact)
      gist.summary = (lines + [gist.summary].compactMap(\.self)).joined(separator: "\n").nonBlank
      // Whatever the lines would not bring back is what they have lost.
      var echo = TypedContact()
      for line in lines { _ = echo.take(line) }
      let facets: [(Facet, [String])] = [
        (.contactPhones, ["TEL"]), (.contactEmails, ["EMAIL"]), (.contactOrganization, ["ORG", "TITLE"]),
        (.contactLinkDetails, ["URL"]),
      ]
      for (facet, keys) in facets
      where contact.facets.contains(facet) && !contact.facts(keys).isSubset(of: echo.contact.facts(keys)) {
        context.report(.approximated, facet, "text shows values and labels, but no ranks, units or other parameters")
      }
      return gist.text(reportingTo: context)
    }
    .declining("the card is empty") {
      $0.displayName == nil && $0.facets.isDisjoint(with: [.summary, .coordinate, .link, .contactAddresses])
    }
  }
}

extension Contact {
  fileprivate func facts(_ keys: [String]) -> Set<[String]> {
    let groups = Set(properties.filter { keys.contains($0.key) }.compactMap(\.groupKey))
    return Set(
      properties.filter { !$0.isEmpty && (keys.contains($0.key) || $0.groupKey.map(groups.contains) == true) }.flatMap {
        property in
        [[property.key, property.text, property.group == nil ? "" : "grouped"]]
          + property.parameters.flatMap { parameter in
            parameter.values.map { [property.text, parameter.name, $0.asciiLowercased] }
          }
      })
  }
}

extension Reader<Contact> {
  /// Reads places as the text plugin does, and then finds contact details among their words.
  static var text: Self {
    Reader(
      .plainText, keeps: [.name, .summary, .coordinate, .link, .contactPhones, .contactEmails, .contactOrganization]
    ) { source, context, emit in
      try TextPlugin.reader.stream(source, context) { gist in
        if let people = TypedContact.people(in: gist) { return try people.forEach(emit) }
        var typed = TypedContact()
        var gist = gist
        let name = gist.name.flatMap { typed.take($0) ? nil : typed.takeDetails(from: $0).nonBlank }
        let rest = (gist.summary?.lines ?? []).filter { !typed.take($0) }
        // Where a number or an address stands first, the name is the first line that is neither.
        let isNameLater = name == nil && gist.name != nil
        gist.name = isNameLater ? rest.first : name
        gist.summary = rest.dropFirst(isNameLater ? 1 : 0).joined(separator: "\n").nonBlank
        if typed.contact.links.contains(where: { $0.value == gist.link?.absoluteString }) { gist.link = nil }
        var contact = Contact(gist, context)
        contact.properties += typed.contact.properties
        try emit(contact)
      }
    }
  }
}
