#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Distances on a sphere of the earth's size.
package enum GreatCircle {
  package typealias Degrees = (latitude: Double, longitude: Double)

  /// The mean radius in metres.
  private static let earthRadius: Double = 6_371_008.8

  /// No less than ``metres(from:to:)``, and much quicker to work out.
  package static func mostMetres(from start: Degrees, to end: Degrees) -> Double {
    (abs(end.latitude - start.latitude) + abs(end.longitude - start.longitude)) * (earthRadius * .pi / 180)
  }

  package static func metres(from start: Degrees, to end: Degrees) -> Double {
    let radians = Double.pi / 180
    let north = sin((end.latitude - start.latitude) * radians / 2)
    let east = sin((end.longitude - start.longitude) * radians / 2)
    let haversine = north * north + cos(start.latitude * radians) * cos(end.latitude * radians) * east * east
    return 2 * earthRadius * asin(min(1, haversine).squareRoot())
  }
}
