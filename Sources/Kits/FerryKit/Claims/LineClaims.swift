@_spi(Plugins) import FerryBasics

/// The lines of an entry in which each has a key, as in LDIF. It notes which are taken. Keys match in any letter case.
public struct LineClaims<Value> {
  /// The lines that have not been taken, in order.
  @_spi(Plugins) public var unclaimed: [(key: String, value: Value)] {
    lines.indices.filter { keys[$0] != nil }.map { lines[$0] }
  }

  private let lines: [(key: String, value: Value)]
  /// The key of each line that is still unclaimed. Looking here moves no value.
  private var keys: [String?]

  /// Starts on an entry of which nothing is taken.
  public init(_ lines: [(key: String, value: Value)]) {
    self.lines = lines
    keys = lines.map { $0.key }
  }

  /// Takes the first line with this key of which `read` makes something.
  public mutating func take<Output>(_ key: String, _ read: (Value) throws -> Output?) rethrows -> Output? {
    for index in keys.indices(matching: key) {
      guard let output = try read(lines[index].value) else { continue }
      keys[index] = nil
      return output
    }
    return nil
  }

  /// Takes every line with this key of which `read` makes something.
  @_spi(Plugins) public mutating func takeAll<Output>(_ key: String, _ read: (Value) throws -> Output?) rethrows
    -> [Output]
  {
    var outputs: [Output] = []
    for index in keys.indices(matching: key) {
      guard let output = try read(lines[index].value) else { continue }
      keys[index] = nil
      outputs.append(output)
    }
    return outputs
  }

  /// Takes lines without carrying them. The reason says to the next reader of the code why that is no loss.
  public mutating func discard(
    _ key: String, because reason: StaticString, where condition: (Value) -> Bool = { _ in true }
  ) {
    for index in keys.indices(matching: key) where condition(lines[index].value) { keys[index] = nil }
  }
}

extension [String?] {
  fileprivate func indices(matching key: String) -> [Int] {
    let length = key.utf8.count
    return indices.filter { self[$0]?.utf8.count == length && self[$0]?.startsIgnoringCase(with: key) == true }
  }
}

extension LineClaims<String> {
  /// Puts the lines that are left into a rest, each under its key.
  public func leave(in rest: RecordRest) {
    for (key, text) in unclaimed { rest.add(.text(text), at: key, of: key) }
  }
}
