import FerryBasics

/// A change to records that users ask for by name, as in `--edit crop=1km..9km`.
///
/// ```swift
/// registry.add(
///   RecordEdit("grow", help: "Make each tree taller", example: "2.5", parse: Double.init) { (tree: Tree, metres, _) in
///     var tree = tree
///     tree.height? += metres
///     return [tree]
///   })
/// ```
///
/// An edit gives the records that go on in the place of one: mostly one, and none to leave it out. What it is asked to
/// remove or change is no loss. Anything else that it gives up, it reports to its context.
public struct RecordEdit: Sendable {
  typealias Action = @Sendable (any Sendable, HandlerContext) throws -> [any Sendable]

  /// What an edit does that takes several records together.
  struct Joining: Sendable {
    let takes: @Sendable (any Sendable) -> Bool
    let join: @Sendable ([any Sendable], HandlerContext) throws -> any Sendable
  }

  /// What users call the edit.
  public let name: String
  /// A line that says what it does.
  public let help: String
  /// A value that it takes, or `nil` if it takes none.
  public let example: String?
  /// `nil` if it takes a record of any type as what that is.
  let recordType: RecordType?
  private(set) var seesHeaders: Bool = false
  private(set) var neededFacet: Facet?
  private(set) var joining: Joining?
  /// Set for an edit whose value names fields, which go by the fullest form of each record.
  package internal(set) var keepsNamedFields: Bool?
  /// Gives the work for a value as a user types it, or `nil` for a bad one.
  private let prepare: @Sendable (String) -> Action?

  /// Declares an edit that takes a value.
  ///
  /// - Parameters:
  ///   - name: What users call it.
  ///   - help: A line that says what it does, and what it takes.
  ///   - example: A value that it takes, for the list of edits and for errors.
  ///   - parse: Reads a value as a user types it, or returns `nil` for a bad one.
  ///   - apply: Edits one record.
  public init<Record: Sendable, Value: Sendable>(
    _ name: String, help: String, example: String, parse: @escaping @Sendable (String) -> Value?,
    apply: @escaping @Sendable (Record, Value, HandlerContext) throws -> [Record]
  ) {
    self.name = name
    self.help = help
    self.example = example
    recordType = RecordType(Record.self)
    prepare = { text in
      guard let value = parse(text) else { return nil }
      return Self.erasing { try apply($0, value, $1) }
    }
  }

  /// Declares an edit that takes no value.
  public init<Record: Sendable>(
    _ name: String, help: String, apply: @escaping @Sendable (Record, HandlerContext) throws -> [Record]
  ) {
    self.name = name
    self.help = help
    example = nil
    recordType = RecordType(Record.self)
    prepare = { $0.isEmpty ? Self.erasing(apply) : nil }
  }

  /// Declares an edit that makes one record of several. Those wait in memory until the last input has been read.
  ///
  /// - Parameters:
  ///   - name: What users call it.
  ///   - help: A line that says what it does.
  ///   - takes: Whether a record is one of those that are joined. All others go on as they are.
  ///   - join: Makes one of two or more, which are in the order of the input.
  @_spi(Plugins) public init<Record: Sendable>(
    _ name: String, help: String, joining takes: @escaping @Sendable (Record) -> Bool,
    join: @escaping @Sendable ([Record], HandlerContext) throws -> Record
  ) {
    self.init(name, help: help) { (record: Record, _) in [record] }
    joining = Joining(
      takes: { ($0 as? Record).map(takes) ?? false }, join: { try join($0.compactMap { $0 as? Record }, $1) })
  }

  /// Declares an edit that no record and no header gets past, whatever its type.
  package init<Value: Sendable>(
    ofEveryRecord name: String, help: String, example: String, parse: @escaping @Sendable (String) -> Value?,
    apply: @escaping @Sendable (any Sendable, Value, HandlerContext) throws -> [any Sendable]
  ) {
    self.name = name
    self.help = help
    self.example = example
    recordType = nil
    seesHeaders = true
    prepare = { text in
      guard let value = parse(text) else { return nil }
      return { try apply($0, value, $1) }
    }
  }

  /// The same edit, which gets a file's headers too.
  @_spi(Plugins) public var includingHeaders: RecordEdit {
    var copy = self
    copy.seesHeaders = true
    return copy
  }

  /// The same edit, which is offered only for records with a facet. It can still be asked for by name.
  public func offered(for facet: Facet) -> RecordEdit {
    var copy = self
    copy.neededFacet = facet
    return copy
  }

  /// How a user asks for it, such as `crop=1km..9km`.
  package var usage: String { example.map { "\(name)=\($0)" } ?? name }

  /// - Throws: ``TransferError/Code/invalidOption``, with an example, for a value that the edit does not take.
  func action(for value: String) throws -> Action {
    if let action = prepare(value) { return action }
    guard example != nil else { throw TransferError(.invalidOption, "the edit '\(name)' takes no value") }
    let fault = value.isEmpty ? "needs a value" : "cannot be '\(value.excerpt)'"
    throw TransferError(.invalidOption, "the edit '\(name)' \(fault)", advice: "an example is \(usage). \(help)")
  }

  private static func erasing<Record: Sendable>(
    _ apply: @escaping @Sendable (Record, HandlerContext) throws -> [Record]
  ) -> Action {
    { value, context in try (value as? Record).map { try apply($0, context) } ?? [value] }
  }
}

extension RecordEdit {
  /// The change as an edit, which a lens can then take to other types.
  init(_ change: EntryChange) {
    func edit<Record: Sendable>(of _: Record.Type) -> RecordEdit {
      RecordEdit("", help: "") { (record: Record, _) in [change.apply(record) as? Record ?? record] }
    }
    self = edit(of: change.recordType)
  }
}
