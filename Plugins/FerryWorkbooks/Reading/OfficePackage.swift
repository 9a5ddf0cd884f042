@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit
import FerryZipKit

/// The zip archive of a workbook, whose parts point to one another by relationships.
struct OfficePackage {
  struct Relationship {
    let id: String
    /// The last word of its type, such as `worksheet`, which is the same in the strict and the usual namespaces.
    let kind: String
    /// The path of a part, or a link as it stands.
    let target: String
  }

  /// The size of the archive, against which what is made of it is measured.
  let packedSize: Int
  private let zip: ZipReader
  private let entries: [String: ZipReader.Entry]
  private let context: HandlerContext

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    guard try !source.peek(CompoundFile.signature.count).starts(with: CompoundFile.signature) else {
      throw CompoundFile.refusal
    }
    var size = 0
    let counted = ByteSource {
      let chunk = try source.read()
      size += chunk?.count ?? 0
      return chunk
    }
    self.context = context
    zip = try ZipReader(counted, context)
    packedSize = size
    entries = Dictionary(zip.entries.map { (Self.key($0.name), $0) }) { first, _ in first }
  }

  func has(_ path: String) -> Bool { entries[Self.key(path)] != nil }

  /// Whether the bytes of a part have a word anywhere.
  func part(_ path: String, mentions word: String) throws -> Bool {
    guard let entry = entries[Self.key(path)] else { return false }
    let source = try zip.source(of: entry)
    var carried: [UInt8] = []
    while let chunk = try source.read() {
      let bytes = carried + chunk
      if bytes.hasBytes(of: word) { return true }
      carried = bytes.suffix(word.utf8.count)
    }
    return false
  }

  /// A reader that stands inside a part's root element.
  func reader(of path: String, root: String) throws -> XMLReader {
    guard let entry = entries[Self.key(path)] else {
      throw TransferError(.malformed, "the workbook lacks its part '\(path.excerpt)'", advice: "it is damaged")
    }
    var xml = try XMLReader(zip.source(of: entry), as: XMLFormat(root: root, recordElements: []), context)
    guard try xml.nextChild() else { throw TransferError(.malformed, "the part '\(path.excerpt)' is empty") }
    return xml
  }

  /// The children of a small part's root element, as far as they have one of some names.
  func elements(of path: String, root: String, named names: Set<String>) throws -> [Markup.Element] {
    var xml = try reader(of: path, root: root)
    var found: [Markup.Element] = []
    while try xml.nextChild() {
      if names.contains(xml.name.local) { found.append(try xml.readElement()) } else { try xml.skipElement() }
    }
    return found
  }

  /// Calls `body` with each item in some lists of a part, and holds only one at a time.
  ///
  /// - Throws: `TransferError` if the lists have more items than `limit` allows.
  func forEachItem(
    of path: String, root: String, in lists: Set<String>, upTo limit: Limit, _ body: (Markup.Element) -> Void
  ) throws {
    var xml = try reader(of: path, root: root)
    var count = 0
    while try xml.nextChild() {
      guard lists.contains(xml.localName) else {
        try xml.skipElement()
        continue
      }
      while try xml.nextChild() {
        count += 1
        try context.check(count, against: limit)
        body(try xml.readElement())
      }
    }
  }

  /// What a part points to. The empty path stands for the whole package.
  func relationships(of path: String) throws -> [Relationship] {
    let folder = path.split(separator: "/").dropLast()
    let name = path.split(separator: "/").last ?? ""
    let list = (folder + ["_rels", name + ".rels"]).joined(separator: "/")
    guard has(list) else { return [] }
    return try elements(of: list, root: "Relationships", named: ["Relationship"]).map { element in
      let target = element[local: "Target"] ?? ""
      return Relationship(
        id: element[local: "Id"] ?? "", kind: String(element[local: "Type"]?.split(separator: "/").last ?? ""),
        target: element[local: "TargetMode"] == "External" ? target : Self.resolve(target, in: folder))
    }
  }

  private static func resolve(_ target: String, in folder: ArraySlice<Substring>) -> String {
    var steps = target.hasPrefix("/") ? [] : Array(folder)
    for step in target.split(whereSeparator: { $0 == "/" || $0 == "\\" }) where step != "." {
      if step == ".." { _ = steps.popLast() } else { steps.append(step) }
    }
    return steps.joined(separator: "/")
  }

  /// Programs disagree on the case and the slashes of a part's name.
  private static func key(_ path: String) -> String {
    path.asciiLowercased.split { $0 == "/" || $0 == "\\" }.joined(separator: "/")
  }
}

extension XMLReader {
  /// Moves to the next child. A workbook has no meaning in comments, or in text between elements.
  mutating func nextChild() throws -> Bool { try nextElement { _ in } }
}

extension [UInt8] {
  /// It goes by the word's first capital, which is far rarer in a sheet than any small letter.
  fileprivate func hasBytes(of word: String) -> Bool {
    let word = Array(word.utf8)
    let key = word.firstIndex(where: \.isASCIIUppercase) ?? 0
    var start = key
    while start < count, let index = firstIndex(of: word[key], from: start) {
      if self[(index - key)...].starts(with: word) { return true }
      start = index + 1
    }
    return false
  }
}
