@_exported import FerryGist

/// Converts ``Place``, at which map and activity formats meet, to and from `Gist`, and brings the edits of places.
public struct PlacesPlugin: Plugin {
  /// `places`.
  public let name: String = "places"

  /// Makes the plugin.
  public init() {}

  /// Adds the converters and the edits.
  public func register(in registry: inout Registry) {
    registry.add(Converter<Gist, Place>.fromGist)
    registry.add(Converter<Place, Gist>.toGist)
    for edit in RecordEdit.ofPlaces { registry.add(edit) }
  }
}
