extension Resolver {
  /// Whether some handler reads or writes this very type, and not only an ancestor of it.
  public func handles(_ type: ContentType) -> Bool {
    catalog.handlers.contains { $0.input == .bytes(type) || $0.output == .bytes(type) }
  }
}
