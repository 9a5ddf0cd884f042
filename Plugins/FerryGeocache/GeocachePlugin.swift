@_spi(Plugins) @_exported import FerryGPX
import FerryKit
import FerryText
import FerryXMLKit
@_exported import FerryZip

extension ContentType {
  /// The keyed archive in which iOS apps exchange a geocache. It loses nothing.
  public static let geocache: ContentType = ContentType(
    "com.razeware.geocache", conformingTo: [.binaryPropertyList], extensions: ["geocache"],
    mimeTypes: ["application/x-geocache"], displayName: "geocache archive")
  /// A Pocket Query, or any other zip archive of GPX files.
  public static let pocketQuery: ContentType = ContentType(
    "dev.ferry.pocket-query", conformingTo: [.zip], shortName: "pq", displayName: "Pocket Query")
  /// Garmin's indexed archive of geocaches.
  public static let ggz: ContentType = ContentType(
    "dev.ferry.ggz", conformingTo: [.zip], extensions: ["ggz"], mimeTypes: ["application/x-ggz"],
    displayName: "GGZ archive")
  /// Geocaching.com's short list of caches.
  public static let loc: ContentType = ContentType(
    "dev.ferry.loc", conformingTo: [.xml], extensions: ["loc"], mimeTypes: ["application/xml-loc"],
    displayName: "LOC file")
}

/// Geocaches in keyed archives, GPX, Pocket Queries, GGZ, LOC, PNG and text.
public struct GeocachePlugin: Plugin {
  /// `geocache`.
  public let name: String = "geocache"

  /// The GPX and text plugins.
  public var dependencies: [any Plugin] { [GPXPlugin(), TextPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the geocache types, their detectors, their limits and their handlers.
  public func register(in registry: inout Registry) {
    registry.add(Geocache.self)
    registry.add(Detector([.geocache], detect: KeyedArchive.detect))
    registry.add(Detector(.loc, root: LOC.format))
    registry.add(Detector([.pocketQuery, .ggz], detect: GPXArchive.detect))
    for type in [ContentType.pocketQuery, .ggz] {
      registry.add(Reader(type, keeps: .everything, stream: GPXArchive.read))
    }
    for type in [ContentType.pocketQuery, .zip] { registry.add(GPXArchive.writer(type, GPXArchive.writePocketQuery)) }
    registry.add(GPXArchive.writer(.ggz, GGZ.write))
    registry.add(Converter<GPX.Record, Geocache>.fromGPX)
    registry.add(Converter<Geocache, GPX.Record>.toGPX)
    registry.add(Converter<Place, Geocache>.toCache)
    registry.add(Converter<Geocache, Place>.fromCache)
    registry.add(Converter<Gist, Geocache>.fromGist)
    registry.add(Converter<Geocache, Gist>.toGist)
    registry.add(Converter<Geocache, String>.textForm)
    for limit in [Limit.archiveEntries, .unpackedSize, .unpackedRatio, .archiveObjects] { registry.add(limit) }
  }
}

@_spi(Plugins) extension Geocache: ItemReading, ItemWriting {
  /// Read the keyed archive, LOC, and a PNG image, which names the cache after its file.
  public static var readers: [Reader<Geocache>] {
    [
      Reader(.geocache, keeps: .everything, stream: KeyedArchive.read),
      Reader(.loc, keeps: Fidelity(LOC.facets + [.geocacheKind]), stream: LOC.read),
      Reader(.png, keeps: Fidelity([.image]).inventing(.name)) { source, context, emit in
        let cache = Geocache(
          name: context.suggestedName?.nonBlank ?? KeyedArchive.unknown, image: try source.readAll(context))
        guard cache.hasPNG else { throw TransferError(.malformed, "the file is no PNG image") }
        try emit(cache)
      },
    ]
  }

  /// Write the keyed archive, LOC, and the image if it is a PNG.
  public static var writers: [Writer<Geocache>] {
    [
      Writer(.geocache, keeps: .everything.inventing(.name, .summary, .coordinate), stream: KeyedArchive.write),
      Writer(.loc, keeps: LOC.fidelity, stream: LOC.write),
      Writer(.png, keeps: Fidelity([.image]).requiring(.image)) { $0.image ?? Data() }.declining("it has no PNG image")
      { !$0.hasPNG },
    ]
  }

  private var hasPNG: Bool { image.map { TypeTree.system.type(of: $0) == .png } ?? false }
}
