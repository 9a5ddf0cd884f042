// swift-tools-version: 6.2
import PackageDescription

/// A bundled plugin sees only what is public, so the compiler checks that an outsider could have written it.
func plugin(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
  .target(name: name, dependencies: ["Ferry"] + dependencies, path: "Plugins/\(name)", packageAccess: false)
}

let libraries: [String] = [
  "Ferry", "FerryGist", "FerryStandard", "FerryCommandLine", "FerryText", "FerryGPX", "FerryVCard", "FerryGeocache",
  "FerryGzip", "FerryExternal", "FerryTesting", "FerryDragAndDrop", "FerryGTK", "FerryKit", "FerryXMLKit",
  "FerryZipKit", "FerrySystemTypes", "FerryPlaces", "FerryKML", "FerryGeoJSON", "FerryTCX", "FerryFIT",
  "FerryPlaceTables", "FerryMapPicture", "FerryAddressBooks", "FerryExports", "FerryWorkbooks",
]

let package: Package = Package(
  name: "Ferry",
  platforms: [.macOS(.v15), .iOS(.v18)],
  products: libraries.map { .library(name: $0, targets: [$0]) } + [.executable(name: "ferry", targets: ["FerryTool"])],
  traits: [.trait(name: "GTK", description: "Builds FerryGTK, which needs GTK 4")],
  targets: [
    .target(name: "FerryBasics"),
    .target(
      name: "Ferry", dependencies: ["FerryBasics", "CExtendedAttributes"],
      linkerSettings: [.linkedLibrary("iconv", .when(platforms: [.macOS, .iOS]))]),
    .target(name: "FerryGist", dependencies: ["Ferry"]),
    .target(name: "FerryXML", dependencies: ["Ferry"]),
    .target(name: "FerryZip", dependencies: ["Ferry"]),

    .target(name: "FerryKit", dependencies: ["FerryBasics", "FerryGist"]),
    .target(name: "FerryXMLKit", dependencies: ["FerryKit", "FerryXML", "CLibXML2"]),
    .target(name: "FerryZipKit", dependencies: ["FerryKit", "FerryZip", "CZlib"]),

    .target(
      name: "FerryStandard",
      dependencies: [
        "FerryText", "FerryGPX", "FerryVCard", "FerryGeocache", "FerryGzip", "FerryKML", "FerryGeoJSON", "FerryTCX",
        "FerryFIT", "FerryPlaceTables", "FerryMapPicture", "FerryAddressBooks", "FerryExports", "FerryWorkbooks",
      ]),
    .target(name: "FerryCommandLine", dependencies: ["FerryKit"]),
    .executableTarget(
      name: "FerryTool", dependencies: ["FerryCommandLine", "FerryStandard", "FerryExternal", "FerrySystemTypes"]),
    .target(name: "FerryTesting", dependencies: ["FerryGist"]),
    .systemLibrary(name: "CLibXML2", pkgConfig: "libxml-2.0", providers: [.apt(["libxml2-dev"])]),
    .target(name: "FerryDragAndDrop", dependencies: ["Ferry"]),
    .target(
      name: "FerryGTK", dependencies: ["FerryDragAndDrop", .target(name: "CGTK", condition: .when(traits: ["GTK"]))]),
    .systemLibrary(name: "CGTK", pkgConfig: "gtk4", providers: [.apt(["libgtk-4-dev"])]),
    .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),
    .systemLibrary(name: "CExtendedAttributes"),

    plugin("FerryText", ["FerryKit"]),
    plugin("FerryGPX", ["FerryKit", "FerryXMLKit"]),
    plugin("FerryVCard", ["FerryKit", "FerryText"]),
    plugin("FerryGeocache", ["FerryGPX", "FerryText", "FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryPlaces", ["FerryGPX", "FerryGeocache", "FerryKit", "FerryXMLKit"]),
    plugin("FerryKML", ["FerryPlaces", "FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryGeoJSON", ["FerryPlaces", "FerryKit"]),
    plugin("FerryTCX", ["FerryPlaces", "FerryKit", "FerryXMLKit"]),
    plugin("FerryFIT", ["FerryPlaces", "FerryKit"]),
    plugin("FerryPlaceTables", ["FerryPlaces", "FerryKit"]),
    plugin("FerryMapPicture", ["FerryPlaces", "FerryKit", "FerryXMLKit"]),
    plugin("FerryAddressBooks", ["FerryVCard", "FerryKit"]),
    plugin("FerryExports", ["FerryPlaces", "FerryKit", "FerryZipKit"]),
    plugin("FerryWorkbooks", ["FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryGzip", ["FerryZipKit"]),
    plugin("FerryExternal", ["FerryKit"]),
    plugin("FerrySystemTypes", ["FerryKit"]),

    .target(name: "TestSupport", dependencies: ["Ferry"], path: "Tests/TestSupport"),
    .executableTarget(name: "stream-filter", dependencies: ["FerryStandard"], path: "Tests/StreamFilter"),
    .testTarget(name: "DragAndDropTests", dependencies: ["TestSupport", "FerryDragAndDrop"]),
    .testTarget(name: "FerryTests", dependencies: ["TestSupport"]),
    .testTarget(name: "KitTests", dependencies: ["TestSupport", "FerryKit", "FerryXMLKit", "FerryZipKit"]),
    .testTarget(
      name: "PluginTests",
      dependencies: [
        "TestSupport", "FerryStandard", "FerryExternal", "FerryTesting", "FerryZipKit", "FerrySystemTypes",
      ]),
    .testTarget(
      name: "CommandLineTests", dependencies: ["TestSupport", "FerryStandard", "FerryCommandLine", "FerryZipKit"]),
  ]
)
