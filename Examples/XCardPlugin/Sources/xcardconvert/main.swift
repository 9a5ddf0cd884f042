import FerryCommandLine
import FerryStandard
import XCardPlugin

await CommandLineTool(name: "xcardconvert", plugins: Resolver.standardPlugins + [XCardPlugin()]).main()
