import FerryKit
@_spi(Plugins) import FerryXMLKit

// GPX 1.0 has elements for a track point's course and speed, and GPX 1.1 needs an extension.
extension ElementWriter {
  private static let garmin: String = "http://www.garmin.com/xmlschemas/TrackPointExtension/v2"
  private static let motion: [Field] = [.speed, .course]

  func mayNeedConverting(_ content: borrowing Content) -> Bool {
    content.hasMotion || (version == .gpx10 && source.version == .gpx11)
  }

  /// The content with its course and speed where this version keeps them.
  mutating func converted(_ content: Content, as field: Field) -> Content {
    guard content.hasMotion else { return field == .trkpt ? Self.lifting(content) : content }
    guard version == .gpx11 ? !mayMix : field != .trkpt && source.version != .gpx10 else { return content }
    var content = content
    let name: (String) -> Markup.Name = { Markup.Name($0, namespace: Self.garmin, prefix: "gpxtpx") }
    let values = Self.motion.compactMap { field in
      content[field].map { Markup.Node.element(Markup.Element(name("\(field.tag)"), text: $0)) }
    }
    content.extensions.nodes.append(.element(Markup.Element(name("TrackPointExtension"), children: values)))
    for field in Self.motion { content[field] = nil }
    lose(
      .approximated, .gpxMeasurements, "course and speed went into a Garmin extension, which not every program reads")
    return content
  }

  /// Takes them from Apple's bare elements, or from a Garmin extension that holds nothing else.
  private static func lifting(_ content: Content) -> Content {
    guard content.extensions.topNames.contains(where: { $0.namespace == garmin || $0 == "speed" || $0 == "course" })
    else { return content }
    var lifted = content
    func take(_ node: Markup.Node, into content: inout Content) -> Bool {
      guard let element = node.element, element.isPlain, let field = Field(named: element.name.local),
        motion.contains(field),
        content[field] == nil, let value = element.text.decimalValue, field == .speed || (0...360).contains(value)
      else { return false }
      content[field] = element.text
      return true
    }
    let rest = content.extensions.nodes.filter { node in
      guard let element = node.element else { return true }
      if element.name.namespace == nil { return !take(node, into: &lifted) }
      var trial = lifted
      guard element.name.namespace == garmin, element.attributes(besides: []).isEmpty, !element.children.isEmpty,
        element.children.allSatisfy({ take($0, into: &trial) })
      else { return true }
      lifted = trial
      return false
    }
    if lifted.hasMotion { lifted.extensions.nodes = rest }
    return lifted
  }
}

extension Content {
  fileprivate var hasMotion: Bool { !entries.isEmpty && entries[0].field <= .speed }
}
