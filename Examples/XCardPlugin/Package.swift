// swift-tools-version: 6.2
import PackageDescription

func ferry(_ products: String...) -> [Target.Dependency] { products.map { .product(name: $0, package: "Ferry") } }

let package: Package = Package(
  name: "XCardPlugin",
  platforms: [.macOS(.v15)],
  products: [.library(name: "XCardPlugin", targets: ["XCardPlugin"])],
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: [
    .target(name: "XCardPlugin", dependencies: ferry("FerryVCard", "FerryKit", "FerryXMLKit")),
    .executableTarget(name: "xcardconvert", dependencies: ["XCardPlugin"] + ferry("FerryCommandLine", "FerryStandard")),
    .testTarget(name: "XCardPluginTests", dependencies: ["XCardPlugin"] + ferry("FerryTesting", "FerryStandard")),
  ]
)
