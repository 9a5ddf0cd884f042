@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

@_spi(Plugins) extension GPX.Record: JoinablePiece {
  /// A track with the segments of all, whose points keep their extensions.
  public static func joining(_ parts: [Place], as joined: Place, _ context: HandlerContext) -> Place? {
    let tracks = parts.compactMap { part -> GPX.Track? in
      switch part.original(GPX.Record.self) {
      case .track(let track): track
      case .route(let route): GPX.Track(route.followingRoads)
      default: nil
      }
    }
    guard var whole = tracks.first, tracks.count == parts.count else { return nil }
    whole.name = joined.name
    whole.description = joined.summary
    whole.comment = joined[property: "comment"]
    whole.source = joined[property: "source"]
    whole.type = joined[property: "type"]
    whole.links = tracks.flatMap(\.links).withoutRepeats
    whole.segments = tracks.flatMap(\.segments).filter { !$0.points.isEmpty }
    whole.extensions = Markup(whole.extensions.nodes.filter { $0.element?.name.local != GPX.totalsExtension })
    let kept = Set(whole.extensions.fields(under: .gpxExtensions).map { [$0.name, $0.value.text] })
    for field in tracks.flatMap({ $0.extensions.fields(under: .gpxExtensions) })
    where !kept.contains([field.name, field.value.text]) {
      context.report(.dropped, field, "it is not true of the joined line")
    }
    return Place(viewing: .track(whole), context.muted)
  }
}

extension GPX {
  /// Where Garmin sums a track up.
  static let totalsExtension: String = "TrackStatsExtension"
}
