extension Contact {
  /// Where a card has come from, and what has been done to it. All histories are equal.
  struct History: Hashable, Sendable {
    struct Edits: OptionSet {
      let rawValue: UInt8

      static let formattedName: Edits = Edits(rawValue: 1)
      static let name: Edits = Edits(rawValue: 2)
    }

    /// A box, which keeps a card small enough to travel without one of its own.
    final class Original: Sendable {
      let value: any Sendable

      init(_ value: any Sendable) { self.value = value }
    }

    var edits: Edits = []
    var original: Original?

    static func == (_: History, _: History) -> Bool { true }
    func hash(into _: inout Hasher) {}
  }
}
