@_spi(Plugins) import FerryKit

extension String {
  /// How many of the components between the semicolons are not empty.
  var filledComponentCount: Int {
    var count = 0
    var isInComponent = false
    forEachUnit { byte, isEscaped in
      let isContent = byte != .semicolon || isEscaped
      if isContent && !isInComponent { count += 1 }
      isInComponent = isContent
    }
    return count
  }

  /// The one component that is not empty, with its escapes, unless there are several or none.
  var onlyComponent: String? {
    filledComponentCount == 1 ? split(unescaped: .semicolon).first { !$0.isEmpty } : nil
  }

  /// The items of a component as one text, with a space between them.
  var spacedItems: String { containsByte { $0 == .comma } ? unescapedItems.joined(separator: " ") : unescaped }
}
