// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "GeoJSONPlugin",
  platforms: [.macOS(.v15)],
  products: [.library(name: "GeoJSONPlugin", targets: ["GeoJSONPlugin"])],
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: [
    .target(name: "GeoJSONPlugin", dependencies: [.product(name: "FerryKit", package: "Ferry")]),
    .executableTarget(
      name: "geoconvert",
      dependencies: [
        "GeoJSONPlugin", .product(name: "FerryCommandLine", package: "Ferry"),
        .product(name: "FerryStandard", package: "Ferry"),
      ]),
    .testTarget(
      name: "GeoJSONPluginTests",
      dependencies: [
        "GeoJSONPlugin", .product(name: "FerryTesting", package: "Ferry"),
        .product(name: "FerryStandard", package: "Ferry"),
      ]),
  ]
)
