@_spi(Plugins) import FerryKit
import FerryZipKit

extension ContentType {
  /// An Excel workbook, as Excel, LibreOffice, Numbers and Google Sheets save it.
  public static let xlsx: ContentType = TypeTree.system.type(extension: "xlsx")

  static let oldWorkbook: ContentType = ContentType(
    "com.microsoft.excel.xls", conformingTo: [.data], extensions: ["xls"], mimeTypes: ["application/vnd.ms-excel"],
    displayName: "old .xls workbook")
  static let encryptedDocument: ContentType = ContentType(
    "dev.ferry.encrypted-office", conformingTo: [.data], displayName: "encrypted workbook or Office document")
}

extension Facet {
  /// The sheets of a workbook that were not read.
  static let sheets: Facet = Facet("xlsx.sheets", counting: Noun("sheet"))
  /// Cells whose value is missing or in doubt.
  static let cells: Facet = Facet("xlsx.cells", title: "cells")
  /// What a sheet has besides the values of its cells.
  static let sheetExtras: Facet = Facet("xlsx.extras", title: "what a sheet has besides its values")
  /// That a sheet does not show some of its columns.
  static let hiddenColumns: Facet = Facet("xlsx.hidden-columns", title: "the hiding of columns")
  /// That a sheet does not show some of its rows.
  static let hiddenRows: Facet = Facet("xlsx.hidden-rows", title: "the hiding of rows")
}

/// Reads and writes Excel workbooks, by turning their sheets into CSV and back.
///
/// So whatever reads or writes a table gets workbooks, without knowing of them.
public struct WorkbooksPlugin: Plugin {
  /// `workbooks`.
  public let name: String = "workbooks"

  /// Makes the plugin.
  public init() {}

  /// Adds the detector and the transcoders.
  public func register(in registry: inout Registry) {
    registry.add(common: .xlsx, for: "Excel, Numbers and LibreOffice")
    registry.add(Detector([.xlsx, .oldWorkbook, .encryptedDocument], detect: Self.detect))
    registry.add(unreadable: .oldWorkbook, advice: CompoundFile.adviceOnOldWorkbook)
    registry.add(unreadable: .encryptedDocument, advice: CompoundFile.adviceOnEncryption)
    registry.add(FormatOption.csvSeparator)
    for limit in [Limit.archiveEntries, .unpackedSize, .unpackedRatio] { registry.add(limit) }
    for table in [ContentType.commaSeparatedText, .tabSeparatedText] {
      let separator: UInt8 = table == .tabSeparatedText ? .tab : .comma
      let reader = Transcoder(from: .xlsx, to: table, keeps: .everything) { source, sink, context in
        try WorkbookReader(source, usualSeparator: separator, context).read(into: sink)
      }
      registry.add(reader.ofParts)
      registry.add(Transcoder(from: table, to: .xlsx, keeps: .everything, stream: WorkbookWriter.write).forOutputOnly)
    }
  }

  @Sendable private static func detect(_ sample: Detector.Sample) throws -> ContentType? {
    if sample.bytes.starts(with: CompoundFile.signature) { return CompoundFile.type(of: try sample.contents()) }
    guard sample.bytes.starts(with: "PK".utf8) else { return nil }
    let zip = try ZipReader(sample)
    guard let entry = zip.entries.first(where: { $0.name.asciiLowercased == "[content_types].xml" }) else { return nil }
    let longestList = 1 << 18
    let types = String(decoding: try zip.source(of: entry).peek(longestList), as: UTF8.self)
    return ["spreadsheetml.sheet.main", "sheet.macroEnabled.main"].contains(where: types.containsBytes) ? .xlsx : nil
  }
}
