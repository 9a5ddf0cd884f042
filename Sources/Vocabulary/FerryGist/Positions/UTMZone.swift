#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A zone of the Universal Transverse Mercator grid on WGS 84, with one of its bands of latitude.
struct UTMZone {
  /// Eight degrees each from 80° south, but for the last, which has twelve.
  private static let bands: [Character] = Array("CDEFGHJKLMNPQRSTUVWX")
  private static let squareLetters: [Character] = Array("ABCDEFGHJKLMNPQRSTUVWXYZ")
  private static let squareSize: Double = 100_000
  /// The letters of the rows come round again after twenty squares.
  private static let rowCount: Int = 20
  private static let falseEasting: Double = 500_000
  private static let southernFalseNorthing: Double = 10_000_000
  private static let centralScale: Double = 0.9996
  private static let equatorialRadius: Double = 6_378_137
  private static let flattening: Double = 1 / 298.257223563

  let band: Character
  private let number: Int
  private let latitudes: ClosedRange<Double>

  init?(_ number: Int, band: Character) {
    guard let rank = Self.bands.firstIndex(of: band) else { return nil }
    let south = Double(rank * 8 - 80)
    self.number = number
    self.band = band
    latitudes = south...south + (band == "X" ? 12 : 8)
  }

  /// Maps give the nearer band's letter a little beyond its edge.
  func covers(_ position: Coordinate) -> Bool {
    (latitudes.lowerBound - 0.5...latitudes.upperBound + 0.5).contains(position.latitude)
  }

  /// The position by Krüger's series, which is good to a millimetre within a zone, rounded to about ten centimetres.
  func position(easting: Double, northing: Double) -> Coordinate? {
    guard abs(easting - Self.falseEasting) < Self.falseEasting else { return nil }
    let n = Self.flattening / (2 - Self.flattening)
    let (n2, n3) = (n * n, n * n * n)
    let radius = Self.centralScale * Self.equatorialRadius / (1 + n) * (1 + n2 / 4 + n2 * n2 / 64)
    let toSphere: [Double] = [n / 2 - 2 * n2 / 3 + 37 * n3 / 96, n2 / 48 + n3 / 15, 17 * n3 / 480]
    let toLatitude: [Double] = [2 * n - 2 * n2 / 3 - 2 * n3, 7 * n2 / 3 - 8 * n3 / 5, 56 * n3 / 15]
    let north = (northing - (latitudes.lowerBound < 0 ? Self.southernFalseNorthing : 0)) / radius
    let east = (easting - Self.falseEasting) / radius
    var sphereNorth = north
    var sphereEast = east
    for (multiple, factor) in zip([2.0, 4, 6], toSphere) {
      sphereNorth -= factor * sin(multiple * north) * cosh(multiple * east)
      sphereEast -= factor * cos(multiple * north) * sinh(multiple * east)
    }
    let conformal = asin(sin(sphereNorth) / cosh(sphereEast))
    let latitude = zip([2.0, 4, 6], toLatitude).reduce(conformal) { $0 + $1.1 * sin($1.0 * conformal) }
    let longitude = Double(number * 6 - 183) + atan2(sinh(sphereEast), cos(sphereNorth)) * 180 / .pi
    return Coordinate(
      latitude: (latitude * 180 / .pi * 1e6).rounded() / 1e6,
      longitude: (longitude.remainder(dividingBy: 360) * 1e6).rounded() / 1e6)
  }

  /// The south-west corner of what an MGRS reference names, from the two letters of its square and its digits.
  func position(inSquare square: Substring, easting: String, northing: String) -> Coordinate? {
    func metres(_ digits: String) -> Double? { Double("0." + digits).map { ($0 * Self.squareSize).rounded() } }

    let ranks = square.compactMap(Self.squareLetters.firstIndex)
    guard ranks.count == 2, ranks[1] < Self.rowCount, let east = metres(easting), let north = metres(northing) else {
      return nil
    }
    // Three zones share the alphabet for their columns, and each second zone's rows start five letters later.
    let column = ranks[0] - (number - 1) % 3 * 8 + 1
    let row = (ranks[1] + (number.isMultiple(of: 2) ? Self.rowCount - 5 : 0)) % Self.rowCount
    guard (1...8).contains(column) else { return nil }
    let candidates = stride(from: row, to: 100, by: Self.rowCount).compactMap { row in
      position(easting: Double(column) * Self.squareSize + east, northing: Double(row) * Self.squareSize + north)
    }
    return candidates.first(where: covers)
  }
}
