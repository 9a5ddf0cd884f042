// swift-tools-version: 6.2
import PackageDescription

let products: [String] = [
  "Ferry", "FerryCommandLine", "FerryDragAndDrop", "FerryExternal", "FerryGPX", "FerryGeocache", "FerryGist",
  "FerryGzip", "FerryStandard", "FerryTesting", "FerryText", "FerryVCard",
]

let package: Package = Package(
  name: "Compat",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: [
    .executableTarget(
      name: "compat", dependencies: products.map { .product(name: $0, package: "Ferry") }, path: "Sources")
  ]
)
