// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "Benchmarks",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Ferry", path: "..")],
  targets: [
    .executableTarget(
      name: "planning", dependencies: [.product(name: "FerryStandard", package: "Ferry")], path: "Sources")
  ]
)
