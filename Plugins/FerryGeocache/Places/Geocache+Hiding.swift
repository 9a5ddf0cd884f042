@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit

@_spi(Plugins) extension Geocache: HideableRecord {
  /// Nothing if the cache lies in the hider's area. Otherwise it loses its picture, and what its waypoints would in GPX.
  public func hiding(by hider: Hider) -> [Geocache] {
    let before = waypoint
    guard let point = before.hiding(by: hider) else { return [] }
    var cache = self
    if point != before {
      cache = Geocache(point)
      cache.isExcerpt = isExcerpt
    }
    cache.children = children.compactMap { $0.waypoint(parent: nil).hiding(by: hider).map(Child.init) }
    cache.image = nil
    if let image { hider.context.report(.dropped, RecordField("image", .image, .bytes(image)), Hider.reason) }
    return [cache]
  }
}
