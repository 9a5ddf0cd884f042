@_spi(Plugins) import FerryKit
@_exported import FerryPlaces
@_exported import FerryXML
@_spi(Plugins) import FerryXMLKit

/// The namespace of the GPX model. ``GPX/Document`` is a whole file; ``GPX/Record`` is what streams.
public enum GPX {
  /// A version of the format.
  public enum Version: String, Hashable, Sendable, CaseIterable {
    /// GPX 1.0, which Garmin devices need for geocaches.
    case gpx10 = "1.0"
    /// GPX 1.1.
    case gpx11 = "1.1"

    var namespace: String { "http://www.topografix.com/GPX/1/" + (self == .gpx10 ? "0" : "1") }

    /// The version that a root element's namespace or, failing that, its `version` says.
    init?(namespace: String, attribute: String?) {
      let resembled = Self.allCases.first {
        namespace.asciiLowercased.containsBytes(of: $0.namespace.suffix(7).asciiLowercased)
      }
      guard let version = resembled ?? attribute.flatMap({ Self(rawValue: $0.trimmed) }) else { return nil }
      self = version
    }
  }
}

extension ContentType {
  /// GPX of either version. Writing it keeps the source's version, and otherwise gives 1.1.
  public static let gpx: ContentType = ContentType(
    "com.topografix.gpx", conformingTo: [.xml], extensions: ["gpx"],
    mimeTypes: ["application/gpx+xml", "application/x-gpx+xml", "application/x-gpx", "application/gpx"],
    aliases: ["net.osmand.gpx", "com.apple.dt.document.gpx"], displayName: "GPX file")
  /// GPX 1.0.
  public static let gpx10: ContentType = ContentType(
    "dev.ferry.gpx-1.0", conformingTo: [.gpx], shortName: "gpx10", displayName: "GPX 1.0 file")
  /// GPX 1.1.
  public static let gpx11: ContentType = ContentType(
    "dev.ferry.gpx-1.1", conformingTo: [.gpx], shortName: "gpx11", displayName: "GPX 1.1 file")
}

/// Reads and writes GPX 1.0 and 1.1, and converts waypoints, routes and tracks to and from `Place` and `Gist`.
public struct GPXPlugin: Plugin {
  /// `gpx`.
  public let name: String = "gpx"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the GPX types, their detector and their handlers.
  public func register(in registry: inout Registry) {
    registry.add(common: .gpx, for: "most GPS devices and map apps")
    registry.add(GPX.Record.self)
    registry.add(Detector.gpx)
    registry.add(FormatOption.validGPX)
    registry.addPart("waypoint", wrap: GPX.Record.waypoint) { if case .waypoint(let point) = $0 { point } else { nil } }
    registry.addPart("route", wrap: GPX.Record.route) { if case .route(let route) = $0 { route } else { nil } }
    registry.addPart("track", wrap: GPX.Record.track) { if case .track(let track) = $0 { track } else { nil } }
    registry.add(Converter<GPX.Record, Place>.fromGPX)
    registry.add(Converter<Place, GPX.Record>.toGPX)
    registry.add(RecordLens.gpxAsPlace)
    registry.add(Converter<GPX.Record, Gist>.toGist)
    registry.add(Converter<Gist, GPX.Record>.fromGist)
    registry.add(
      Converter<GPX.Document, GPX.Record>(keeps: .everything) { _, emit in RecordSink { try $0.records.forEach(emit) } }
    )
  }
}

extension FormatOption<Bool> {
  /// `gpx.valid`: whether GPX output must pass the schema, at the price of what an input had against it.
  public static let validGPX: FormatOption = FormatOption(
    "gpx.valid", default: false, help: "Make GPX output pass its schema, and report each change")
}

extension Detector {
  /// Knows GPX and its versions. It is also of use to a format that has GPX files inside it.
  @_spi(Plugins) public static let gpx: Detector = Detector([.gpx, .gpx10, .gpx11]) { sample in
    guard let root = XMLFormat.gpx.rootAttributes(in: sample) else { return nil }
    switch GPX.Version(namespace: root["xmlns"] ?? "", attribute: root["version"]) {
    case .gpx10: return .gpx10
    case .gpx11: return .gpx11
    case nil: return .gpx
    }
  }
}

extension XMLFormat {
  static let gpx: XMLFormat = XMLFormat(
    root: "gpx",
    textElements: [
      "name", "desc", "cmt", "src", "text", "urlname", "author", "keywords", "sym", "type", "short_description",
      "long_description", "encoded_hints", "placed_by", "owner", "finder",
    ],
    recordElements: ["wpt", "rte", "rtept", "trk", "trkpt"], containers: ["rte", "trk", "trkseg"],
    customaryPrefixes: [
      "gpxtpx": "http://www.garmin.com/xmlschemas/TrackPointExtension/v1",
      "gpxx": "http://www.garmin.com/xmlschemas/GpxExtensions/v3",
      "groundspeak": "http://www.groundspeak.com/cache/1/0/1", "gsak": "http://www.gsak.net/xmlv1/6",
    ])
}
