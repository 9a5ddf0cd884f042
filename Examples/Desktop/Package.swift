// swift-tools-version: 6.2
import PackageDescription

let settings: [SwiftSetting] = [.defaultIsolation(MainActor.self)]
let ferry: [Target.Dependency] = ["FerryGTK", "FerryStandard", "FerrySystemTypes"].map {
  .product(name: $0, package: "Ferry")
}

let package: Package = Package(
  name: "Desktop",
  dependencies: [.package(name: "Ferry", path: "../..", traits: ["GTK"])],
  targets: [.target(name: "Widgets", dependencies: ferry, swiftSettings: settings)]
    + ["cache-board", "cache-editor", "place-lists", "address-book", "ferry-clip"].map {
      .executableTarget(name: $0, dependencies: ["Widgets"], swiftSettings: settings)
    }
)
