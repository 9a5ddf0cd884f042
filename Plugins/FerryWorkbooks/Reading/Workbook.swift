@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// What a workbook's sheets share: their list, the formats of their cells, and their texts.
final class Workbook {
  struct Sheet {
    let name: String
    let path: String
    let isHidden: Bool
    /// Whether it has cells, which a sheet that is one chart has not.
    let isGrid: Bool
  }

  let package: OfficePackage
  /// In the order of their tabs.
  let sheets: [Sheet]
  let epoch: SerialDate.Epoch
  /// By the numbers of the cells' styles.
  let formats: [NumberFormat]
  private let context: HandlerContext
  /// The shared texts are read only as far as cells ask, which spares a look at the first rows most of them.
  private var unreadTexts: XMLReader?
  private var texts: [String] = []
  private var textSize: Int = 0

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    let package = try OfficePackage(source, context)
    let path = try package.relationships(of: "").first { $0.kind == "officeDocument" }?.target ?? "xl/workbook.xml"
    let parts = try package.relationships(of: path)
    let partsByID = Dictionary(parts.map { ($0.id, $0) }) { first, _ in first }
    let elements = try package.elements(of: path, root: "workbook", named: ["workbookPr", "sheets"])
    self.package = package
    self.context = context
    epoch = elements.contains { ["1", "true"].contains($0[local: "date1904"]) } ? .of1904 : .of1900
    sheets = try elements.flatMap(\.elements).filter { $0.name.local == "sheet" }.map { sheet in
      let name = sheet[local: "name"]?.unescapingCodes ?? ""
      guard let part = partsByID[sheet[local: "id"] ?? ""] else {
        throw TransferError(.malformed, "the workbook lacks its sheet '\(name.excerpt)'", advice: "it is damaged")
      }
      let isHidden = sheet[local: "state"].map { $0 != "visible" } ?? false
      return Sheet(name: name, path: part.target, isHidden: isHidden, isGrid: part.kind == "worksheet")
    }
    formats = try parts.first { $0.kind == "styles" }.map { try Self.formats(in: $0.target, of: package) } ?? []
    if let shared = parts.first(where: { $0.kind == "sharedStrings" }), package.has(shared.target) {
      unreadTexts = try package.reader(of: shared.target, root: "sst")
    }
  }

  /// A shared text, or `nil` if there is none of that number.
  func text(at index: Int) throws -> String? {
    while index >= texts.count, try unreadTexts?.nextChild() == true {
      let text = try unreadTexts?.readRichText() ?? ""
      textSize += text.utf8.count + MemoryLayout<String>.size
      try context.check(textSize, against: .bufferSize)
      texts.append(text)
    }
    return texts.indices.contains(index) ? texts[index] : nil
  }

  private static func formats(in path: String, of package: OfficePackage) throws -> [NumberFormat] {
    guard package.has(path) else { return [] }
    var custom: [String: NumberFormat] = [:]
    var ids: [String] = []
    // Excel itself has room for 65,490 styles.
    try package.forEachItem(of: path, root: "styleSheet", in: ["numFmts", "cellXfs"], upTo: .recordValues) { item in
      for element in item.plainAlternative {
        let id = element[local: "numFmtId"] ?? "0"
        if element.name.local == "numFmt" { custom[id] = NumberFormat(code: element[local: "formatCode"] ?? "") }
        if element.name.local == "xf" { ids.append(id) }
      }
    }
    return ids.map { custom[$0] ?? NumberFormat(builtIn: Int($0) ?? 0) }
  }
}

extension Markup.Element {
  /// The element itself or, if it offers alternatives, the one that is meant for any program.
  fileprivate var plainAlternative: [Markup.Element] {
    guard name.local == "AlternateContent" else { return [self] }
    return (child("Fallback") ?? elements.first)?.elements ?? []
  }
}

extension XMLReader {
  /// Reads a text that may come in runs of several styles, without the phonetic guide above it.
  mutating func readRichText() throws -> String {
    var text = ""
    while try nextChild() {
      switch localName {
      case "t" where text.isEmpty: text = try readText().unescapingCodes
      case "t": text += try readText().unescapingCodes
      case "r": text += try readRichText()
      default: try skipElement()
      }
    }
    return text
  }
}
