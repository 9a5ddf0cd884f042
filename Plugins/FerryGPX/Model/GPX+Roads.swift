@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension GPX.Route {
  private static let pointExtension: String = "RoutePointExtension"
  private static let roadPoint: String = "rpt"

  /// The route with a point for each that Garmin's programs keep in an extension, as the road on to the next point.
  var followingRoads: GPX.Route {
    func hasRoad(_ point: GPX.Point) -> Bool { point.extensions.topNames.contains { $0.local == Self.pointExtension } }
    guard points.contains(where: hasRoad) else { return self }
    var route = self
    route.points = points.flatMap { point in
      var road: [GPX.Point] = []
      var own = point
      own.extensions.nodes = point.extensions.nodes.map { node in
        guard var element = node.element, element.name.local == Self.pointExtension else { return node }
        element.children.removeAll { child in
          guard let step = child.element, step.name.local == Self.roadPoint, let position = Coordinate(step) else {
            return false
          }
          road.append(GPX.Point(position))
          return true
        }
        return .element(element)
      }
      return road.isEmpty ? [point] : [own] + road
    }
    return route
  }
}

extension Coordinate {
  fileprivate init?(_ element: Markup.Element) {
    let angles = ["lat", "lon"].map { element[local: $0]?.numberValue }
    self.init(latitude: angles[0] ?? .nan, longitude: angles[1] ?? .nan)
  }
}
