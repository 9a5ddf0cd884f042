@_spi(Plugins) @_exported import FerryPlaces

/// Draws places as an SVG map, with a title, totals, names, a scale bar, and the elevation profile of the lines that have one.
public struct MapPicturePlugin: Plugin {
  /// `map-picture`.
  public let name: String = "map-picture"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the writer.
  public func register(in registry: inout Registry) {
    registry.add(common: .svg, for: "printing and showing")
    let fidelity = Fidelity([]).risking(.name).approximating(
      .coordinate, .gpxPoints, .placeGeometry, .geocacheKind, because: "they were drawn"
    )
    .dropping(
      .gpxPointTimes, .gpxPointNames, .gpxPointHeartRates, .gpxPointCadences, .gpxPointPowers, .gpxPointTemperatures,
      .gpxPointSpeeds, .gpxPointDistances, .gpxPointOthers)
    let writer = Writer<Place>(.svg, keeps: fidelity.requiring(.coordinate)) { sink, context in
      var drawing = Drawing()
      var caption = Caption()
      return RecordSink { place in
        caption.add(place, from: context.suggestedName)
        for part in place.withChildren { drawing.add(part, from: context.location) }
      } finish: {
        drawing.gather()
        var picture = Picture(drawing, below: caption, context)
        try picture.write(to: sink)
      }
    }
    registry.add(writer.forOutputOnly)
  }
}
