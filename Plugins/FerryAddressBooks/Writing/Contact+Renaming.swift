import FerryKit
@_spi(Plugins) import FerryVCard

extension Contact {
  /// The card with parts that make its edited ``formattedName``, for a layout that has only the parts.
  func withPartsOfNewName(_ context: HandlerContext) -> Contact {
    guard isRenamed, let old = name, let shown = formattedName else { return self }
    var words = shown.split(separator: " ").map(String.init)[...]
    /// Takes a part off the front or the back of the new name, if it still stands there.
    func take(_ part: String, fromEnd: Bool) -> String {
      let own = part.split(separator: " ").map(String.init)
      let end = fromEnd ? words.suffix(own.count) : words.prefix(own.count)
      guard own.count < words.count, Array(end) == own else { return "" }
      words = fromEnd ? words.dropLast(own.count) : words.dropFirst(own.count)
      return part
    }

    var parts = Name(prefix: take(old.prefix, fromEnd: false), suffix: take(old.suffix, fromEnd: true))
    parts.family = take(old.family, fromEnd: true)
    if parts.family.isEmpty, !old.family.isEmpty, words.count > 1 { parts.family = words.popLast() ?? "" }
    parts.middle = take(old.middle, fromEnd: true)
    parts.given = words.joined(separator: " ")
    guard parts != old else { return self }
    context.report(
      .approximated, .contactNameParts, "the layout has only the parts, so they were taken from the new name")
    var card = self
    card.name = parts
    return card
  }
}
