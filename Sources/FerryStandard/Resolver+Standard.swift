@_exported import Ferry
@_exported import FerryGPX
@_exported import FerryGeocache
@_exported import FerryGzip
@_exported import FerryText
@_exported import FerryVCard

extension Resolver {
  /// The bundled plugins, to build a resolver from together with your own.
  public static let standardPlugins: [any Plugin] = [
    GPXPlugin(), TextPlugin(), VCardPlugin(), GeocachePlugin(), GzipPlugin(),
  ]

  /// A resolver with the bundled plugins.
  public static let standard: Resolver = {
    do {
      return try Resolver(plugins: standardPlugins)
    } catch {
      preconditionFailure("the bundled plugins contradict one another: \(error)")
    }
  }()
}
