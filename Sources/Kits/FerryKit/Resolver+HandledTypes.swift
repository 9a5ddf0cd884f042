extension Resolver {
  /// Whether some handler reads or writes this very type, and not only an ancestor of it. One that gives way does not count.
  public func handles(_ type: ContentType) -> Bool {
    catalog.handlers.contains { !$0.givesWay && ($0.input == .bytes(type) || $0.output == .bytes(type)) }
  }
}
