/// The lines of an entry in which each has a key, as in LDIF. It notes which are taken. Keys match in any letter case.
public struct LineClaims<Value> {
  /// The lines that have not been taken, in order.
  public private(set) var unclaimed: [(key: String, value: Value)]

  /// Starts on an entry of which nothing is taken.
  public init(_ lines: [(key: String, value: Value)]) { unclaimed = lines }

  /// Takes the first line with this key of which `read` makes something.
  public mutating func take<Output>(_ key: String, _ read: (Value) throws -> Output?) rethrows -> Output? {
    for index in unclaimed.indices where Self.matches(unclaimed[index].key, key) {
      guard let output = try read(unclaimed[index].value) else { continue }
      unclaimed.remove(at: index)
      return output
    }
    return nil
  }

  /// Takes every line with this key of which `read` makes something.
  public mutating func takeAll<Output>(_ key: String, _ read: (Value) throws -> Output?) rethrows -> [Output] {
    var outputs: [Output] = []
    try unclaimed.removeAll { line in
      guard Self.matches(line.key, key), let output = try read(line.value) else { return false }
      outputs.append(output)
      return true
    }
    return outputs
  }

  /// Takes lines without carrying them. The reason says to the next reader of the code why that is no loss.
  public mutating func discard(
    _ key: String, because reason: StaticString, where condition: (Value) -> Bool = { _ in true }
  ) {
    unclaimed.removeAll { Self.matches($0.key, key) && condition($0.value) }
  }

  private static func matches(_ own: String, _ key: String) -> Bool {
    own.utf8.count == key.utf8.count && own.startsIgnoringCase(with: key)
  }
}

extension LineClaims<String> {
  /// Puts the lines that are left into a rest, each under its key.
  public func leave(in rest: RecordRest) {
    for (key, text) in unclaimed { rest.add(.text(text), at: key, of: key) }
  }
}
