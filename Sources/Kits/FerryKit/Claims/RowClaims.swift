/// A table's row that notes which cells are taken, so that a reader can keep or report all the others.
public struct RowClaims {
  /// A cell that has been taken is empty.
  @usableFromInline var cells: [String]

  /// Starts on a row of which nothing is taken.
  @inlinable public init(_ cells: [String]) { self.cells = cells }

  /// The text of a cell without taking it, unless that is blank, taken or not there.
  @inlinable public subscript(column: Int?) -> String? {
    guard let column, cells.indices.contains(column), !cells[column].isEmpty else { return nil }
    return cells[column].nonBlank
  }

  /// Takes a cell's text.
  @inlinable public mutating func take(_ column: Int?) -> String? { take(column) { $0 } }

  /// Takes a cell if `read` makes something of it.
  @inlinable public mutating func take<Value>(_ column: Int?, _ read: (String) throws -> Value?) rethrows -> Value? {
    guard let column, let text = self[column], let value = try read(text) else { return nil }
    cells[column] = ""
    return value
  }

  /// Takes a cell without carrying it. The reason says to the next reader of the code why that is no loss.
  @inlinable public mutating func discard(_ column: Int?, because reason: StaticString) { _ = take(column) }

  /// Takes each cell that is left and for which `read` returns `true`.
  @_spi(Plugins) @inlinable public mutating func takeEach(_ read: (_ column: Int, _ text: String) throws -> Bool)
    rethrows
  {
    for column in cells.indices {
      if let text = self[column], try read(column, text) { cells[column] = "" }
    }
  }

  /// Puts the cells that are left into a rest, each under its heading.
  public func leave(in rest: RecordRest, under headings: [String]) {
    for column in cells.indices {
      guard let text = self[column] else { continue }
      let heading = headings.dropFirst(column).first?.nonBlank ?? "column \(column + 1)"
      rest.add(.text(text), at: heading, of: heading)
    }
  }
}
