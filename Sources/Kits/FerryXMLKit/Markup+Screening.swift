@_spi(Plugins) import FerryKit

extension Markup {
  /// The markup without the texts and the attributes that could give a position in the areas away, alone or together.
  ///
  /// An element goes with its text. The rest of the markup stays.
  @_spi(Plugins) public func screened(for areas: [HiddenArea]) -> Markup {
    var texts: [String] = []
    forEachValue { texts.append($1) }
    let going = areas.giveaways(among: texts)
    guard !going.isEmpty else { return self }
    let words = Set(going.map { texts[$0] })
    return Markup(nodes.compactMap { $0.removing(words) })
  }
}

extension Markup.Node {
  fileprivate func removing(_ texts: Set<String>) -> Markup.Node? {
    if case .text(let text) = self { return texts.contains(text) ? nil : self }
    guard var element else { return nil }
    let hadChildren = !element.children.isEmpty
    element.attributes.removeAll { !$0.name.isDeclaration && texts.contains($0.value) }
    element.children = element.children.compactMap { $0.removing(texts) }
    return hadChildren && element.children.isEmpty ? nil : .element(element)
  }
}
