import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// The area that is hidden for a circle. It holds all of the circle, and nothing beyond two radii of its centre.
///
/// The ends of tracks lie on its edge, and so give its middle away. That is therefore the middle of a cell in a fixed grid,
/// and says only which cell the circle's centre is in.
public struct HiddenArea: Hashable, Sendable {
  /// A cell's corners are then 0.495 radii from its middle.
  private static let cellSizeInRadii: Double = 0.7
  private static let growth: Double = 1.5
  static let metresPerDegree: Double = 111_195.08
  /// Formats round positions, by up to a few centimetres.
  private static let smallestRadius: Double = 1

  /// The area itself.
  package let circle: GeoCircle
  /// How far its latitudes are from the equator, and its longitudes from Greenwich.
  let bands: (latitudes: ClosedRange<Double>, longitudes: ClosedRange<Double>)
  /// Half its height in degrees.
  let reach: Double

  /// Makes the area for a circle.
  package init(around given: GeoCircle) {
    let radius = max(given.radius, Self.smallestRadius)
    let centre = Self.middle(ofCellWith: given.centre, size: radius * Self.cellSizeInRadii / Self.metresPerDegree)
    circle = GeoCircle(centre: centre, radius: radius * Self.growth)
    reach = circle.radius / Self.metresPerDegree
    let north = abs(centre.latitude)
    let east = abs(centre.longitude)
    let width = north + reach < 90 ? reach / Self.cosine(ofDegrees: north + reach) : 180
    bands = (north - reach...north + reach, east - width...east + width)
  }

  /// Whether a position is in it.
  public func contains(_ position: Coordinate) -> Bool {
    abs(position.latitude - circle.centre.latitude) <= reach && circle.contains(position)
  }

  /// Whether the two are one area.
  public static func == (left: HiddenArea, right: HiddenArea) -> Bool { left.circle == right.circle }

  /// Hashes the circle.
  public func hash(into hasher: inout Hasher) { hasher.combine(circle) }

  /// Each row has as many cells as go round the earth there, so that none is wider than `size` degrees of the equator.
  private static func middle(ofCellWith position: Coordinate, size: Double) -> Coordinate {
    /// The cell that has `offset`, where at least one cell of at most `size` fills `length`.
    func cell(at offset: Double, in length: Double, size: Double) -> ClosedRange<Double> {
      let count = max(1, (length / size).rounded(.up))
      let index = min((offset / length * count).rounded(.down), count - 1)
      return index * length / count...(index + 1) * length / count
    }
    let row = cell(at: position.latitude + 90, in: 180, size: size)
    let nearestToEquator = row.contains(90) ? 0 : min(abs(row.lowerBound - 90), abs(row.upperBound - 90))
    let column = cell(at: position.longitude + 180, in: 360, size: size / cosine(ofDegrees: nearestToEquator))
    let north = (row.lowerBound + row.upperBound) / 2 - 90
    let east = (column.lowerBound + column.upperBound) / 2 - 180
    return Coordinate(latitude: north, longitude: east) ?? position
  }

  private static func cosine(ofDegrees angle: Double) -> Double { cos(angle * .pi / 180) }
}
