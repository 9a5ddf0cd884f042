/// What all the handlers of one transfer may know of it. It never changes, and holds nothing of the route or the books.
struct HandlerEnvironment: Sendable {
  var options: TransferOptions = TransferOptions()
  var types: TypeTree = .system
  var isMerging: Bool = false
  var writesSingleValue: Bool = false
  var isSplitting: Bool = false
  var mayBeAbridged: Bool = false
  var isStreaming: Bool = false
  /// The most levels of nesting for which the thread has a stack.
  var deepestNesting: Int = Limit.deepestOnOwnThread
  var cancellation: Cancellation = Cancellation()
}
