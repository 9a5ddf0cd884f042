@_spi(Plugins) import FerryGist

/// The row that a record was, which it remembers so that its table can be rewritten in its own layout.
@_spi(Plugins) public struct OriginalRow: PlainPiece {
  /// What the rows of one table share.
  public final class Table: Sendable {
    /// The start of the table.
    public let head: TableHead
    /// Its headings as the reader has understood them.
    public let headings: [String]
    /// The type that it was read as.
    public let type: ContentType

    /// Takes what a reader has found.
    public init(_ reader: borrowing TableReader, type: ContentType) {
      head = reader.head
      headings = reader.headings
      self.type = type
    }
  }

  /// The table that it stood in.
  public let table: Table
  /// Its cells.
  public var cells: [String]
  /// How the table spells its values, as far as that was known at this row.
  public let spelling: TableSpelling

  /// Makes a row.
  public init(_ cells: [String], of table: Table, spelling: TableSpelling) {
    self.cells = cells
    self.table = table
    self.spelling = spelling
  }
}
