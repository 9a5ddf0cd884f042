@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

extension Place {
  /// The place as a table gives it back. A blank cell is no value, a heading has no blanks at its ends, and a shape
  /// needs a row.
  func fittedToTable(_ context: HandlerContext) -> Place {
    var fitted = self
    for member in [\Place.name, \.summary, \.link, \.symbol] where self[keyPath: member]?.isOnlyBlanks == true {
      fitted[keyPath: member] = nil
    }
    for (index, property) in properties.enumerated() where property.name.asHeading != property.name {
      fitted.properties[index].name = property.name.asHeading
    }
    fitted.properties.removeAll(where: \.text.isOnlyBlanks)
    if folderPath?.isOnlyBlanks == true { fitted.folder = [] }
    if shapes.contains(where: \.hasNoPoints) { fitted.shapes.removeAll(where: \.hasNoPoints) }
    guard fitted != self else { return self }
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
