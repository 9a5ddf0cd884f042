import FerryCommandLine
import FerryStandard
import GeoJSONPlugin

await CommandLineTool(name: "geoconvert", plugins: Resolver.standardPlugins + [GeoJSONPlugin()]).main()
