@_spi(Plugins) import FerryBasics

/// A table that is being rewritten in its own layout. Its rows wait on disk, since an edit may yet add a column, or a
/// later record may need the table to be written anew.
@_spi(Plugins) public final class TableMirror {
  private let context: HandlerContext
  private let spool: Spool = Spool()
  private let sink: ByteSink
  private let rows: TableWriter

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

  /// Adds a row whose cells are guarded.
  public func add(_ cells: [String]) throws { try rows.write(cells) }

  /// Reports that an edited record does not fit the table's columns.
  public func reportMisfit(under facet: Facet) {
    let layout = RecordField("layout", facet, .text(""), title: "the layout")
    context.report(.approximated, layout, "its columns have no room for the change, so the table was written anew")
  }

  /// Writes the rows, below a header and any titles.
  public func write(below top: [[String]], to output: ByteSink) throws {
    let writer = try TableWriter(output, separator: rows.separator, marksByteOrder: false, context)
    for row in top { try writer.write(row.map(\.guardedUnlessValue)) }
    try sink.close()
    try spool.source().copy(to: output)
  }

  /// Gives the cells of the rows back, for a table that is written anew after all.
  public func replay(_ take: ([String]) throws -> Void) throws {
    try sink.close()
    var table = try TableRows(spool.source(), separator: rows.separator, context.muted)
    while let cells = try table.next() { try take(cells.map(\.unguarded)) }
  }
}
