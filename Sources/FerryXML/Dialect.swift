import Ferry

/// What the parser must know of an XML format to find its documents and to mend them.
package struct Dialect: Sendable {
  /// The local name of the root element, in lower case.
  let root: String
  /// Elements that hold only text, into which exporters put HTML or `<` without escaping it.
  private let textElements: [StaticString]
  /// A bit for the ending of each of them, which rules out most other names at once.
  private let textEndings: UInt64
  /// Elements that are records, whose presence makes text after the document a loss.
  let recordElements: Set<String>
  /// The namespaces that prefixes customarily have, for files that do not declare them.
  let customaryPrefixes: [String: String]

  package init(
    root: String, textElements: [StaticString], recordElements: Set<String>, customaryPrefixes: [String: String] = [:]
  ) {
    self.root = root
    self.textElements = textElements
    textEndings = textElements.reduce(0) { $0 | $1.withUTF8Buffer(Self.ending) }
    self.recordElements = recordElements
    self.customaryPrefixes = customaryPrefixes.merging(["xsi": Markup.schemaInstance]) { own, _ in own }
  }

  /// The root's start tag, if the sample is a document of this format, with or without junk before it.
  package func rootTag(in sample: Detector.Sample) -> String? {
    let text = sample.text
    var (index, sawElement, sawText) = (0, false, false)
    while index < text.count {
      guard text[index] == 60 else {
        sawText = sawText || !text[index].isBlank
        index += 1
        continue
      }
      let name = text[(index + 1)...].prefix(while: \.continuesName)
      if isRoot(name) {
        let tag = String(decoding: text[index...].prefix { $0 != 62 }, as: UTF8.self)
        return !sawElement && !sawText || followsJunk(text[..<index], tag: tag) ? tag : nil
      }
      let ending: [UInt8]? = text[index...].starts(with: "<!--".utf8) ? [45, 45, 62] : name.isEmpty ? [62] : nil
      sawElement = sawElement || !name.isEmpty
      index = ending.flatMap { text[index...].firstRange(of: $0)?.upperBound } ?? index + 1
    }
    return nil
  }

  @inline(__always) func holdsOnlyText(_ name: Bytes) -> Bool {
    textEndings & Self.ending(of: name) != 0
      && textElements.contains {
        let start = name.count - $0.utf8CodeUnitCount
        return (start == 0 || (start > 0 && name[start - 1] == 58)) && name.has($0, at: start)
      }
  }

  @inline(__always) private static func ending(of name: Bytes) -> UInt64 {
    name.count < 2 ? .max : 1 &<< UInt64(name[name.count &- 1] &* 7 &+ name[name.count &- 2])
  }

  func isRoot(_ name: some Collection<UInt8>) -> Bool {
    name.count <= 64 && name.split(separator: 58).last?.lazy.map { $0 | 32 }.elementsEqual(root.utf8) == true
  }

  /// Tells a server's warning or a stray byte from another format that merely quotes this one.
  private func followsJunk(_ junk: ArraySlice<UInt8>, tag: String) -> Bool {
    let type = TypeTree.system.type(of: Data(junk))
    let declaration = junk.firstRange(of: Array("<?xml".utf8))?.lowerBound
    let isOtherXML = declaration.map { junk[$0...].count { $0 == 60 } > 1 } ?? false
    let start = declaration ?? junk.endIndex
    let standsAlone = start < 8 || [10, 13, 62, 0].contains(junk[start - 1])
    let isPlain = [.plainText, .xml, .html].contains(where: type.conforms(to:)) || type == .data
    return isPlain && !isOtherXML && standsAlone && tag.contains("=")
  }
}

extension Markup {
  package static let schemaInstance: String = "http://www.w3.org/2001/XMLSchema-instance"
}

extension Facet {
  /// Characters and references that XML does not allow.
  public static let xmlText: Facet = Facet("xml.text")
  /// Namespaces that are wrong or not declared.
  public static let xmlNamespace: Facet = Facet("xml.namespace")
  /// What stands before or after an XML document, and elements in the wrong place.
  public static let xmlStructure: Facet = Facet("xml.structure")
}
