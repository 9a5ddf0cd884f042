import Ferry

extension Facet {
  /// What an archive has besides its records, such as a photo, or a key that no geocache has.
  @_spi(Plugins) public static let archiveExtras: Facet = Facet("archive.extras", title: "an archive's other content")
}
