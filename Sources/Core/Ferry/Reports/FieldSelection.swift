@_spi(Plugins) import FerryBasics

/// The fields that the edit `drop` or `keep` takes out of one record.
public struct FieldSelection: Sendable {
  /// A shorter text is too likely to stand elsewhere by chance.
  private static let shortestTellingText: Int = 6

  /// The names as the user has spelled them.
  package let names: [String]
  /// Whether the names are those of the fields that stay.
  package let isOfKept: Bool
  private let looseNames: Set<String>
  /// Whether the record loses where it is: its position, and the points of its line.
  @_spi(Plugins) public private(set) var removesPosition: Bool
  /// The texts that go by name, and so must stay in no other field either.
  private var droppedTexts: [String] = []

  /// Reads `name,phone`, unless there is no name in it.
  package init?(_ list: String, isOfKept: Bool) {
    names = list.split(separator: ",").compactMap(\.trimmed.nonBlank)
    guard !names.isEmpty else { return nil }
    self.isOfKept = isOfKept
    looseNames = Set(names.map(\.looseFieldName))
    removesPosition = looseNames.isDisjoint(with: ["position", "positions", "points"]) == isOfKept
  }

  /// Whether the names are those of what goes. What is worked out from that then goes too, whatever it is called.
  @_spi(Plugins) public var dropsByName: Bool { !isOfKept }

  /// Whether a field goes: by its name, or since it repeats a text that does.
  public func removes(_ field: RecordField) -> Bool { isAskedToRemove(field) || repeatsDroppedText(field) }

  /// Whether a field of this name would go, if the record had one.
  @_spi(Plugins) public func removesField(named name: String) -> Bool {
    isAskedToRemove(RecordField(name, .unknown, .number(0)))
  }

  /// The selection for a record with these fields.
  @_spi(Plugins) public func applied(to fields: [RecordField]) -> FieldSelection {
    var own = self
    let isPositionNamed = fields.contains { $0.isWhereItIs && $0.isCalled(oneOf: looseNames) }
    if isPositionNamed { own.removesPosition = !isOfKept }
    guard !isOfKept else { return own }
    own.droppedTexts = fields.compactMap { field in
      // A label, such as `mobile`, is no secret of its own.
      if case .owner = field.anchor { return nil }
      guard let text = field.value.text?.trimmed, text.utf8.count >= Self.shortestTellingText else { return nil }
      return own.isAskedToRemove(field) ? text : nil
    }
    return own
  }

  func isAskedToRemove(_ field: RecordField) -> Bool {
    field.isWhereItIs ? removesPosition : field.isCalled(oneOf: looseNames) != isOfKept
  }

  private func repeatsDroppedText(_ field: RecordField) -> Bool {
    // A firm or a town may be a part of a name, which nobody has asked to lose.
    guard !droppedTexts.isEmpty, field.facet != .name, !field.name.hasPrefix("name."), let text = field.value.text
    else {
      return false
    }
    return droppedTexts.contains(where: text.containsBytes)
  }
}

extension RecordField {
  /// Whether a user means it by one of these loose names: its own, its title, its topic's, or that of the field which it
  /// is a detail of. The columns of a line are no details of its points.
  package func isCalled(oneOf looseNames: Set<String>) -> Bool {
    let own = name.looseFieldName
    let plural = title.looseFieldName
    if looseNames.contains(own) || looseNames.contains(plural) { return true }
    if plural.hasSuffix("s"), topic == nil, looseNames.contains(String(plural.dropLast())) { return true }
    if let topic, looseNames.contains(topic.name.looseFieldName) { return true }
    let isColumn = value.series?.rows != nil && topic?.role != .content
    return !isColumn && looseNames.contains { own.hasPrefix($0 + ".") }
  }
}

extension String {
  /// A field's name without its spelling, so that `Medical notes` is `X-MEDICAL-NOTES`.
  package var looseFieldName: String {
    let bare = startsIgnoringCase(with: "x-") ? utf8.dropFirst(2) : utf8[...]
    let kept = bare.filter { $0.isASCIILetter || $0.isASCIIDigit || $0 == .period || !$0.isASCII }
    return String(decoding: kept, as: UTF8.self).inLowerCase
  }
}
