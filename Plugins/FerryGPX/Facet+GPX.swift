import Ferry

extension Facet {
  /// XML comments and processing instructions.
  @_spi(Plugins) public static let gpxXMLComments: Facet = Facet("gpx.xml-comments", title: "XML comments")
  /// Numbers and times that GPX does not allow, in a report of what was repaired or left out.
  @_spi(Plugins) public static let gpxValues: Facet = Facet("gpx.values", title: "invalid values")
}
