extension Markup {
  /// The markup without some of its texts and attributes, and without the elements that this leaves empty.
  @_spi(Plugins) public func removingValues(where isGoing: (_ name: Name, _ text: String) -> Bool) -> Markup {
    var hasAny = false
    forEachValue { name, text in hasAny = hasAny || isGoing(name, text) }
    return hasAny ? Markup(Self.nodes(nodes, without: isGoing)) : self
  }

  private static func nodes(_ all: [Node], without isGoing: (Name, String) -> Bool) -> [Node] {
    all.compactMap { node in
      guard var element = node.element else { return node }
      let hadElements = !element.elements.isEmpty
      if isGoing(element.name, element.text) {
        guard hadElements else { return nil }
        element.children.removeAll { $0.element == nil }
      }
      element.attributes.removeAll { !$0.name.isDeclaration && isGoing($0.name, $0.value) }
      element.children = nodes(element.children, without: isGoing)
      let isEmptied = hadElements && element.elements.isEmpty && element.text.nonBlank == nil
      return isEmptied && element.attributes.allSatisfy(\.name.isDeclaration) ? nil : .element(element)
    }
  }
}
