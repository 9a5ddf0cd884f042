@_spi(Plugins) import FerryBasics

extension Place {
  /// One point for its routes and tracks, where and when they start. Any other place stays as it is.
  ///
  /// Its properties are the `sport` and the `measures`: `distance`, `duration`, `climb`, `mean_heart_rate` and so on,
  /// in metres and seconds. An indoor activity has no position.
  public var summarized: Place {
    guard let measures else { return self }
    let start = lines.lazy.flatMap(\.fixes).first { _ in true }
    var point = Place(name: name, shapes: start.map { [.point($0)] } ?? [])
    point.summary = summary
    point.link = link
    point.symbol = symbol
    point.folder = folder
    point.time = measures.start ?? time
    var rest = self
    point.addProperty("sport", rest.takeProperty("type"))
    point.addProperty("subsport", activity.subsport)
    for total in Lap.Total.all {
      // No device measures finer, and a spreadsheet would not take all the digits that some write.
      let rounded = measures[total].map { ($0 * 1000).rounded() / 1000 }
      point.addProperty(total.name.replacing("-", with: "_"), rounded?.shortDecimalText, isNumber: true)
    }
    point.addProperty("device", activity.deviceName)
    point.properties += rest.properties.filter { point[property: $0.name] == nil }
    return point
  }
}
