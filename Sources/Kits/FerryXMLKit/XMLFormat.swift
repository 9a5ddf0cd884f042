@_spi(Plugins) import FerryBasics

/// What Ferry must know of an XML format to find its documents and to mend them.
public struct XMLFormat: Sendable {
  /// The local name of the root element.
  let root: String
  let recordElements: Set<String>
  let containers: Set<String>
  let customaryPrefixes: [String: String]
  private let lowercasedRoot: [UInt8]
  private let textElements: [StaticString]
  /// A bit for the ending of each text element, which rules out most other names at once.
  private let textEndings: UInt64

  /// Describes a format. All names are local ones, without a prefix.
  ///
  /// - Parameters:
  ///   - root: The root element, which is recognized in any letter case.
  ///   - textElements: Elements that hold only text, into which exporters put HTML or `<` without escaping it.
  ///   - recordElements: Elements that are records, whose presence makes text outside the document a loss.
  ///   - containers: Elements besides the root that are worth having in part, such as a track. Salvaging keeps their
  ///     whole children, and leaves out any other element that is damaged.
  ///   - customaryPrefixes: The namespaces that prefixes usually have, for files that do not declare them.
  public init(
    root: String, textElements: [StaticString] = [], recordElements: Set<String>, containers: Set<String> = [],
    customaryPrefixes: [String: String] = [:]
  ) {
    self.root = root
    self.textElements = textElements
    self.recordElements = recordElements
    self.containers = containers.union([root])
    self.customaryPrefixes = customaryPrefixes.merging(["xsi": Markup.schemaInstance]) { own, _ in own }
    lowercasedRoot = Array(root.asciiLowercased.utf8)
    textEndings = textElements.reduce(0) { $0 | $1.withUTF8Buffer(Self.endingBit) }
  }

  @inline(__always) func holdsOnlyText(_ name: Bytes) -> Bool {
    guard textEndings & Self.endingBit(of: name) != 0 else { return false }
    return textElements.contains { local in
      let start = name.count - local.utf8CodeUnitCount
      let followsPrefix = start > 0 && name[start - 1] == .colon
      return (start == 0 || followsPrefix) && name.has(local, at: start)
    }
  }

  func isRoot(_ name: some Collection<UInt8>) -> Bool {
    let longestPrefix = 64
    let prefixLength = name.count - lowercasedRoot.count
    guard (0...longestPrefix).contains(prefixLength) else { return false }
    guard prefixLength == 0 || name.dropFirst(prefixLength - 1).first == .colon else { return false }
    return name.dropFirst(prefixLength).elementsEqual(lowercasedRoot) { $0.asciiLowercased == $1 }
  }

  /// A hash of the last two bytes, as one of 64 bits.
  @inline(__always) private static func endingBit(of name: Bytes) -> UInt64 {
    name.count < 2 ? .max : 1 &<< UInt64(name[name.count &- 1] &* 7 &+ name[name.count &- 2])
  }
}
