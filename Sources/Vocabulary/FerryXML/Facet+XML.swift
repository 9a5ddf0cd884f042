import Ferry

extension Facet {
  /// Characters and references that XML does not allow.
  @_spi(Plugins) public static let xmlText: Facet = Facet("xml.text", title: "characters that XML forbids")
  /// Namespaces that are wrong or not declared.
  @_spi(Plugins) public static let xmlNamespace: Facet = Facet("xml.namespace", title: "XML namespaces")
  /// What stands before or after an XML document, and elements in the wrong place.
  public static let xmlStructure: Facet = Facet("xml.structure", title: "the XML's structure")
}
