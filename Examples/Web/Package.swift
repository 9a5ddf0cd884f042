// swift-tools-version: 6.2
import PackageDescription

let package: Package = Package(
  name: "Web",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Ferry", path: "../..")],
  targets: [
    .systemLibrary(name: "CMicroHTTPD", pkgConfig: "libmicrohttpd", providers: [.apt(["libmicrohttpd-dev"])]),
    .executableTarget(
      name: "ferry-web", dependencies: ["CMicroHTTPD", .product(name: "FerryStandard", package: "Ferry")],
      resources: [.copy("Page")]),
  ]
)
