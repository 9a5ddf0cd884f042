import FerryCommandLine
import FerryStandard

@main
enum FerryTool {
  static func main() async {
    await CommandLineTool(plugins: Resolver.standardPlugins).main()
  }
}
