// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "Converters",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: ["cache-cards", "contact-waypoints", "merge-contacts"].map {
    .executableTarget(name: $0, dependencies: [.product(name: "FerryStandard", package: "Ferry")])
  }
)
