@_exported import Ferry

/// A file under Tests/Fixtures.
public func fixture(_ path: String) -> URL {
  URL(filePath: #filePath).deletingLastPathComponent().deletingLastPathComponent().appending(path: "Fixtures/\(path)")
}

/// A folder that is removed with this object.
public final class Scratch: Sendable {
  public let url: URL = FileManager.default.temporaryDirectory.appending(path: "ferry-test-\(UUID().uuidString)")

  public init() throws { try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(at: url) }

  public subscript(name: String) -> URL { url.appending(path: name) }

  @discardableResult
  public func write(_ text: String, to name: String) throws -> URL {
    try Data(text.utf8).write(to: self[name])
    return self[name]
  }

  public func read(_ name: String) throws -> String { try Data(contentsOf: self[name]).text }

  public func names(in folder: String = "") throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: self[folder].path).sorted()
  }
}

/// SplitMix64, so that a failing seed can be run again.
public struct SeededGenerator: RandomNumberGenerator {
  private var state: UInt64

  public init(seed: Int) { state = UInt64(seed) }

  public mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var value = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
    return value ^ value >> 31
  }
}

/// A plugin made from a closure.
public struct AdHocPlugin: Plugin {
  public let name: String
  private let body: @Sendable (inout Registry) -> Void

  public init(_ name: String = "test", _ body: @escaping @Sendable (inout Registry) -> Void) {
    (self.name, self.body) = (name, body)
  }

  public func register(in registry: inout Registry) { body(&registry) }
}

extension Data {
  public var text: String { String(decoding: self, as: UTF8.self) }
}

extension TransferReport {
  /// Each loss as "kind facet count", to compare with literals.
  public var brief: [String] { losses.map { "\($0.kind) \($0.facet) \($0.count)" } }
}

extension Reader {
  /// The same reader, fed `size` bytes at a time.
  public func trickling(_ size: Int) -> Reader {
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
