import FerryKit
import FerryXMLKit

/// Where GPX keeps a property that it has no element for: `<ferry:property key="…">`.
enum OwnExtension {
  static let namespace: String = "urn:ferry:gpx-extensions"
  static let property: Markup.Name = Markup.Name("property", namespace: namespace, prefix: "ferry")
  static let nameAttribute: Markup.Name = "key"

  static func node(of value: Place.Property) -> Markup.Node {
    .element(Markup.Element(property, attributes: [Markup.Attribute(nameAttribute, value.name)], text: value.text))
  }
}

/// Makes Garmin's extensions of a point's readings.
struct SensorExtensions {
  /// In the order of Garmin's schemas. Power has an extension of its own.
  static let readings: [Points.Reading] = [.temperature, .heartRate, .cadence, .speed, .power]
  /// More programs read the first version, but only the second has a speed.
  static let namespaces: KeyValuePairs<String, String> = [
    "gpxtpx": "http://www.garmin.com/xmlschemas/TrackPointExtension/v1",
    "gpxtpx2": "http://www.garmin.com/xmlschemas/TrackPointExtension/v2",
    "pwr": "http://www.garmin.com/xmlschemas/PowerExtension/v1",
  ]
  private static let tags: [String] = ["atemp", "hr", "cad", "speed"]

  /// The markup for each set of readings, which has a bit for each.
  private var templates: [Markup?] = Array(repeating: nil, count: 1 << readings.count)
  private var texts: [String] = []

  mutating func markup(_ value: (Points.Reading) -> Double?) -> Markup {
    var set = 0
    texts.removeAll(keepingCapacity: true)
    for (bit, reading) in Self.readings.enumerated() {
      guard let number = value(reading) else { continue }
      set |= 1 << bit
      texts.append(number.shortDecimalText)
    }
    let template = templates[set] ?? Self.template(for: set)
    templates[set] = template
    return template.replacingValues(with: texts)
  }

  private static func template(for set: Int) -> Markup {
    func name(_ local: String, _ index: Int) -> Markup.Name {
      Markup.Name(local, namespace: namespaces[index].value, prefix: namespaces[index].key)
    }

    let present = readings.indices.filter { set >> $0 & 1 == 1 }
    let version = present.contains { readings[$0] == .speed } ? 1 : 0
    let values = present.filter { $0 < tags.count }.map {
      Markup.Node.element(.init(name(tags[$0], version), text: "0"))
    }
    var nodes: [Markup.Node] = []
    if !values.isEmpty { nodes.append(.element(.init(name("TrackPointExtension", version), children: values))) }
    if values.count < present.count { nodes.append(.element(.init(name("PowerInWatts", 2), text: "0"))) }
    return Markup(nodes)
  }
}

extension GPX.Point {
  /// What a receiver knew, under the names of GPX's elements.
  static var measurements: [(name: String, member: WritableKeyPath<GPX.Point, GPX.Number?>)] {
    [
      ("course", \.course), ("magvar", \.magneticVariation), ("geoidheight", \.geoidHeight), ("sat", \.satellites),
      ("hdop", \.horizontalDilution), ("vdop", \.verticalDilution), ("pdop", \.positionDilution),
      ("ageofdgpsdata", \.differentialAge), ("dgpsid", \.differentialStation),
    ]
  }
}

extension Points.Reading {
  init(_ sensor: GPX.Sensor) {
    switch sensor {
    case .heartRate: self = .heartRate
    case .cadence: self = .cadence
    case .power: self = .power
    case .temperature: self = .temperature
    case .speed: self = .speed
    }
  }
}
