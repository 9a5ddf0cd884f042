@_spi(Plugins) import FerryKit

/// A plugin manifest of format version 1. Keys that it does not know are ignored.
struct Manifest: Decodable, Sendable {
  struct TypeEntry: Decodable {
    let identifier: String
    let conformsTo: [String]?
    let extensions: [String]?
    let mimeTypes: [String]?

    var contentType: ContentType {
      ContentType(
        identifier, conformingTo: conformsTo?.map { ContentType($0) } ?? [.data], extensions: extensions ?? [],
        mimeTypes: mimeTypes ?? [])
    }
  }

  struct ConverterEntry: Decodable {
    let from: String
    let to: String
    let keeps: Keeps
    let command: [String]
    /// In seconds.
    let timeout: Double?
  }

  /// A list of facets' names, or `"everything"`.
  struct Keeps: Decodable {
    let fidelity: Fidelity

    init(from decoder: any Decoder) throws {
      if (try? String(from: decoder)) == "everything" {
        fidelity = .everything
      } else {
        fidelity = Fidelity(try [String](from: decoder).map { Facet($0) })
      }
    }
  }

  private struct Preamble: Decodable {
    let formatVersion: Int
  }

  let name: String
  let types: [TypeEntry]?
  let converters: [ConverterEntry]?

  init(contentsOf url: URL) throws {
    do {
      var data = Data()
      let source = try ByteSource(contentsOf: url)
      while let chunk = try source.read() { data += chunk }
      try self.init(data)
    } catch var error as TransferError {
      error.location.file = url.path
      throw error
    }
  }

  init(_ data: Data) throws {
    let version = try JSONReader.decode(Preamble.self, from: data, format: "manifest").formatVersion
    guard version == 1 else {
      throw TransferError(
        .malformed, "the manifest has format version \(version)", advice: "this Ferry reads version 1")
    }
    self = try JSONReader.decode(Manifest.self, from: data, format: "manifest")
    guard name.nonBlank != nil else { throw TransferError(.malformed, "'name' is empty") }
    for (index, converter) in (converters ?? []).enumerated() {
      guard converter.command.first?.isEmpty == false, !converter.command.contains(where: { $0.utf8.contains(0) })
      else {
        throw TransferError(.malformed, "'converters[\(index)].command' names no program")
      }
      guard (0.001...1e6).contains(converter.timeout ?? 1) else {
        throw TransferError(.malformed, "'converters[\(index)].timeout' is not from 0.001 to 1000000 seconds")
      }
    }
  }
}
