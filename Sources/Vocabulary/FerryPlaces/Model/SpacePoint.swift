@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A position in metres from the middle of the earth, where the poles and the antimeridian are places like any other.
typealias SpacePoint = SIMD3<Double>

extension SpacePoint {
  init(_ position: Coordinate) {
    let north = position.latitude * .pi / 180
    let east = position.longitude * .pi / 180
    let ring = cos(north)
    self = SpacePoint(ring * cos(east), ring * sin(east), sin(north)) * GreatCircle.earthRadius
  }

  var squaredLength: Double { (self * self).sum() }

  /// How far along a straight step this is nearest to it, from 0 to 1, and the way from there.
  @inline(__always) func projection(from start: SpacePoint, to end: SpacePoint) -> (fraction: Double, gap: SpacePoint) {
    let step = end - start
    let offset = self - start
    let square = step.squaredLength
    let fraction = square > 0 ? Swift.min(1, Swift.max(0, (offset * step).sum() / square)) : 0
    return (fraction, offset - step * fraction)
  }

  /// The square of the metres to the way between two points, along the ground.
  @inline(__always) func squaredDistance(toWayFrom start: SpacePoint, to end: SpacePoint) -> Double {
    let (fraction, gap) = projection(from: start, to: end)
    // The straight way runs under the ground. How deep it is there is no distance on a map.
    let depth = (end - start).squaredLength * fraction * (1 - fraction) / (2 * GreatCircle.earthRadius)
    return Swift.max(0, gap.squaredLength - depth * depth)
  }
}
