#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A position in metres from the middle of the earth, where the poles and the antimeridian are places like any other.
struct SpacePoint {
  private static let earthRadius: Double = 6_371_008.8
  private static let radiansPerDegree: Double = .pi / 180

  private let vector: SIMD3<Double>

  init(_ position: Coordinate) {
    let north = position.latitude * Self.radiansPerDegree
    let east = position.longitude * Self.radiansPerDegree
    let ring = cos(north)
    vector = SIMD3(ring * cos(east), ring * sin(east), sin(north)) * Self.earthRadius
  }

  /// The square of the metres to the way between two points, along the ground.
  @inline(__always) func squaredDistance(toWayFrom start: SpacePoint, to end: SpacePoint) -> Double {
    let way = end.vector - start.vector
    let offset = vector - start.vector
    let length = (way * way).sum()
    let share = length > 0 ? min(1, max(0, (offset * way).sum() / length)) : 0
    let gap = offset - way * share
    // The straight way runs under the ground. How deep it is there is no distance on a map.
    let depth = length * share * (1 - share) / (2 * Self.earthRadius)
    return max(0, (gap * gap).sum() - depth * depth)
  }
}
