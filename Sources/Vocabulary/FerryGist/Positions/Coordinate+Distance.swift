@_spi(Plugins) import FerryBasics

extension Coordinate {
  /// Whether this is 0, 0, which receivers write when they have no fix. Nobody runs or rides there.
  @_spi(Plugins) public var isFailedFix: Bool { latitude == 0 && longitude == 0 }

  /// Metres along a sphere, which is within half a percent of the way along the ellipsoid.
  public func distance(to other: Coordinate) -> Double {
    GreatCircle.metres(from: (latitude, longitude), to: (other.latitude, other.longitude))
  }
}
