import FerryCommandLine
@_spi(Plugins) import FerryExternal
import FerryStandard
import FerrySystemTypes

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

@main
enum FerryTool {
  /// The variables that say where manifests and the desktop's types are. Copying all others would slow each start.
  private static let variables: [String] = [
    "HOME", "FERRY_PLUGIN_PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS",
  ]

  static func main() async {
    var environment: [String: String] = [:]
    for name in variables { environment[name] = getenv(name).map { String(cString: $0) } }
    let folders = ExternalPlugin.searchPath(environment: environment)
    let external = ExternalPlugin.discover(in: folders, alongside: Resolver.standardPlugins)
    let warnings = external.problems.map { "left out a plugin: \($0)" }
    let plugins = Resolver.standardPlugins + [SystemTypesPlugin(environment: environment)] + external.plugins
    await CommandLineTool(plugins: plugins, warnings: warnings).main()
  }
}
