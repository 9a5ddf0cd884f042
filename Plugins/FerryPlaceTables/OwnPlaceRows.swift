@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Puts the rows of one table's places into its mirror, with their edits.
final class OwnPlaceRows {
  private let head: TableHead
  private let context: HandlerContext
  private let mirror: TableMirror
  private let nameColumn: Int?
  /// The headings as the reader understood them.
  private let understood: [String]
  /// The same, with those that edits have added.
  private var headings: [String]
  /// The latest row, if it ends a line.
  private var endOfLine: [String]?

  init(_ head: TableHead, readAs understood: [String], _ context: HandlerContext) throws {
    self.head = head
    self.context = context
    self.understood = understood
    mirror = try TableMirror(of: head, context)
    headings = understood
    nameColumn = headings.firstIndex { Heading($0).meaning == .name }
  }

  /// Adds the rows that a place had, with any edit.
  ///
  /// - Returns: `false` if they are not of this table, or do not fit its layout any longer.
  func add(_ piece: TablePiece, of place: Place, editedFrom asRead: Place?) throws -> Bool {
    guard case .rows(let originals, under: understood, let spelling) = piece else { return false }
    var rows = originals
    if let asRead {
      guard let patch = try RowPatch(rows, under: headings, spelling, of: asRead, editedTo: place, context),
        try place.runs.isEmpty || !continuesLine(patch, spelling)
      else {
        mirror.reportMisfit(under: .placeTableMargins)
        return false
      }
      headings = patch.headings
      rows = patch.rows
    }
    for (index, row) in rows.enumerated() {
      let cells = row.enumerated().map { $0 == nameColumn ? $1.guarded : $1.guardedUnlessValue }
      try mirror.add(cells, for: index < originals.count ? originals[index] : [])
    }
    endOfLine = place.runs.isEmpty ? nil : rows.last
    return true
  }

  /// Whether the rows would be read as more of the line before them, as the parts of one that was cut would.
  private func continuesLine(_ patch: RowPatch, _ spelling: TableSpelling) throws -> Bool {
    guard let endOfLine else { return false }
    let seam = [endOfLine] + patch.rows.prefix(1)
    return try PlaceTableReader.places(in: seam, under: patch.headings, spelling, ofLine: true, context.muted).count < 2
  }

  func write(to output: ByteSink) throws {
    let header = head.withUnits(head.headings) + headings.dropFirst(understood.count)
    try mirror.write(below: head.titleRows + [header], to: output)
  }
}
