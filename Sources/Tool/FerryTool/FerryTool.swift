import FerryCommandLine
import FerryExternal
import FerryStandard
import FerrySystemTypes

@main
enum FerryTool {
  static func main() async {
    let environment = ProcessInfo.processInfo.environment
    let folders = ExternalPlugin.searchPath(environment: environment)
    let external = ExternalPlugin.discover(in: folders, alongside: Resolver.standardPlugins)
    let warnings = external.problems.map { "left out a plugin: \($0)" }
    let plugins = Resolver.standardPlugins + [SystemTypesPlugin(environment: environment)] + external.plugins
    await CommandLineTool(plugins: plugins, warnings: warnings).main()
  }
}
