@_exported import FerryPlaces

extension ContentType {
  /// The binary format of sports devices.
  public static let fit: ContentType = ContentType(
    "com.garmin.fit", conformingTo: [.data], extensions: ["fit"], mimeTypes: ["application/vnd.ant.fit"],
    aliases: ["com.thisisant.fit"], displayName: "FIT file")
}

extension Facet {
  /// The messages and fields of a FIT file that a place has no room for, such as devices and developer fields.
  static let fitMessages: Facet = Facet("fit.messages", title: "other FIT messages")
  /// A FIT file's header and checksum, in a report of what was repaired.
  @_spi(Plugins) public static let fitStructure: Facet = Facet("fit.structure", title: "the FIT file's structure")
}

/// Reads and writes FIT: activities with their laps, courses with their course points, and saved locations.
public struct FITPlugin: Plugin {
  /// `fit`.
  public let name: String = "fit"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detector, the reader and the writer.
  public func register(in registry: inout Registry) {
    registry.add(common: .fit, for: "Garmin and other sports devices")
    let fidelity = Fidelity([
      .name, .summary, .coordinate, .gpxElevation, .gpxTime, .gpxSymbol, .gpxType, .gpxPoints, .placeLaps,
      .placeActivity, .fitMessages,
    ])
    let written = fidelity.risking(
      .name, .summary, .coordinate, .gpxElevation, .gpxTime, .gpxSymbol, .gpxType, .gpxPoints
    )
    .dropping(.gpxPointOthers)
    registry.add(Detector([.fit]) { FileFrame.startsFile($0.bytes) ? .fit : nil })
    registry.add(Reader(.fit, keeps: fidelity, stream: FITReader.read))
    registry.add(Writer(.fit, keeps: written, stream: FITWriter.write).forOutputOnly)
  }
}
