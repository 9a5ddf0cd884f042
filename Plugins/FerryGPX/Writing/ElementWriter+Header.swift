import FerryKit
@_spi(Plugins) import FerryXMLKit

extension ElementWriter {
  /// Writes all that comes before the first waypoint.
  mutating func startDocument(_ header: GPX.Header) throws {
    try xml.startDocument(
      root: "gpx", attributes: ["version": version.rawValue, "creator": header.creator ?? "Ferry"],
      after: header.extras.leading)
    let locations = [[version.namespace, version.namespace + "/gpx.xsd"]] + header.schemaLocations
    let location = Markup.Attribute(
      Markup.Name("schemaLocation", namespace: Markup.schemaInstance, prefix: "xsi"),
      locations.flatMap { $0 }.joined(separator: " "))
    try xml.attributes(header.declarations + [location] + header.extras.attributes)
    xml.closeTag()
    for declaration in header.declarations { xml.assume(declaration) }
    guard header.metadata != GPX.Metadata() else { return }
    if version == .gpx10 {
      var trial = ElementWriter(version, depth: 1)
      trial.source = source
      try trial.writeFlat(header.metadata)
      if !mayMix || trial.takeLosses().isEmpty { return try writeFlat(header.metadata) }
    }
    try write(header.metadata)
  }

  /// Writes all that comes after the last track.
  mutating func endDocument(_ header: GPX.Header, moving moved: Markup) throws {
    try write(
      extensions: moved.isEmpty ? header.extensions : Markup(header.extensions.nodes + moved.nodes), header.extras)
    try xml.write(header.extras.nodes)
    xml.endDocument(root: "gpx")
  }

  private mutating func write(_ metadata: GPX.Metadata) throws {
    try start(.metadata, metadata.extras)
    try leaf(.name, metadata.name, metadata.extras)
    try leaf(.desc, metadata.description, metadata.extras)
    if let author = metadata.author {
      try start(.author, author.extras)
      try leaf(.name, author.name, author.extras)
      if let email = author.email {
        let at = email.dropLast().lastIndex(of: "@") ?? email.endIndex
        try start(
          .email, Extras(), attributes: ["id": String(email[..<at]), "domain": String(email[at...].dropFirst())])
        xml.end("email")
      }
      if let link = author.link { try write(link) }
      try end(.author, author.extras)
    }
    if let copyright = metadata.copyright {
      try start(.copyright, copyright.extras, attributes: ["author": copyright.author])
      try leaf(.year, copyright.year, copyright.extras)
      try leaf(.license, copyright.license, copyright.extras)
      try end(.copyright, copyright.extras)
    }
    for link in metadata.links { try write(link) }
    try writeCommonEnd(of: metadata)
    try write(extensions: metadata.extensions, nil, wrapped: true)
    try end(.metadata, metadata.extras)
  }

  /// GPX 1.0 has its metadata directly in the root.
  private mutating func writeFlat(_ metadata: GPX.Metadata) throws {
    let author = metadata.author ?? GPX.Person()
    try leaf(.name, metadata.name, metadata.extras)
    try leaf(.desc, metadata.description, metadata.extras)
    if let name = author.name {
      try xml.write([.element(Markup.Element("author", attributes: author.extras.attributes, text: name))])
    }
    if let email = author.email, source.version == .gpx10 || Self.fitsSchema(email: email) {
      xml.leaf("email", email)
    } else if let email = author.email?.nonBlank {
      lose(.dropped, .gpxMetadata, "GPX 1.0 allows only letters in an e-mail address, unlike '\(email.excerpt)'")
    }
    try write(metadata.links)
    try writeCommonEnd(of: metadata)
    let nodes = author.extras.nodes + metadata.extras.nodes
    if source.version == .gpx10 && !mayMix {
      try xml.write(metadata.extras.nodes + author.extras.nodes.filter(\.isRemark))
    } else {
      try xml.write(nodes.filter(\.isRemark))
    }
    if author.link != nil { lose(.dropped, .gpxMetadata, "GPX 1.0 has no link for the author") }
    if metadata.copyright != nil { lose(.dropped, .gpxMetadata, "GPX 1.0 has no copyright") }
    let strays = source.version == .gpx10 && !mayMix ? author.extras.nodes : nodes
    if !strays.allSatisfy(\.isRemark) || !metadata.extras.attributes.isEmpty || !author.extras.originals.isEmpty {
      lose(.dropped, .gpxExtensions, "GPX 1.0 has no place for unknown markup in the metadata")
    }
    if !metadata.extensions.isEmpty {
      lose(.approximated, .gpxExtensions, "in GPX 1.0, the metadata's extensions stand at the end of the file")
      movedExtensions = metadata.extensions
    }
  }

  private mutating func writeCommonEnd(of metadata: GPX.Metadata) throws {
    try leaf(.time, metadata.time?.description, metadata.extras)
    try leaf(.keywords, metadata.keywords, metadata.extras)
    guard let bounds = metadata.bounds else { return }
    let longitudes = [bounds.minimumLongitude, bounds.maximumLongitude].map { edge in
      edge.map { below(180, $0.description, instead: "179.999999999", .gpxMetadata) }
    }
    try start(
      .bounds, bounds.extras,
      attributes: [
        "minlat": bounds.minimumLatitude?.description, "minlon": longitudes[0],
        "maxlat": bounds.maximumLatitude?.description,
        "maxlon": longitudes[1],
      ])
    try end(.bounds, bounds.extras)
  }

  private static func fitsSchema(email: String) -> Bool {
    let halves = email.split(separator: "@", omittingEmptySubsequences: false)
    let words = halves.flatMap { $0.split(separator: ".", omittingEmptySubsequences: false) }
    return halves.count == 2 && halves[1].contains(".")
      && words.allSatisfy { !$0.isEmpty && $0.allSatisfy { $0.isLetter || $0 == "_" } }
  }
}
