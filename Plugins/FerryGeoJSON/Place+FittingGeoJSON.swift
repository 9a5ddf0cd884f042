import FerryKit
@_spi(Plugins) import FerryPlaces

extension Place {
  /// The place by RFC 7946's rules for lines and rings, with a key of its own for each property. This reports the
  /// difference.
  func fittedToGeoJSON(_ context: HandlerContext) -> Place {
    let placed = withPlacedPoints(context)
    var fitted = placed
    let isCut = placed.shapes.contains(where: \.crossesAntimeridian)
    if isCut { fitted.shapes = placed.shapes.flatMap(\.cutAtAntimeridian) }
    fitted.shapes = fitted.shapes.compactMap(\.asGeoJSONAllows)
    if !properties.isEmpty {
      var members = self
      members.properties = []
      var keys = Set(members.namedValues.map(\.name) + [GeoJSON.kindProperty, GeoJSON.vertexProperty])
      for (index, property) in properties.enumerated() where !keys.insert(property.name).inserted {
        // A third of one name gets its number, so that the keys stay short however many there are.
        var key = property.name + "_"
        while !keys.insert(key).inserted { key += String(index + 1) }
        fitted.properties[index].name = key
      }
    }
    guard fitted != placed else { return fitted }
    context.reportChanges(from: placed, to: fitted) { difference in
      let facet = difference.field.facet
      guard facet == .gpxPoints || facet.whole == .gpxPoints || facet == .placeGeometry || facet == .coordinate else {
        return "an object has each key once"
      }
      if isCut { return "GeoJSON cuts a shape at the antimeridian" }
      return "a line needs two points, so its only one stands twice"
    }
    return fitted
  }
}

extension Place.Shape {
  /// `nil` if it has no points.
  fileprivate var asGeoJSONAllows: Place.Shape? {
    if case .point = self { return self }
    let runs = runs.filter { $0.count > 0 }
    guard !runs.isEmpty else { return nil }
    if case .polygon = self { return .polygon(runs.enumerated().map { $1.asRing(isOuter: $0 == 0) }) }
    let lines = runs.map { $0.count == 1 ? $0.selecting([0, 0]) : $0 }
    if case .route = self { return .route(lines[0]) }
    return .track(lines)
  }
}

extension Points {
  /// A ring is closed, and has the area on its left.
  fileprivate func asRing(isOuter: Bool) -> Points {
    let corners = coordinates.compactMap(\.self)
    var order = Array(corners.indices)
    while order.count < 4 || corners[order[order.count - 1]] != corners[0] { order.append(0) }
    let turn = zip(order, order.dropFirst()).reduce(0.0) { sum, edge in
      let (from, to) = (corners[edge.0], corners[edge.1])
      return sum + from.longitude * to.latitude - to.longitude * from.latitude
    }
    return selecting(turn == 0 || (turn > 0) == isOuter ? order : order.reversed())
  }
}
