@_spi(Plugins) import Ferry

/// A writer that gives the records of its own format back as their file had them.
///
/// ``write(_:)`` drives it: that screens a record's original, has it written as it is or patched, or else gives it up and
/// has the record written anew. What the original alone had, and the reader's doubts, are reported when it is given up.
public protocol OriginalWriter: AnyObject {
  /// The type of its records.
  associatedtype Record: RememberingRecord
  /// What its reader remembers of a record or a header.
  associatedtype Piece

  /// The facets of a rest that only an original can deliver. The default is none.
  static var facetsOfRest: [Facet] { get }

  /// Where to report.
  var context: HandlerContext { get }

  /// What would be read of the part of a piece that tells nothing of the areas. The default, `nil`, gives all of it up.
  func screen(_ piece: Piece, asRead: Record, for areas: [HiddenArea]) throws -> Record?

  /// Writes a piece, with the members of `record` that differ from `asRead`. That is `nil` if none does.
  func write(_ piece: Piece, of record: Record, editedFrom asRead: Record?) throws -> OriginalOutcome

  /// Writes a record without an original, or takes what it can of another format's header.
  func writeAnew(_ record: Record) throws
}

/// What a writer has done with an original.
public enum OriginalOutcome: Sendable {
  /// It is in the output.
  case written
  /// It waits, until ``OriginalWriter/releaseHeld(areWritten:)``.
  case held
  /// It has no room for the edit, or no place in this output.
  case givenUp
}

extension OriginalWriter {
  /// None.
  public static var facetsOfRest: [Facet] { [] }

  /// Nothing.
  public func screen(_ piece: Piece, asRead: Record, for areas: [HiddenArea]) throws -> Record? { nil }

  /// Writes a record or a header, from wherever it comes.
  public func write(_ unscreened: Record) throws {
    guard !unscreened.original.isEmpty else { return try writeAnew(unscreened) }
    let areas = unscreened.original.revision.hiddenAreas
    let screened = try unscreened.screened(Piece.self, context) { try screen($0, asRead: $1, for: areas) }
    guard let record = screened else { return }
    switch try writeOriginal(of: record) {
    case .written:
      context.dismissDoubts()
    case .held:
      context.holdDoubts()
    case .givenUp:
      for field in record.original.rest where Self.facetsOfRest.contains(field.facet) && !record.original.isOfHeader {
        context.report(.dropped, field, "the record was written anew")
      }
      try writeAnew(record)
    }
  }

  /// Says what has become of the originals that were held.
  public func releaseHeld(areWritten: Bool) { context.releaseDoubts(areVoid: areWritten) }

  private func writeOriginal(of record: Record) throws -> OriginalOutcome {
    switch record.provenance(Piece.self) {
    case .unchanged(let piece): try write(piece, of: record, editedFrom: nil)
    case .edited(let piece, let asRead): try write(piece, of: record, editedFrom: asRead)
    case .foreignHeader, .foreign: .givenUp
    }
  }
}
