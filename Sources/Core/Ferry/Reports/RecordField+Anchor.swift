import FerryBasics

extension RecordField {
  /// What a value belongs to, among several of one name.
  enum Anchor: Hashable, Sendable {
    /// The text of another field.
    case owner(String)
    /// Its place in a list, and in any lists around that.
    case index([Int])

    var words: String {
      switch self {
      case .owner(let text): "'\(text.excerpt)'"
      case .index(let path): "place " + path.map { String($0 + 1) }.joined(separator: ".")
      }
    }
  }

  /// The same field, which belongs to the one with this text, as a label does to its phone number.
  ///
  /// A comparison then sees when two labels have been exchanged.
  @_spi(Plugins) public func belonging(to owner: String) -> RecordField {
    var field = self
    field.anchor = .owner(owner)
    return field
  }

  /// The same field, which stands at an index in a list whose order matters. Further indices are those of inner lists.
  @_spi(Plugins) public func standing(at indices: [Int]) -> RecordField {
    var field = self
    field.anchor = indices.isEmpty ? nil : .index(indices)
    return field
  }
}
