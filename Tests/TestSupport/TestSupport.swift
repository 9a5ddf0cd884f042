@_spi(Plugins) @_exported import Ferry

/// A file under Tests/Fixtures.
package func fixture(_ path: String) -> URL {
  URL(filePath: #filePath).deletingLastPathComponent().deletingLastPathComponent().appending(path: "Fixtures/\(path)")
}

/// A folder that is removed with this object.
package final class Scratch: Sendable {
  package let url: URL = FileManager.default.temporaryDirectory.appending(path: "ferry-test-\(UUID().uuidString)")

  package init() throws { try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(at: url) }

  package subscript(name: String) -> URL { url.appending(path: name) }

  @discardableResult
  package func write(_ text: String, to name: String) throws -> URL {
    try Data(text.utf8).write(to: self[name])
    return self[name]
  }

  package func read(_ name: String) throws -> String { try Data(contentsOf: self[name]).text }

  package func names(in folder: String = "") throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: self[folder].path).sorted()
  }
}

/// SplitMix64, so that a failing seed can be run again.
package struct SeededGenerator: RandomNumberGenerator {
  private var state: UInt64

  package init(seed: Int) { state = UInt64(seed) }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var value = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
    return value ^ value >> 31
  }
}

/// A plugin made from a closure.
package struct AdHocPlugin: Plugin {
  package let name: String
  private let body: @Sendable (inout Registry) -> Void

  package init(_ name: String = "test", _ body: @escaping @Sendable (inout Registry) -> Void) {
    self.name = name
    self.body = body
  }

  package func register(in registry: inout Registry) { body(&registry) }
}

extension Data {
  package var text: String { String(decoding: self, as: UTF8.self) }
}

extension TransferReport {
  /// Each loss as "kind facet count", to compare with literals.
  package var brief: [String] { losses.map { "\($0.kind) \($0.facet) \($0.count)" } }
}

extension Reader {
  /// The same reader, fed `size` bytes at a time.
  package func trickling(_ size: Int) -> Reader {
    Reader(type, keeps: .everything) { source, context, emit in
      var rest = try Array(source.readAll(context))[...]
      let slow = ByteSource {
        defer { rest = rest.dropFirst(size) }
        return rest.isEmpty ? nil : Array(rest.prefix(size))
      }
      try stream(slow, context, emit)
    }
  }
}
