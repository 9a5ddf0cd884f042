@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryText

extension Converter<Contact, String> {
  static var textForm: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link])
      .risking(.contactPhones, .contactEmails, .contactOrganization, .contactLinkDetails, .contactDates)
      .risking(.contactAddresses).inventing(.name)
    return Converter(keeps: fidelity) { contact, context in
      var gist = contact.gist(context)
      let lines = contact.detailLines
      var summary = lines.joined(separator: "\n")
      if let notes = gist.summary { summary += lines.isEmpty ? notes : "\n" + notes }
      gist.summary = summary.nonBlank
      // Whatever the lines would not bring back is what they have lost.
      let echo = Echo(of: lines)
      for facet in contact.facets(notWholeIn: echo) {
        context.report(.approximated, facet, "text shows values and labels, but no parts, ranks or other parameters")
      }
      contact.reportDates(missingFrom: echo, context)
      return gist.text(reportingTo: context)
    }
    .declining("the card is empty") {
      $0.displayName == nil && $0.facets.isDisjoint(with: [.summary, .coordinate, .link, .contactAddresses])
    }
  }
}

/// The card that some lines read back as. They are read only where a look at a property leaves a doubt.
private final class Echo {
  private let lines: [String]

  init(of lines: [String]) { self.lines = lines }

  private(set) lazy var card: Contact = {
    var typed = TypedContact()
    for line in lines { _ = typed.take(line) }
    return typed.contact
  }()
}

extension Contact {
  fileprivate func reportDates(missingFrom echo: Echo, _ context: HandlerContext) {
    let dates = filledProperties(under: .contactDates)
    // Nearly always there is just a plain birthday.
    if dates.count <= 1, dates.allSatisfy({ $0.key == "BDAY" && Moment($0).map { $0.time == nil } == true }) { return }
    let shown = Set(echo.card.fields.filter { $0.facet == .contactDates })
    for field in fields where field.facet == .contactDates && !shown.contains(field) {
      guard case .text(let text) = field.value else { continue }
      let isDayShown = shown.contains { $0.name == field.name && $0.value == .text(String(text.prefix { $0 != "T" })) }
      context.report(isDayShown ? .approximated : .dropped, field, "text has only days, and no '\(text.excerpt)'")
    }
  }

  fileprivate func facets(notWholeIn echo: Echo) -> [Facet] {
    Self.shownFacets.compactMap { facet in
      // Most cards are settled here, without a copy of their properties.
      if facet != .contactLinkDetails, hasWhatNoLineShows(under: facet) { return facet }
      let own = filledProperties(under: facet == .contactLinkDetails ? .link : facet)
      guard !own.isEmpty else { return nil }
      // A lone link without details is the gist's.
      if facet == .contactLinkDetails && own.count <= 1 { return own.contains(where: \.isQualified) ? facet : nil }
      guard !own.contains(where: \.hasWhatNoLineShows), own.allSatisfy({ $0.isWhole(among: echo.card.properties) })
      else { return facet }
      let groups = Set(own.compactMap(\.groupKey))
      guard !groups.isEmpty else { return nil }
      let companions = properties.filter { $0.groupKey.map(groups.contains) == true && !$0.isEmpty }
      return companions.allSatisfy { $0.isWhole(among: echo.card.properties) } ? nil : facet
    }
  }

  private func hasWhatNoLineShows(under facet: Facet) -> Bool {
    properties.indices.contains {
      properties[$0].head.facet == facet && !properties[$0].isEmpty && properties[$0].hasWhatNoLineShows
    }
  }

  private func filledProperties(under facet: Facet) -> [Property] {
    var own: [Property] = []
    for index in properties.indices where properties[index].head.facet == facet && !properties[index].isEmpty {
      own.append(properties[index])
    }
    return own
  }

  private static let shownFacets: [Facet] = [
    .contactPhones, .contactEmails, .contactOrganization, .contactLinkDetails, .contactAddresses,
  ]
}

extension Contact.Property {
  fileprivate var hasWhatNoLineShows: Bool {
    hasMoreThanLabel || (syntax == .structured && raw.filledComponentCount > 1)
  }

  /// Whether others say the same, with each of its parameters.
  fileprivate func isWhole(among others: [Self]) -> Bool {
    let twins = others.filter { $0.key == key && ($0.group == nil) == (group == nil) && $0.hasSameValue(as: self) }
    return !twins.isEmpty
      && parameters.allSatisfy { parameter in
        parameter.values.allSatisfy { value in
          twins.contains { $0[parameter.name].contains { $0.asciiLowercased == value.asciiLowercased } }
        }
      }
  }

  private func hasSameValue(as other: Self) -> Bool {
    guard key == "ADR" else { return text == other.text }
    let parts = [self, other].map { $0.raw.split(unescaped: .semicolon).droppingLast(while: \.isEmpty) }
    return parts[0] == parts[1]
  }
}
