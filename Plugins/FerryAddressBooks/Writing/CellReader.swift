@_spi(Plugins) import FerryKit

/// Reads some cells of a row as the reader of their table will.
final class CellReader {
  /// A hostile book may have other columns in each row.
  private static let mostBuilders: Int = 256

  private let layout: Layout
  private let context: HandlerContext
  private var builders: [[Cell.Destination]: CardBuilder] = [:]

  init(_ layout: Layout, _ context: HandlerContext) {
    self.layout = layout
    self.context = context
  }

  func card(of cells: [Cell]) -> Contact {
    let destinations = cells.map(\.destination)
    var builder = builders.removeValue(forKey: destinations) ?? CardBuilder(columns(for: destinations), context)
    let card = builder.card(of: cells.map(\.text))
    if builders.count < Self.mostBuilders { builders[destinations] = builder }
    return card
  }

  private func columns(for destinations: [Cell.Destination]) -> [Column] {
    var columns = destinations.map(column)
    // How a name is read depends on which of its columns the table has, and the whole table has these.
    for part in [Column.Part.given, .family] where !columns.contains(where: { $0.part == part }) {
      columns.append(Column(part: part))
    }
    return columns
  }

  private func column(for destination: Cell.Destination) -> Column {
    switch destination {
    case .extra(let heading, _):
      return Vocabulary.column(heading)
    case .column(let index, let number):
      var column = layout.columns[index]
      if number > 0 { column.number = number }
      return column
    }
  }
}
