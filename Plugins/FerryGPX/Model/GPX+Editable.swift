import FerryKit

@_spi(Plugins) extension GPX.Record: EditableRecord {
  /// Sets or removes `name`, `summary` or `link`, or moves the `position` of a waypoint.
  public mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    switch self {
    case .header:
      return false
    case .waypoint(var point):
      defer { self = .waypoint(point) }
      guard name == "position", let position = value.flatMap(Coordinate.init) else {
        return point.content.setField(name, to: value)
      }
      point.coordinate = position
      return true
    case .route(var route):
      defer { self = .route(route) }
      return route.content.setField(name, to: value)
    case .track(var track):
      defer { self = .track(track) }
      return track.content.setField(name, to: value)
    }
  }
}

extension Content {
  fileprivate mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    switch (name, value) {
    case ("name", .text), ("name", nil): self[.name] = value?.text
    case ("summary", .text), ("summary", nil): self[.desc] = value?.text
    case ("link", .text(let address)): links = [GPX.Link(address, text: links.first?.text)] + links.dropFirst()
    case ("link", nil): links = Array(links.dropFirst())
    default: return false
    }
    return true
  }
}
