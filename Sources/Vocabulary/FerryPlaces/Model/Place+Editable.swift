import FerryBasics

@_spi(Plugins) extension Place: EditableRecord {
  /// Sets or removes `name`, `summary` or `link`, or moves the `position` of a single point.
  public mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    switch (name, value) {
    case ("name", .text), ("name", nil): self.name = value?.text
    case ("summary", .text), ("summary", nil): summary = value?.text
    case ("link", .text), ("link", nil): link = value?.text
    case ("position", let value?):
      guard let position = Coordinate(value), shapes.count == 1, case .point(_, let elevation) = shapes[0] else {
        return false
      }
      shapes = [.point(position, elevation: elevation)]
    default: return false
    }
    return true
  }
}
