@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

extension Place {
  /// Whether a table gives it back as it is, which holds for nearly every place.
  var fitsTable: Bool {
    let hasBlankMember = name.isOnlyBlanks || summary.isOnlyBlanks || link.isOnlyBlanks || symbol.isOnlyBlanks
    guard !hasBlankMember, !folderPath.isOnlyBlanks, !shapes.contains(where: \.hasNoPoints) else { return false }
    return properties.allSatisfy { !$0.text.isOnlyBlanks && $0.name.asHeading == $0.name }
  }

  /// The place as a table gives it back. A blank cell is no value, a heading has no blanks at its ends, and a shape
  /// needs a row.
  func fittedToTable(_ context: HandlerContext) -> Place {
    var fitted = self
    for member in [\Place.name, \.summary, \.link, \.symbol] where self[keyPath: member].isOnlyBlanks {
      fitted[keyPath: member] = nil
    }
    if folderPath.isOnlyBlanks { fitted.folder = [] }
    fitted.shapes.removeAll(where: \.hasNoPoints)
    fitted.properties.removeAll(where: \.text.isOnlyBlanks)
    for index in fitted.properties.indices { fitted.properties[index].name = fitted.properties[index].name.asHeading }
    context.reportChanges(from: self, to: fitted) { difference in
      difference.field.facet == .placeGeometry ? "a shape without points has no rows" : "a table keeps no mere blanks"
    }
    return fitted
  }
}

extension Place.Shape {
  var hasNoPoints: Bool { if case .point = self { false } else { runs.allSatisfy { $0.count == 0 } } }
}

extension String {
  fileprivate var isOnlyBlanks: Bool { !isEmpty && nonBlank == nil }

  fileprivate var asHeading: String { trimmed.nonBlank ?? "unnamed" }
}

extension String? {
  fileprivate var isOnlyBlanks: Bool { self?.isOnlyBlanks == true }
}
