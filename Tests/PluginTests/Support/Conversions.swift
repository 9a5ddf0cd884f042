@_exported import FerryStandard
@_exported import TestSupport
import Testing

let resolver: Resolver = .standard

func item(_ text: String, name: String? = nil) throws -> ItemProvider {
  try resolver.item(data: Data(text.utf8), fileName: name)
}
func item(fixture path: String) throws -> ItemProvider { try resolver.item(contentsOf: fixture(path)) }

/// What `ferry convert` would write.
func convert(_ items: ItemProvider..., to type: ContentType) async throws -> (
  text: String, data: Data, losses: [String]
) {
  let loaded = try await resolver.data(from: items, as: type, options: TransferOptions(rewrites: true))
  return (loaded.value.text, loaded.value, loaded.report.brief)
}

/// How an error ends if salvaging would get past it.
let wayOut: String = "; TransferOptions.salvages keeps what is whole"

func failure(_ body: () async throws -> some Sendable) async -> String? {
  await #expect(throws: TransferError.self) { try await body() }?.description
}

func gpx(_ body: String, version: String = "1.1", root: String = "") -> String {
  "<gpx version=\"\(version)\" creator=\"test\" xmlns=\"http://www.topografix.com/GPX/1/\(version.suffix(1))\"\(root)>\(body)</gpx>"
}

func document(_ item: ItemProvider) async throws -> Loaded<GPX.Document> {
  try await resolver.load(GPX.Document.self, from: item)
}

extension String {
  /// What stands inside the root of a GPX file, on one line.
  var body: String {
    let lines = split(separator: "\n").drop { !$0.hasPrefix("<gpx") }.dropFirst().dropLast()
    return lines.map { $0.drop { $0 == " " } }.joined()
  }
}
