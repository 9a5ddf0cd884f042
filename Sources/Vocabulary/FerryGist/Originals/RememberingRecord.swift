/// A record that remembers what it was in its file, so that a rewrite loses nothing, and an edit changes only what was edited.
public protocol RememberingRecord: FacetedRecord, Equatable {
  /// What it was in its file.
  var original: Original<Self> { get set }

  /// Notes where its parts stand, so that each can be found in the original after an edit. The default does nothing.
  mutating func numberParts()
}

/// What a record is to the writer of one format, which decides how that writes it.
public enum Provenance<Record, Piece> {
  /// A record or a header from that format, which goes back as it was.
  case unchanged(Piece)
  /// A record from that format, whose piece must get the members that differ from those that were read.
  case edited(Piece, asRead: Record)
  /// A header from elsewhere.
  case foreignHeader
  /// A record from elsewhere, which is written anew.
  case foreign
}

extension RememberingRecord {
  /// Does nothing.
  public mutating func numberParts() {}

  /// Remembers what the file had. A reader calls this last, since any later change counts as an edit.
  ///
  /// - Parameters:
  ///   - piece: What the format's own writer needs. It may be left out if `mayArrive` denies the format's facets.
  ///   - fields: What the record itself does not hold, under facets that only that writer keeps.
  public mutating func remember(_ piece: (any Sendable)?, holding fields: [RecordField] = []) {
    original = Original()
    if piece != nil { numberParts() }
    if piece != nil || !fields.isEmpty { original = Original(piece, rest: fields, asRead: self) }
  }

  /// The record without what its file had besides, as a writer compares it with what it has written.
  @_spi(Plugins) public var withoutRest: Self {
    var record = self
    record.original = Original()
    return record
  }

  /// Says what the record is to the writer whose pieces are of this type. Screen it first.
  public func provenance<Piece>(_: Piece.Type) -> Provenance<Self, Piece> {
    guard let storage = original.storage else { return .foreign }
    guard storage.revision.hiddenAreas.isEmpty, let piece = storage.piece as? Piece else {
      return storage.isOfHeader ? .foreignHeader : .foreign
    }
    guard let asRead = storage.asRead, asRead != withoutRest else { return .unchanged(piece) }
    return .edited(piece, asRead: asRead)
  }

  /// What a reader remembered, if it is of this type and the record has not been edited since.
  ///
  /// After hiding there is none, not even for a header, until the record has been ``screened(_:_:by:)``.
  public func original<Piece>(_ type: Piece.Type) -> Piece? {
    if case .unchanged(let piece) = provenance(type) { piece } else { nil }
  }

  /// The record with only so much of its original as cannot give a hidden position away. This reports what goes.
  ///
  /// It changes nothing unless a place has been hidden in the record.
  ///
  /// - Parameters:
  ///   - type: The type of the writer's own pieces.
  ///   - context: Where to report.
  ///   - screen: Gets the piece, and the record or the header as it was read. It returns what would be read of the
  ///     harmless part of the piece, remembering that part, or `nil` if there is none.
  /// - Returns: `nil` for a header of which nothing stays.
  public func screened<Piece>(
    _ type: Piece.Type, _ context: HandlerContext, by screen: (Piece, _ asRead: Self) throws -> Self?
  ) rethrows -> Self? {
    guard let storage = original.storage, !storage.revision.hiddenAreas.isEmpty, let piece = storage.piece as? Piece
    else { return self }
    var asRead = storage.asRead ?? self
    asRead.original = original
    asRead.original.revision = Original.Revision()
    var record = self
    record.original = try storage.screened?.withLock { $0 } ?? screen(piece, asRead)?.original ?? Original()
    storage.screened?.withLock { $0 = record.original }
    record.original.revision.timeShift = storage.revision.timeShift
    let staying = Set(record.original.rest)
    for field in storage.rest where !staying.contains(field) { context.report(.dropped, field, Hider.reason) }
    return storage.isOfHeader && record.original.isEmpty ? nil : record
  }
}
