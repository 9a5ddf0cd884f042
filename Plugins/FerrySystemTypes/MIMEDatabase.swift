@_spi(Plugins) import FerryKit

/// The files of the shared MIME database, from folders of which the earlier outrank the later.
final class MIMEDatabase: Sendable {
  private static let plainText: String = "text/plain"
  /// Magic of this priority is surer than a name that fits several types.
  private static let decisivePriority: Int = 80

  let globs: Globs
  let parents: [String: [String]]
  private let folders: [String]
  private let magic: Magic
  /// Each type's name, under itself and its aliases in lower case.
  private let names: [String: String]
  /// The types of XML documents, under the namespace and the name of their root.
  private let roots: [[String]: String]

  init(folders: [String]) {
    func rows(of file: String, separator: Character = " ") -> [[[String]]] {
      folders.map { folder in
        let lines = Self.read("\(folder)/\(file)").split(separator: .lineFeed).filter { $0.first != .numberSign }
        return lines.map { line in
          String(decoding: line, as: UTF8.self).split(separator: separator, omittingEmptySubsequences: false)
            .map(String.init)
        }
      }
    }

    self.folders = folders
    globs = Globs(rows(of: "globs2", separator: ":"))
    magic = Magic(folders.map { Self.read("\($0)/magic") })
    let pairs = rows(of: "subclasses").joined().filter { $0.count == 2 }
    parents = Dictionary(grouping: pairs) { $0[0] }.mapValues { $0.map { $0[1] } }
    let aliases = rows(of: "aliases").joined().filter { $0.count == 2 }.map { ($0[0].asciiLowercased, $0[1]) }
    let own = rows(of: "types").joined().map { ($0[0].asciiLowercased, $0[0]) }
    names = Dictionary(aliases + own) { first, _ in first }
    let documents = rows(of: "XMLnamespaces").joined().filter { $0.count == 3 }.map { ([$0[0], $0[1]], $0[2]) }
    roots = Dictionary(documents) { first, _ in first }
  }

  func canonicalName(of name: String) -> String? { names[name.asciiLowercased] }

  func aliases(of name: String) -> [String] {
    names.filter { $0.value == name && $0.key != name.asciiLowercased }.keys.sorted()
  }

  /// What the type is called in English.
  func description(of name: String) -> String? {
    guard !name.contains("..") else { return nil }
    let text = folders.lazy.map { Self.read("\($0)/\(name.asciiLowercased).xml") }.first { !$0.isEmpty } ?? []
    guard let start = text.firstRange(of: "<comment>".utf8)?.upperBound else { return nil }
    return String(decoding: text[start...].prefix { $0 != .lessThan }, as: UTF8.self).replacing("&amp;", with: "&")
      .nonBlank
  }

  /// The type in the order of checks that the specification recommends: the name, and then the content.
  func type(of bytes: [UInt8], named name: String?) -> String? {
    let named = name.map(globs.types(matching:)) ?? []
    if named.count == 1 { return named[0] }
    guard let sniffed = magic.match(bytes) else {
      let isText = !bytes.prefix(128).contains { $0 < .space && !$0.isBlank }
      return named.first { isText && isKind($0, of: Self.plainText) } ?? named.first
    }
    let found = sniffed.type == "application/xml" ? typeOfRoot(in: bytes) ?? sniffed.type : sniffed.type
    if let fitting = named.first(where: { isKind($0, of: found) }) { return fitting }
    return sniffed.priority >= Self.decisivePriority ? found : named.first ?? found
  }

  private func isKind(_ type: String, of ancestor: String) -> Bool {
    var lineage = [type]
    var index = 0
    while index < lineage.count {
      lineage += (parents[lineage[index]] ?? []).filter { !lineage.contains($0) }
      index += 1
    }
    return lineage.contains { $0 == ancestor || (ancestor == Self.plainText && $0.hasPrefix("text/")) }
  }

  private func typeOfRoot(in bytes: [UInt8]) -> String? {
    guard let start = bytes.indices.dropLast().first(where: { bytes[$0] == .lessThan && bytes[$0 + 1].isASCIILetter })
    else { return nil }
    let tag = String(decoding: bytes[(start + 1)...].prefix { $0 != .greaterThan }, as: UTF8.self)
    let name = tag.prefix { !$0.isWhitespace && $0 != "/" }.split(separator: ":")
    let declaration = name.count > 1 ? "xmlns:\(name[0])=" : "xmlns="
    guard let local = name.last, let value = tag.firstRange(of: declaration)?.upperBound else { return nil }
    let namespace = String(tag[value...].dropFirst().prefix { $0 != "\"" && $0 != "'" })
    return roots[[namespace, String(local)]] ?? roots[[namespace, ""]]
  }

  private static func read(_ path: String) -> [UInt8] {
    (try? Data(contentsOf: URL(filePath: path))).map(Array.init) ?? []
  }
}
