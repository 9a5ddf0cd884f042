import FerryCommandLine
import FerryExternal
import FerryStandard

@main
enum FerryTool {
  static func main() async {
    let external = ExternalPlugin.discover(alongside: Resolver.standardPlugins)
    let warnings = external.problems.map { "left out a plugin: \($0)" }
    await CommandLineTool(plugins: Resolver.standardPlugins + external.plugins, warnings: warnings).main()
  }
}
