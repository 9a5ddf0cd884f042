import FerryKit
import FerryText

extension Converter<Contact, String> {
  static var textForm: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link])
      .risking(.contactPhones, .contactEmails, .contactOrganization, .contactLinkDetails, .contactDates)
      .risking(.contactAddresses).inventing(.name)
    return Converter(keeps: fidelity) { contact, context in
      var gist = contact.gist(context)
      let lines = TypedContact.lines(of: contact)
      gist.summary = (lines + [gist.summary].compactMap(\.self)).joined(separator: "\n").nonBlank
      // Whatever the lines would not bring back is what they have lost.
      var echo = TypedContact()
      for line in lines { _ = echo.take(line) }
      let facets: [(Facet, [String])] = [
        (.contactPhones, ["TEL"]), (.contactEmails, ["EMAIL"]), (.contactOrganization, ["ORG", "TITLE"]),
        (.contactLinkDetails, ["URL"]), (.contactAddresses, ["ADR", "LABEL"]),
      ]
      let held = contact.facets
      for (facet, keys) in facets where held.contains(facet) {
        guard !contact.facts(keys).isSubset(of: echo.contact.facts(keys)) else { continue }
        context.report(.approximated, facet, "text shows values and labels, but no parts, ranks or other parameters")
      }
      if held.contains(.contactDates) { contact.reportDates(missingFrom: echo.contact, context) }
      return gist.text(reportingTo: context)
    }
    .declining("the card is empty") {
      $0.displayName == nil && $0.facets.isDisjoint(with: [.summary, .coordinate, .link, .contactAddresses])
    }
  }
}

extension Contact {
  fileprivate func reportDates(missingFrom echo: Contact, _ context: HandlerContext) {
    let shown = echo.fields
    for field in fields where field.facet == .contactDates && !shown.contains(field) {
      guard case .text(let text) = field.value else { continue }
      let isDayShown = shown.contains { $0.name == field.name && $0.value == .text(String(text.prefix { $0 != "T" })) }
      context.report(isDayShown ? .approximated : .dropped, field, "text has only days, and no '\(text.excerpt)'")
    }
  }

  fileprivate func facts(_ keys: [String]) -> Set<[String]> {
    let groups = Set(properties.filter { keys.contains($0.key) }.compactMap(\.groupKey))
    return Set(
      properties.filter { !$0.isEmpty && (keys.contains($0.key) || $0.groupKey.map(groups.contains) == true) }.flatMap {
        property -> [[String]] in
        let parts = property.key == "ADR" ? property.raw.split(unescaped: .semicolon) : [property.text]
        return [[property.key, property.group == nil ? "" : "grouped"] + parts.droppingLast(while: \.isEmpty)]
          + property.parameters.flatMap { parameter in
            parameter.values.map { [property.text, parameter.name, $0.asciiLowercased] }
          }
      })
  }
}
