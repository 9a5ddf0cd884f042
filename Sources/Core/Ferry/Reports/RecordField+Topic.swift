extension RecordField {
  /// What people call a group of fields, such as "styles" for `Style/LineStyle/color` and its like.
  ///
  /// A reader gives one to each value that it leaves over, so that a report has a line for the group.
  @_spi(Plugins) public final class Topic: Hashable, Sendable {
    /// How much a topic matters to the reader of a report. Later releases may add roles.
    public struct Role: Hashable, Sendable {
      private let rank: UInt8

      /// Something that was measured. It comes first, in a line of its own.
      public static let measurement: Role = Role(rank: 0)
      /// Anything else that the user put there.
      public static let content: Role = Role(rank: 1)
      /// What a file says of itself or of the device that made it. All of that shares a report's closing line.
      public static let fileDetail: Role = Role(rank: 2)
    }

    /// A name that stays the same in every release. A loss lists it among its fields.
    public let name: String
    /// The facet that its fields fall under.
    public let facet: Facet
    /// What people call its fields, to complete "dropped … from 3 records".
    public let title: String
    /// How much it matters.
    public let role: Role

    /// Makes a topic.
    public init(_ name: String, _ facet: Facet, title: String, role: Role = .content) {
      self.name = name
      self.facet = facet
      self.title = title
      self.role = role
    }

    /// Whether the names and the facets are equal.
    public static func == (left: Topic, right: Topic) -> Bool { left.name == right.name && left.facet == right.facet }

    /// Hashes the name.
    public func hash(into hasher: inout Hasher) { hasher.combine(name) }
  }
}
