#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

extension Coordinate {
  /// The mean radius in metres.
  private static let earthRadius: Double = 6_371_008.8

  /// Metres along a sphere, which is within half a percent of the way along the ellipsoid.
  public func distance(to other: Coordinate) -> Double {
    let radians = Double.pi / 180
    let north = sin((other.latitude - latitude) * radians / 2)
    let east = sin((other.longitude - longitude) * radians / 2)
    let haversine = north * north + cos(latitude * radians) * cos(other.latitude * radians) * east * east
    return 2 * Self.earthRadius * asin(min(1, haversine).squareRoot())
  }
}
