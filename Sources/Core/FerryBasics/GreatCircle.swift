#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Distances on a sphere of the earth's size.
@_spi(Plugins) public enum GreatCircle {
  package typealias Degrees = (latitude: Double, longitude: Double)

  /// The mean radius in metres.
  @inlinable public static var earthRadius: Double { 6_371_008.8 }
  /// The length of a degree of latitude.
  package static var metresPerDegree: Double { earthRadius * .pi / 180 }

  /// No less than ``metres(from:to:)``, and much quicker to work out.
  package static func mostMetres(from start: Degrees, to end: Degrees) -> Double {
    (abs(end.latitude - start.latitude) + abs(end.longitude - start.longitude)) * metresPerDegree
  }

  package static func metres(from start: Degrees, to end: Degrees) -> Double {
    let radians = Double.pi / 180
    let north = sin((end.latitude - start.latitude) * radians / 2)
    let east = sin((end.longitude - start.longitude) * radians / 2)
    let haversine = north * north + cos(start.latitude * radians) * cos(end.latitude * radians) * east * east
    return 2 * earthRadius * asin(min(1, haversine).squareRoot())
  }
}
