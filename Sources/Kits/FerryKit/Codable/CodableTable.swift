@_spi(Plugins) import FerryBasics

/// Reads and writes a ``CodableRecord`` as a table: a row for each record, and a column for each value.
///
/// A nested value has a column such as `address.city`. A list of plain values stands in one cell, between semicolons,
/// and any other list or dictionary as JSON.
enum CodableTable<Record: CodableRecord> {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Record) throws -> Void) throws {
    let schema = Record.schema
    var table = try TableReader(source, context, wanting: schema.keys.map { "'\($0)'" }.listed, score: schema.score)
    table.takesEveryRow = true
    let rest = RecordRest(under: schema.otherFacet)
    for cell in table.head.titleRows.joined().compactMap(\.nonBlank) {
      rest.add(.text(cell), at: "title", of: "rows above the header")
    }
    rest.report(to: context)
    let paths = table.headings.map(schema.path(ofHeading:))
    let columns = ColumnTree(paths)
    try table.settle(schema.valueColumns(among: paths))
    while let cells = try table.nextRow() {
      var row = RowClaims(cells)
      let value = columns.object(taking: &row)
      row.leave(in: rest, under: table.headings)
      try value.emit(to: emit, leaving: rest, spelling: table.spelling, context)
    }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Record> {
    let schema = Record.schema
    let table = try TableWriter(sink, context)
    var keyIndices: [String: Int] = [:]
    func column(_ path: [String]) -> Int {
      let heading = path.joined(separator: ".")
      keyIndices[heading] = keyIndices[heading] ?? schema.keys.firstIndex(of: path[0]) ?? schema.keys.count
      return table.column(heading)
    }

    for path in schema.columns { _ = column(path) }
    return RecordSink { record in
      let cells = try CodedValue(encoding: record).members?.flatMap { $0.value.cells(at: [$0.key]) } ?? []
      guard cells.contains(where: { $0.text.nonBlank != nil }) else {
        return context.skip(record, because: "it has no value for any column")
      }
      reportAlteredTexts(among: cells, to: context)
      let others = context.takeDoubtedTexts(under: schema.otherFacet).map { name, text in
        CodedValue.Cell(path: [name], text: text, isNumber: text.guardedUnlessValue == text)
      }
      var row: [String] = []
      for cell in cells + others {
        let index = column(cell.path)
        row += repeatElement("", count: max(0, index + 1 - row.count))
        row[index] = cell.isNumber ? cell.text : cell.text.guarded
      }
      try table.add(row)
    } finish: {
      try table.finish { keyIndices[$0] ?? 0 }
    }
  }

  /// Reports the texts that will not read back as they are.
  private static func reportAlteredTexts(among cells: [CodedValue.Cell], to context: HandlerContext) {
    for cell in cells {
      var field: RecordField {
        RecordField(cell.path.joined(separator: "."), Record.facet(forKey: cell.path[0]), .text(cell.text))
      }
      if cell.text.isEmpty {
        if cell.isOptionalText { context.report(.dropped, field, "a table cannot tell an empty text from none") }
      } else if cell.text.nonBlank == nil {
        context.report(.dropped, field, "it has only blanks, which a table takes for an empty cell")
      } else if cell.text.utf8.contains(.carriageReturn) {
        context.report(.approximated, field, "its line ends will read back as line feeds")
      }
    }
  }
}

/// A table's columns, under the coding keys that lead to them.
private struct ColumnTree {
  private var columns: [Int] = []
  private var branches: [(key: String, tree: ColumnTree)] = []

  init(_ paths: [[String]]) { self.init(paths.enumerated().map { ($0, $1[...]) }) }

  private init(_ paths: [(column: Int, keys: ArraySlice<String>)]) {
    columns = paths.filter(\.keys.isEmpty).map(\.column)
    let groups = Dictionary(grouping: paths.filter { !$0.keys.isEmpty }) { $0.keys.first ?? "" }
    branches = paths.compactMap(\.keys.first).withoutRepeats.map { key in
      (key, ColumnTree(groups[key, default: []].map { ($0.column, $0.keys.dropFirst()) }))
    }
  }

  /// An object with a member for each key, and a further one wherever a key has values in several columns.
  func object(taking row: inout RowClaims) -> CodedValue {
    let object = CodedValue()
    object.isFromColumns = true
    for (key, tree) in branches {
      var values = tree.columns.map { column in
        let value = CodedValue(.cell(row.take(column) ?? ""))
        value.column = column
        return value
      }
      if !tree.branches.isEmpty { values.insert(tree.object(taking: &row), at: 0) }
      object.children += values.map { (key, $0) }
    }
    return object
  }
}

extension CodedValue {
  fileprivate struct Cell {
    let path: [String]
    let text: String
    var isNumber: Bool = false
    var isOptionalText: Bool = false
  }

  /// A spreadsheet keeps no more digits of a number.
  private static let mostDigits: Int = 15

  fileprivate func cells(at path: [String]) -> [Cell] {
    if let members, caseName == nil, !hasOpenKeys, members.contains(where: { $0.value.fillsACell }) {
      return members.flatMap { $0.value.cells(at: path + [$0.key]) }
    }
    switch content {
    case .number(let spelling):
      return [
        Cell(path: path, text: spelling, isNumber: spelling.utf8.count <= Self.mostDigits || Int128(spelling) == nil)
      ]
    case .text(let text): return [Cell(path: path, text: text, isOptionalText: isOptional)]
    case .null: return [Cell(path: path, text: "")]
    default: return [Cell(path: path, text: scalarText ?? plainList ?? json.description)]
    }
  }

  private var fillsACell: Bool { !isAbsent && (scalarText ?? plainList)?.isEmpty != true }

  /// The elements between semicolons, if they would read back as they are.
  private var plainList: String? {
    guard isList, !children.isEmpty || !isOptional else { return nil }
    let texts = children.compactMap(\.value.scalarText)
    let hasMarks = texts.joined().contains { $0 == RecordDecoder.listSeparator || $0.isNewline || ",[{".contains($0) }
    guard texts.count == children.count, !hasMarks, texts.allSatisfy({ $0.trimmed.nonBlank == $0 }) else { return nil }
    return texts.joined(separator: "\(RecordDecoder.listSeparator) ")
  }
}
