/// Lets the edits of one record type work on another, which keeps all that the first has no room for.
///
/// Without a lens, a record is converted for an edit, and what that loses is reported. With one, it is only viewed as
/// the edit's type, and then gets the changes back. That is how an edit of places keeps a GPX track's extensions.
public struct RecordLens: Sendable {
  let outer: RecordType
  let inner: RecordType
  let view: @Sendable (any Sendable, HandlerContext) throws -> any Sendable
  let putBack: @Sendable (any Sendable, HandlerContext) throws -> (any Sendable)?

  /// Makes a lens.
  ///
  /// - Parameters:
  ///   - view: Gives a record as the edits' type, in a value that remembers it. Nothing that this reports is kept.
  ///   - putBack: Gives the remembered record with the changes, and reports any that it has no room for. For a value that
  ///     an edit has made anew it returns `nil`, and that value goes on as it is.
  public init<Outer: Sendable, Inner: Sendable>(
    view: @escaping @Sendable (Outer, HandlerContext) throws -> Inner,
    putBack: @escaping @Sendable (Inner, HandlerContext) throws -> Outer?
  ) {
    outer = RecordType(Outer.self)
    inner = RecordType(Inner.self)
    self.view = { value, context in try (value as? Outer).map { try view($0, context) } ?? value }
    self.putBack = { value, context in try (value as? Inner).flatMap { try putBack($0, context) } }
  }
}
