// Re-exporting a later plugin could make a program's own `Place` or `.geoJSON` ambiguous, so those are imported by name.

@_exported import Ferry
internal import FerryAddressBooks
internal import FerryExports
internal import FerryFIT
@_exported import FerryGPX
internal import FerryGeoJSON
@_exported import FerryGeocache
@_exported import FerryGzip
internal import FerryKML
internal import FerryMapPicture
internal import FerryPlaceTables
internal import FerryTCX
@_exported import FerryText
@_exported import FerryVCard
internal import FerryWorkbooks

extension Resolver {
  /// The bundled plugins, to build a resolver from together with your own, which win wherever they clash.
  public static let standardPlugins: [any Plugin] = [
    GPXPlugin(), TextPlugin(), VCardPlugin(), GeocachePlugin(), GzipPlugin(), KMLPlugin(), GeoJSONPlugin(), TCXPlugin(),
    FITPlugin(), PlaceTablesPlugin(), MapPicturePlugin(), AddressBooksPlugin(), ExportsPlugin(), WorkbooksPlugin(),
  ].map(BundledPlugin.init)

  /// A resolver with the bundled plugins.
  public static let standard: Resolver = {
    do {
      return try Resolver(plugins: standardPlugins)
    } catch {
      preconditionFailure("the bundled plugins contradict one another: \(error)")
    }
  }()
}
