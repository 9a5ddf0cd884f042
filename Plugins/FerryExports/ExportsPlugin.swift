import FerryKit
@_spi(Plugins) @_exported import FerryPlaces

extension ContentType {
  /// Google's Timeline, or Location History, in any of the shapes in which it is exported.
  public static let timeline: ContentType = ContentType(
    "dev.ferry.google-timeline", conformingTo: [.json], shortName: "timeline", displayName: "Google Timeline")
  /// The archive of all activities that Strava or Garmin hands out.
  static let activityExport: ContentType = ContentType(
    "dev.ferry.activity-export", conformingTo: [.zip], displayName: "export of activities")
}

extension Facet {
  /// What a Timeline has besides its visits and its movement, such as Google's guesses and the networks that a phone saw.
  static let timelineDetails: Facet = Facet("timeline.details", title: "other details of the Timeline")
  /// The files of an export that are no activities, such as a profile or all-day monitoring.
  static let exportExtras: Facet = Facet(
    "export.extras", counting: Noun("other file of the export", plural: "other files of the export"))
}

/// Reads what people take with them when they leave Google, Strava or Garmin.
public struct ExportsPlugin: Plugin {
  /// `exports`.
  public let name: String = "exports"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detectors and the readers.
  public func register(in registry: inout Registry) {
    let ofTimeline = Fidelity([.name, .coordinate, .gpxTime, .gpxPoints, .placeProperties]).risking(.timelineDetails)
    registry.add(Detector([.timeline], detect: TimelineReader.detect))
    registry.add(Reader(.timeline, keeps: ofTimeline, stream: TimelineReader.read))
    registry.add(Detector([.activityExport], detect: ActivityArchive.detect))
    registry.add(Reader(.activityExport, keeps: .everything, stream: ActivityArchive.read))
  }
}
