// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "Fuzz",
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: [
    .executableTarget(
      name: "fuzz",
      dependencies: ["FerryStandard", "FerryExternal", "FerrySystemTypes"].map { .product(name: $0, package: "Ferry") },
      path: "Sources")
  ]
)
