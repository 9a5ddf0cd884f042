// swift-tools-version: 6.2
import PackageDescription

/// The folders of `Sources`.
enum Group: String {
  /// Types, handlers, items and the resolver.
  case core = "Core"
  /// Values that appear in the API of plugins, and so reach their users.
  case vocabulary = "Vocabulary"
  /// Tools with which plugins are written and tested. Their users never see them.
  case kits = "Kits"
  case desktop = "Desktop"
  case tool = "Tool"
  /// The C libraries.
  case system = "System"

  func path(of name: String) -> String { "Sources/\(rawValue)/\(name)" }
}

func module(_ name: String, in group: Group, _ dependencies: [Target.Dependency] = []) -> Target {
  .target(name: name, dependencies: dependencies, path: group.path(of: name))
}

func systemLibrary(_ name: String, pkgConfig: String? = nil, debian: String? = nil) -> Target {
  .systemLibrary(
    name: name, path: Group.system.path(of: name), pkgConfig: pkgConfig, providers: debian.map { [.apt([$0])] })
}

/// A bundled plugin sees only what is public, so the compiler checks that an outsider could have written it.
func plugin(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
  .target(name: name, dependencies: ["Ferry"] + dependencies, path: "Plugins/\(name)", packageAccess: false)
}

let libraries: [String] = [
  "Ferry", "FerryGist", "FerryStandard", "FerryCommandLine", "FerryText", "FerryGPX", "FerryVCard", "FerryGeocache",
  "FerryGzip", "FerryExternal", "FerryTesting", "FerryDragAndDrop", "FerryGTK", "FerryKit", "FerryXMLKit",
  "FerryZipKit", "FerrySystemTypes", "FerryPlaces", "FerryKML", "FerryGeoJSON", "FerryTCX", "FerryFIT",
  "FerryPlaceTables", "FerryMapPicture", "FerryAddressBooks", "FerryExports", "FerryWorkbooks",
  "FerryArchives", "FerryZones", "FerryCalendar", "FerryBirthdays",
]

let package: Package = Package(
  name: "Ferry",
  platforms: [.macOS(.v15), .iOS(.v18)],
  products: libraries.map { .library(name: $0, targets: [$0]) } + [.executable(name: "ferry", targets: ["FerryTool"])],
  traits: [.trait(name: "GTK", description: "Builds FerryGTK, which needs GTK 4")],
  targets: [
    module("FerryBasics", in: .core),
    .target(
      name: "Ferry", dependencies: ["FerryBasics", "CExtendedAttributes"], path: Group.core.path(of: "Ferry"),
      linkerSettings: [.linkedLibrary("iconv", .when(platforms: [.macOS, .iOS]))]),

    module("FerryGist", in: .vocabulary, ["Ferry"]),
    module("FerryPlaces", in: .vocabulary, ["FerryGist", "FerryKit"]),
    module("FerryXML", in: .vocabulary, ["Ferry"]),
    module("FerryZip", in: .vocabulary, ["Ferry"]),

    module("FerryKit", in: .kits, ["FerryBasics", "FerryGist"]),
    module("FerryXMLKit", in: .kits, ["FerryKit", "FerryXML", "CLibXML2"]),
    module("FerryZipKit", in: .kits, ["FerryKit", "FerryZip", "CZlib"]),
    module("FerryTesting", in: .kits, ["FerryGist"]),

    module("FerryDragAndDrop", in: .desktop, ["Ferry"]),
    module("FerryGTK", in: .desktop, ["FerryDragAndDrop", .target(name: "CGTK", condition: .when(traits: ["GTK"]))]),

    module("FerryCommandLine", in: .tool, ["FerryKit"]),
    .executableTarget(
      name: "FerryTool", dependencies: ["FerryCommandLine", "FerryStandard", "FerryExternal", "FerrySystemTypes"],
      path: Group.tool.path(of: "FerryTool")),

    systemLibrary("CLibXML2", pkgConfig: "libxml-2.0", debian: "libxml2-dev"),
    systemLibrary("CZlib", debian: "zlib1g-dev"),
    systemLibrary("CGTK", pkgConfig: "gtk4", debian: "libgtk-4-dev"),
    systemLibrary("CExtendedAttributes"),

    plugin("FerryText", ["FerryKit"]),
    plugin("FerryGPX", ["FerryPlaces", "FerryKit", "FerryXMLKit"]),
    plugin("FerryVCard", ["FerryKit", "FerryText"]),
    plugin("FerryGeocache", ["FerryGPX", "FerryText", "FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryKML", ["FerryPlaces", "FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryGeoJSON", ["FerryPlaces", "FerryKit"]),
    plugin("FerryTCX", ["FerryPlaces", "FerryKit", "FerryXMLKit"]),
    plugin("FerryFIT", ["FerryPlaces", "FerryKit"]),
    plugin("FerryPlaceTables", ["FerryPlaces", "FerryKit"]),
    plugin("FerryMapPicture", ["FerryPlaces", "FerryKit", "FerryXMLKit"]),
    plugin("FerryAddressBooks", ["FerryVCard", "FerryKit"]),
    plugin("FerryExports", ["FerryPlaces", "FerryKit", "FerryZipKit"]),
    plugin("FerryWorkbooks", ["FerryKit", "FerryXMLKit", "FerryZipKit"]),
    plugin("FerryArchives", ["FerryKit", "FerryZipKit"]),
    plugin("FerryZones", ["FerryGist"]),
    plugin("FerryCalendar", ["FerryZones", "FerryKit"]),
    plugin("FerryBirthdays", ["FerryCalendar", "FerryVCard", "FerryKit"]),
    plugin("FerryGzip", ["FerryZipKit"]),
    plugin("FerryExternal", ["FerryKit"]),
    plugin("FerrySystemTypes", ["FerryKit"]),
    .target(
      name: "FerryStandard",
      dependencies: [
        "FerryText", "FerryGPX", "FerryVCard", "FerryGeocache", "FerryGzip", "FerryKML", "FerryGeoJSON", "FerryTCX",
        "FerryFIT", "FerryPlaceTables", "FerryMapPicture", "FerryAddressBooks", "FerryExports", "FerryWorkbooks",
        "FerryArchives", "FerryZones", "FerryCalendar", "FerryBirthdays",
      ], path: "Plugins/FerryStandard"),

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
