/// What a record was in its file. Two are equal if their rests are.
public struct Original<Record: Sendable>: Hashable, Sendable, NoValueOfItsOwn {
  /// A box, so that copying a record does not copy all this.
  final class Storage: Sendable {
    let piece: (any Sendable)?
    let rest: [RecordField]
    let asRead: Record?
    let isOfHeader: Bool
    let revision: Revision
    /// What screening has left of it. All the parts into which hiding cuts a line share one original, which is screened once.
    let screened: Locked<Original?>?

    init(piece: (any Sendable)?, rest: [RecordField], asRead: Record?, isOfHeader: Bool, revision: Revision) {
      self.piece = piece
      self.rest = rest
      self.asRead = asRead
      self.isOfHeader = isOfHeader
      self.revision = revision
      screened = revision.hiddenAreas.isEmpty ? nil : Locked(nil)
    }
  }

  /// What edits have asked of the rest of a record's file, which only that format's writer can do.
  @_spi(Plugins) public struct Revision: Sendable {
    /// The seconds by which times have been moved.
    public var timeShift: TimeInterval = 0
    /// The areas for which the piece has yet to be screened.
    public var hiddenAreas: [HiddenArea] = []
  }

  private(set) var storage: Storage?

  /// Makes that of a record which comes from no file.
  public init() {}

  /// Remembers a piece of a file.
  ///
  /// - Parameters:
  ///   - piece: What the format's own writer needs to write it again.
  ///   - rest: The values that the record has no member for, under facets that only that writer keeps.
  ///   - asRead: The record that was made of it, without an original.
  ///   - isOfHeader: Whether the piece is no record, and only describes those around it.
  @_spi(Plugins) public init(
    _ piece: (any Sendable)?, rest: [RecordField] = [], asRead: Record? = nil, isOfHeader: Bool = false
  ) {
    storage = Storage(piece: piece, rest: rest, asRead: asRead, isOfHeader: isOfHeader, revision: Revision())
  }

  /// Whether the record comes from no file.
  @_spi(Plugins) public var isEmpty: Bool { storage == nil }
  /// The values that the record has no member for.
  @_spi(Plugins) public var rest: [RecordField] { storage?.rest ?? [] }
  /// The record as it was read.
  @_spi(Plugins) public var asRead: Record? { storage?.asRead }
  /// Whether it is that of a header.
  @_spi(Plugins) public var isOfHeader: Bool { storage?.isOfHeader ?? false }

  /// What edits have asked of it.
  @_spi(Plugins) public var revision: Revision {
    get { storage?.revision ?? Revision() }
    set {
      storage = storage.map {
        Storage(piece: $0.piece, rest: $0.rest, asRead: $0.asRead, isOfHeader: $0.isOfHeader, revision: newValue)
      }
    }
  }

  /// The piece, if it is of this type. It may yet have to be screened.
  @_spi(Plugins) public func piece<Piece>(_: Piece.Type) -> Piece? { storage?.piece as? Piece }

  /// Whether the rests are equal.
  public static func == (left: Original, right: Original) -> Bool { left.rest == right.rest }

  /// Hashes the rest.
  public func hash(into hasher: inout Hasher) { hasher.combine(rest) }
}

/// A piece that has no value which its record does not show, as a table's row has none. Taking a field out of the record
/// can then leave no copy in the piece, which therefore need not be given up.
@_spi(Plugins) public protocol PlainPiece: Sendable {}
