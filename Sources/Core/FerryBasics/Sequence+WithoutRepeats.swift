extension Sequence where Element: Hashable {
  /// The elements in order, each only the first time that it occurs.
  @inlinable public var withoutRepeats: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
