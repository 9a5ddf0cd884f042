@_exported import FerryGPX
import FerryGeocache

/// Converts GPX, geocaches and `Gist` to and from ``Place``, at which map and activity formats meet.
public struct PlacesPlugin: Plugin {
  /// `places`.
  public let name: String = "places"

  /// The geocache plugin, and so that of GPX.
  public var dependencies: [any Plugin] { [GeocachePlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the converters, and the edits of places.
  public func register(in registry: inout Registry) {
    registry.add(Converter<GPX.Record, Place>.fromGPX)
    registry.add(Converter<Place, GPX.Record>.toGPX)
    registry.add(Converter<Geocache, Place>.fromCache)
    registry.add(Converter<Place, Geocache>.toCache)
    registry.add(Converter<Gist, Place>.fromGist)
    registry.add(RecordLens.gpxAsPlace)
    for edit in RecordEdit.ofPlaces { registry.add(edit) }
  }
}

extension Converter<Gist, Place> {
  fileprivate static var fromGist: Self {
    Converter(keeps: Fidelity([.name, .summary, .coordinate, .link]).requiring(.coordinate)) { gist in
      var place = Place(name: gist.name, shapes: gist.coordinate.map { [.point($0)] } ?? [])
      place.summary = gist.summary
      place.link = gist.link?.absoluteString
      return place
    }
  }
}
