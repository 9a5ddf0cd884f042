import FerryCommandLine
import FerryExternal
import FerryStandard
import FerrySystemTypes

@main
enum FerryTool {
  static func main() async {
    let external = ExternalPlugin.discover(alongside: Resolver.standardPlugins)
    let warnings = external.problems.map { "left out a plugin: \($0)" }
    let plugins = Resolver.standardPlugins + [SystemTypesPlugin()] + external.plugins
    await CommandLineTool(plugins: plugins, warnings: warnings).main()
  }
}
