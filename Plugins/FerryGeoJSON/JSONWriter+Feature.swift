import FerryKit
@_spi(Plugins) import FerryPlaces

extension JSONWriter {
  /// What togeojson and the programs that follow it call the arrays.
  private static let arrayNames: [String: String] = [
    "time": "times", "heart_rate": "heart", "cadence": "cads", "power": "powers", "temperature": "atemps",
    "speed_mps": "speeds", "name": "names",
  ]

  /// Writes a place that has been fitted.
  mutating func writeFeature(_ place: Place, _ context: HandlerContext) throws {
    let shapes = place.shapes
    for run in shapes.lazy.flatMap(\.runs) { context.noteWriting(run.count, against: .linePoints) }
    context.noteWriting(place.properties.count, against: .recordValues)
    try startObject()
    try write(.string("Feature"), key: "type")
    // It stays a property too, where a table's column is looked for.
    switch place.properties.first(where: { $0.name == "id" })?.jsonValue(context) {
    case .string(let text): try write(.string(text), key: "id")
    case .number(let number): try write(.number(number), key: "id")
    default: break
    }
    try startObject(key: "properties")
    for property in place.namedValues { try write(property.jsonValue(context), key: property.name) }
    if case .route = shapes.first { try write(.string("rte"), key: GeoJSON.kindProperty) }
    try writeArrays(of: shapes.flatMap(\.runs))
    try end()
    try writeGeometry(of: shapes)
    try end()
  }

  private mutating func writeArrays(of runs: [Points]) throws {
    let columns = runs.map(\.namedColumns)
    let names = columns.joined().map(\.name).withoutRepeats
    guard !names.isEmpty else { return }
    try startObject(key: GeoJSON.vertexProperty)
    for name in names {
      let isNumeric = Points.Reading(named: name) != nil
      try startArray(key: Self.arrayNames[name] ?? name)
      for (run, ofRun) in zip(runs, columns) {
        let text = ofRun.first { $0.name == name }?.text
        if runs.count > 1 { try startArray() }
        for index in 0..<run.count {
          let value = text?(index).map { text in
            (isNumeric ? JSONValue.Number(spelling: text) : nil).map(JSONValue.number) ?? .string(text)
          }
          try write(value ?? .null)
        }
        if runs.count > 1 { try end() }
      }
      try end()
    }
    try end()
  }

  private mutating func writeGeometry(of shapes: [Place.Shape]) throws {
    guard !shapes.isEmpty else { return try write(.null, key: "geometry") }
    let types = shapes.map(\.geoJSONType).withoutRepeats
    try startObject(key: "geometry")
    if shapes.count == 1 {
      try write(.string(types[0]), key: "type")
      try writeCoordinates(of: shapes[0], key: "coordinates")
    } else if types == ["Point"] || types == ["Polygon"] {
      try write(.string("Multi" + types[0]), key: "type")
      try startArray(key: "coordinates")
      for shape in shapes { try writeCoordinates(of: shape, key: nil) }
      try end()
    } else {
      try write(.string("GeometryCollection"), key: "type")
      try startArray(key: "geometries")
      for shape in shapes {
        try startObject()
        try write(.string(shape.geoJSONType), key: "type")
        try writeCoordinates(of: shape, key: "coordinates")
        try end()
      }
      try end()
    }
    try end()
  }

  private mutating func writeCoordinates(of shape: Place.Shape, key: String?) throws {
    if case .point(let coordinate, let elevation) = shape { return try writePosition(coordinate, elevation, key: key) }
    let isNested = shape.geoJSONType != "LineString"
    try startArray(key: key)
    for run in shape.runs {
      if isNested { try startArray() }
      for case (let index, let coordinate?) in run.coordinates.enumerated() {
        try writePosition(coordinate, run[.elevation][index], key: nil)
      }
      if isNested { try end() }
    }
    try end()
  }

  private mutating func writePosition(_ coordinate: Coordinate, _ elevation: Double?, key: String?) throws {
    try startArray(key: key)
    try write(coordinate.longitude)
    try write(coordinate.latitude)
    if let elevation { try write(elevation) }
    try end()
  }
}

extension Place.Shape {
  fileprivate var geoJSONType: String {
    switch self {
    case .point: "Point"
    case .route: "LineString"
    case .track(let runs): runs.count == 1 ? "LineString" : "MultiLineString"
    case .polygon: "Polygon"
    }
  }
}

extension Place.Property {
  func jsonValue(_ context: HandlerContext) -> JSONValue {
    guard isLiteral else { return .string(text) }
    if let number = JSONValue.Number(spelling: text) { return .number(number) }
    var reader = try? JSONReader(ByteSource(Data(text.utf8)), context)
    return (try? reader?.readValue()) ?? .string(text)
  }
}
