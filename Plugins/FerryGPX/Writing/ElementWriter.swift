@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Spells points, routes and tracks in one version, and notes what that version cannot say.
struct ElementWriter: ~Copyable {
  typealias Loss = (kind: Ferry.Loss.Kind, facet: Facet, detail: String)
  typealias Output = ([UInt8]) throws -> Void

  /// How many bytes of a long track are passed on at a time.
  private static let chunkSize: Int = 1 << 16

  let version: GPX.Version
  var xml: XMLWriter
  /// The version that the records were read from, and whether that file also used the other's elements.
  var source: (version: GPX.Version?, mixesVersions: Bool) = (nil, false)
  /// Extensions of the metadata, which GPX 1.0 can hold only at the end of the file.
  var movedExtensions: Markup = Markup()
  /// Where the latest point's tag starts among the bytes that wait.
  private(set) var pointStart: Int = 0
  private var losses: [Loss] = []

  init(_ version: GPX.Version, depth: Int) {
    self.version = version
    xml = XMLWriter(namespace: version.namespace, depth: depth)
  }

  /// Whether this rewrites a file that mixes the versions, and so may too rather than lose anything.
  var mayMix: Bool { source.mixesVersions && source.version == version }

  mutating func lose(_ kind: Ferry.Loss.Kind, _ facet: Facet, _ detail: String) {
    guard let known = losses.firstIndex(where: { $0.kind == kind && $0.facet == facet }) else {
      return losses.append((kind, facet, detail))
    }
    if facet == .gpxMetadata && !losses[known].detail.contains(detail) { losses[known].detail += "; " + detail }
  }

  mutating func takeLosses() -> [Loss] {
    if xml.takeReplacement() { lose(.approximated, .xmlText, "replaced characters that XML forbids") }
    defer { losses = [] }
    return losses
  }

  mutating func write(_ route: GPX.Route, into output: Output) throws {
    try startPath(.rte, route.content)
    try write(route.points, as: .rtept, into: output)
    try end(.rte, route.content.extras)
    try output(xml.take())
  }

  mutating func write(_ track: GPX.Track, into output: Output) throws {
    try startPath(.trk, track.content)
    for segment in track.segments {
      try start(.trkseg, segment.content.extras)
      try write(segment.points, as: .trkpt, into: output)
      if version == .gpx11 || mayMix {
        try write(extensions: segment.extensions, segment.content.extras, wrapped: true)
      } else if !segment.extensions.isEmpty {
        lose(.dropped, .gpxExtensions, "GPX 1.0 has no extensions on a track segment")
      }
      try end(.trkseg, segment.content.extras)
    }
    try end(.trk, track.content.extras)
    try output(xml.take())
  }

  mutating func write(_ point: borrowing GPX.Point, as field: Field) throws {
    guard mayNeedConverting(point.content) else { return try write(point, point.content, as: field) }
    try write(point, converted(point.content, as: field), as: field)
  }

  private mutating func write(_ point: borrowing GPX.Point, _ content: borrowing Content, as field: Field) throws {
    let extras = content.isOrdinary ? nil : content.extras
    if let extras { try xml.write(extras.leading) }
    xml.start(field.tag)
    pointStart = xml.count - field.tag.utf8CodeUnitCount - 1
    xml.attribute("lat", point.latitude?.description)
    xml.attribute("lon", point.longitude.map { below(180, $0.description, instead: "-180", .coordinate) })
    if let extras { try xml.attributes(extras.attributes) }
    try leaf(.ele, point.elevation?.description, extras)
    try leaf(.time, point.time?.description, extras)
    if extras != nil || !content.entries.isEmpty { try writeFields(content, extras) }
    try write(extensions: content.extensions, extras)
    if let extras { try xml.write(extras.nodes) }
    xml.end(field.tag)
  }

  mutating func start(_ field: Field, _ extras: Extras, attributes: KeyValuePairs<StaticString, String?> = [:]) throws {
    try xml.write(extras.leading)
    xml.start(field.tag)
    for (name, value) in attributes { xml.attribute(name, value) }
    try xml.attributes(extras.attributes)
  }

  mutating func end(_ field: Field, _ extras: Extras) throws {
    try xml.write(extras.nodes)
    xml.end(field.tag)
  }

  mutating func leaf(_ field: Field, _ value: String?, _ extras: Extras?) throws {
    guard var original = extras?.originals[field], let value else { return xml.leaf(field.tag, value) }
    if original.text.trimmed != value.trimmed { original.text = value }
    original.name = Markup.Name("\(field.tag)")
    try xml.write([.element(original)])
  }

  mutating func write(_ links: [GPX.Link]) throws {
    guard let first = links.first else { return }
    let isPlain =
      first.mimeType == nil && first.extras.attributes.isEmpty && first.extras.nodes.allSatisfy(\.isRemark)
      && first.extras.originals.keys.allSatisfy { $0 == .url || $0 == .urlname }
    guard version == .gpx10, (links.count == 1 && isPlain) || !mayMix else {
      for link in links { try write(link) }
      return
    }
    if links.count > 1 { lose(.dropped, .gpxLinkDetails, "GPX 1.0 has room for one link") }
    if !isPlain { lose(.dropped, .gpxLinkDetails, "GPX 1.0 has only a link's address and text") }
    let isOnlyText = first.address.isEmpty && first.text != nil
    try leaf(.url, isOnlyText ? nil : first.address, first.extras)
    try leaf(.urlname, first.text, first.extras)
    try xml.write(first.extras.nodes.filter(\.isRemark))
  }

  mutating func write(_ link: GPX.Link) throws {
    if link.extras.originals.keys.contains(where: { $0 == .url || $0 == .urlname }) {
      lose(.dropped, .gpxLinkDetails, "GPX 1.1 has no place for the markup on a url")
    }
    try start(.link, link.extras, attributes: ["href": link.address])
    try leaf(.text, link.text, link.extras)
    try leaf(.type, link.mimeType, link.extras)
    try end(.link, link.extras)
  }

  /// GPX 1.0 has no `extensions` element, but gets one where the content would otherwise be read as GPX's own.
  mutating func write(extensions: Markup, _ extras: Extras?, wrapped: Bool = false) throws {
    let original = extras?.originals[.extensions]
    guard !extensions.isEmpty || original != nil else { return }
    guard
      wrapped || version == .gpx11 || original != nil || extensions.hasTopText
        || extensions.topNames.contains(where: { $0.field != nil })
    else { return try xml.write(extensions) }
    xml.start("extensions")
    if let original { try xml.attributes(original.attributes) }
    try xml.write(extensions)
    xml.end("extensions")
  }

  /// GPX 1.0 lets an angle reach its bound, and 1.1 does not.
  mutating func below(_ bound: Double, _ value: String, instead: String, _ facet: Facet) -> String {
    guard version == .gpx11, source.version != .gpx11, value.decimalValue == bound else { return value }
    lose(.approximated, facet, "GPX 1.1 does not allow \(value.excerpt), so it became \(instead)")
    return instead
  }

  private mutating func write(_ points: [GPX.Point], as field: Field, into output: Output) throws {
    try points.lendEach { point in
      try write(point, as: field)
      if xml.count > Self.chunkSize { try output(xml.take()) }
    }
  }

  private mutating func startPath(_ field: Field, _ content: Content) throws {
    var content = content
    if version == .gpx10, !mayMix, content[.type] != nil {
      lose(.dropped, .gpxType, "GPX 1.0 has no type on a route or a track")
      content[.type] = nil
    }
    try start(field, content.extras)
    try writeFields(content, content.extras)
    try write(extensions: content.extensions, content.extras)
  }

  private mutating func writeFields(_ content: Content, _ extras: Extras?) throws {
    var links = extras == nil ? [] : content.links
    for entry in content.entries {
      if entry.field > .link && !links.isEmpty {
        try write(links)
        links = []
      }
      try leaf(
        entry.field, entry.field == .magvar ? below(360, entry.value, instead: "0", .gpxMeasurements) : entry.value,
        extras)
    }
    try write(links)
  }
}
