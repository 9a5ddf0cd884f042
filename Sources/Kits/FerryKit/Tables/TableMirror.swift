@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// A table that is being rewritten in its own layout. Its rows wait on disk, since an edit may yet add a column, or a
/// later record may need the table to be written anew.
@_spi(Plugins) public final class TableMirror {
  private let context: HandlerContext
  private let spool: Spool = Spool()
  private let sink: ByteSink
  private let rows: TableWriter
  /// The columns that had a value, and those that still have one, if an edit takes fields out.
  private var formerColumns: Set<Int> = []
  private var filledColumns: Set<Int> = []

  /// Starts on a table with this head.
  public init(of head: TableHead, _ context: HandlerContext) throws {
    // Decimal commas need their semicolons.
    let keepsSemicolons =
      head.separator == .semicolon && !context.type.conforms(to: .tabSeparatedText)
      && context.value(of: .csvSeparator) == nil
    self.context = context
    sink = ByteSink(push: spool.write)
    rows = try TableWriter(sink, separator: keepsSemicolons ? .semicolon : nil, marksByteOrder: false, context)
  }

  /// Adds a row whose cells are guarded, with those that it had before any edit.
  public func add(_ cells: [String], for original: [String]) throws {
    if context.hasRemovedFields {
      formerColumns.formUnion(original.indices.filter { !original[$0].isEmpty })
      filledColumns.formUnion(cells.indices.filter { !cells[$0].isEmpty })
    }
    try rows.write(cells)
  }

  /// Reports that an edited record does not fit the table's columns.
  public func reportMisfit(under facet: Facet) {
    let layout = RecordField("layout", facet, .text(""), title: "the layout")
    context.report(.approximated, layout, "its columns have no room for the change, so the table was written anew")
  }

  /// Writes the rows, below any titles and a header. A column that `drop` or `keep` has emptied is left out.
  public func write(below top: [[String]], to output: ByteSink) throws {
    let writer = try TableWriter(output, separator: rows.separator, marksByteOrder: false, context)
    let emptied = formerColumns.subtracting(filledColumns)
    for (number, row) in zip(1..., top) {
      try writer.write(row.map(\.guardedUnlessValue).removing(at: number == top.count ? emptied : []))
    }
    try sink.close()
    guard !emptied.isEmpty else { return try spool.source().copy(to: output) }
    var table = try TableRows(spool.source(), separator: rows.separator, context.muted)
    while let cells = try table.next() { try writer.write(cells.removing(at: emptied)) }
  }

  /// Gives the cells of the rows back, for a table that is written anew after all.
  public func replay(_ take: ([String]) throws -> Void) throws {
    try sink.close()
    var table = try TableRows(spool.source(), separator: rows.separator, context.muted)
    while let cells = try table.next() { try take(cells.map(\.unguarded)) }
  }
}
