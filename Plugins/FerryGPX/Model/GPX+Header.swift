import Ferry
@_spi(Plugins) import FerryXMLKit

extension GPX {
  /// All of a file that is not a waypoint, a route or a track.
  public struct Header: Hashable, Sendable {
    /// The version to write, unless a request names one.
    public var version: Version?
    /// The program that made the file. A rewrite keeps it, because some services trust elevations by it.
    public var creator: String?
    /// What the file says of itself.
    public var metadata: Metadata
    /// Elements of other schemas at the end of the file.
    public var extensions: Markup = Markup()
    var extras: Extras = Extras()
    /// Whether it only adds to an earlier header of its document.
    var isSupplement: Bool = false
    /// The root's prefix declarations.
    var declarations: [Markup.Attribute] = []
    /// The root's `xsi:schemaLocation`, but for GPX's own, as pairs of a namespace and a URL.
    var schemaLocations: [[String]] = []
    /// Whether the records may use elements of the other version, which writing ``version`` then leaves as they are.
    ///
    /// A reader sets this for a file that does so. Such a file loses nothing, but does not pass the schema.
    @_spi(Plugins) public var mixesVersions: Bool = false
    /// Whether ``version`` is needed by what follows, and so wins in a merge.
    @_spi(Plugins) public var insistsOnVersion: Bool = false

    /// Makes a header.
    public init(version: Version? = nil, creator: String? = nil, metadata: Metadata = Metadata()) {
      self.version = version
      self.creator = creator
      self.metadata = metadata
    }

    /// Declares a prefix on the root, so that the extensions which use it need not each do so.
    @_spi(Plugins) public mutating func declare(prefix: String, namespace: String) {
      guard !declarations.contains(where: { $0.name.local == prefix }) else { return }
      declarations.append(Markup.Attribute(Markup.Name(declaring: prefix), namespace))
    }

    var facets: Set<Facet> {
      Set(holding: [
        .gpxMetadata: metadata != Metadata(), .gpxExtensions: !extensions.isEmpty || extras.hasUnknowns,
        .gpxXMLComments: extras.hasComments,
      ])
    }

    /// Adds what a later header says. Where there is room for one value the earlier stays, and the result says so.
    mutating func merge(_ other: Header) -> String? {
      var lost: [String] = []
      func merge<Value: Equatable>(_ value: inout Value?, _ later: Value?, _ name: String) {
        if let later, value != nil, value != later { lost.append(name) }
        value = value ?? later
      }
      func merge(_ extras: inout Extras, _ later: Extras) {
        extras.leading += later.leading
        extras.nodes += later.nodes
        extras.originals.merge(later.originals) { earlier, _ in earlier }
        for attribute in later.attributes {
          var value = extras.attributes.first { $0.name == attribute.name }?.value
          if value == nil { extras.attributes.append(attribute) }
          merge(&value, attribute.value, "attribute '\(attribute.name.local)'")
        }
      }
      version = version ?? other.version
      creator = creator ?? other.creator
      mixesVersions = mixesVersions || other.mixesVersions
      declarations += other.declarations.filter { later in !declarations.contains { $0.name == later.name } }
      schemaLocations += other.schemaLocations.filter { later in !schemaLocations.contains { $0.first == later.first } }
      merge(&extras, other.extras)
      merge(&metadata.extras, other.metadata.extras)
      merge(&metadata.name, other.metadata.name, "name")
      merge(&metadata.description, other.metadata.description, "description")
      merge(&metadata.author, other.metadata.author, "author")
      merge(&metadata.copyright, other.metadata.copyright, "copyright")
      merge(&metadata.time, other.metadata.time, "time")
      merge(&metadata.keywords, other.metadata.keywords, "list of keywords")
      metadata.links += other.metadata.links.filter { !metadata.links.contains($0) }
      if let bounds = other.metadata.bounds, metadata.bounds?.include(bounds) == nil { metadata.bounds = bounds }
      if !other.extensions.isEmpty { extensions.nodes += other.extensions.nodes }
      if !other.metadata.extensions.isEmpty { metadata.extensions.nodes += other.metadata.extensions.nodes }
      return lost.isEmpty ? nil : "a merged file has room for one \(lost.joined(separator: ", one "))"
    }
  }
}
