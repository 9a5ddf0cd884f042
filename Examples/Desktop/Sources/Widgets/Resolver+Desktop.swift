import FerryStandard
import FerrySystemTypes

extension Resolver {
  /// The bundled formats, and every type that the desktop knows.
  public static let desktop: Resolver =
    (try? Resolver(plugins: standardPlugins + [SystemTypesPlugin()])) ?? .standard
}
