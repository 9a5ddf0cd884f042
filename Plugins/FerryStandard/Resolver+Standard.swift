@_exported import Ferry
@_exported import FerryAddressBooks
@_exported import FerryArchives
@_exported import FerryBirthdays
@_exported import FerryCalendar
@_exported import FerryExports
@_exported import FerryFIT
@_exported import FerryGPX
@_exported import FerryGeoJSON
@_exported import FerryGeocache
@_exported import FerryGzip
@_exported import FerryKML
@_exported import FerryMapPicture
@_exported import FerryPlaceTables
@_exported import FerryPlaces
@_exported import FerryTCX
@_exported import FerryText
@_exported import FerryVCard
@_exported import FerryWorkbooks
@_exported import FerryZones

extension Resolver {
  /// The bundled plugins, to build a resolver from together with your own, which win wherever they clash.
  public static let standardPlugins: [any Plugin] = [
    PlacesPlugin(), GPXPlugin(), TextPlugin(), VCardPlugin(), GeocachePlugin(), GzipPlugin(), KMLPlugin(),
    GeoJSONPlugin(), TCXPlugin(),
    FITPlugin(), PlaceTablesPlugin(), MapPicturePlugin(), AddressBooksPlugin(), ExportsPlugin(), WorkbooksPlugin(),
    ArchivesPlugin(), ZonesPlugin(), CalendarPlugin(), BirthdaysPlugin(),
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
