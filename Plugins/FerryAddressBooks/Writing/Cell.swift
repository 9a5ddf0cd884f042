import FerryKit

/// A value of a card, with where it goes in a row.
struct Cell {
  enum Destination: Hashable {
    /// A column of the layout, with the number of its block if the layout has as many of those as are needed.
    case column(Int, number: Int)
    /// A column that the layout lacks, under this heading, and how many of the row's cells had that before.
    case extra(String, occurrence: Int)
  }

  let destination: Destination
  let text: String
  /// The ``PropertyUse/facet`` of the property that it is of.
  let facet: Facet
}
