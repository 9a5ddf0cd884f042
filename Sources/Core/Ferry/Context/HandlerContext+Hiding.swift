/// A type of record in which a caller's `map` can hide a place. Such a map holds headers back until it knows.
package protocol HidesInMaps: Sendable {}

/// How a caller's closure, which sees one record at a time, tells its stage to hide a place in all else that passes.
package final class HidingRequests {
  package typealias Action = (any Sendable, HandlerContext) -> [any Sendable]

  private static let running: ThreadLocal<HidingRequests> = ThreadLocal()

  /// The stage's context.
  package let context: HandlerContext
  private(set) var actions: [Action] = []
  private var edits: Set<ObjectIdentifier> = []

  init(_ context: HandlerContext) { self.context = context }

  /// Those of the stage whose closure is running.
  package static var current: HidingRequests? { running.value }

  package func add(_ edit: any HidingEdit, action: @escaping Action) {
    if edits.insert(ObjectIdentifier(edit)).inserted { actions.append(action) }
  }

  func listening<Output>(to body: () throws -> Output) rethrows -> Output {
    try Self.running.with(self, body)
  }
}

extension HandlerContext {
  /// The transfer's edit that is known by `key`, which is started when it is first asked for.
  package func hidingEdit<Edit: HidingEdit>(for key: some Hashable, start: () -> Edit) -> Edit {
    account.transfer.hidingEdits.edit(for: key, start: start)
  }
}
