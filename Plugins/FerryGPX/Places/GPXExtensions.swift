@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Where GPX keeps a property that it has no element for: `<ferry:property key="…">`.
enum OwnExtension {
  static let namespace: String = "urn:ferry:gpx-extensions"
  static let property: Markup.Name = Markup.Name("property", namespace: namespace, prefix: "ferry")
  /// Why a report calls what stands there approximated.
  static let reason: String = "GPX has none, so only Ferry will read them back"
  static let nameAttribute: Markup.Name = "key"

  /// A folder that is the waypoint's type too, by which OsmAnd groups waypoints.
  static let group: Markup.Name = Markup.Name("group", namespace: namespace, prefix: "ferry")

  static func node(of value: Place.Property) -> Markup.Node {
    .element(Markup.Element(property, attributes: [Markup.Attribute(nameAttribute, value.name)], text: value.text))
  }
}

/// Makes the extensions of a point: Garmin's for its readings, and Ferry's for its properties.
struct SensorExtensions {
  /// In the order of Garmin's schemas. Power has an extension of its own.
  static let readings: [Points.Reading] = [.temperature, .heartRate, .cadence, .speed, .power]
  private static let powerNamespace: String = "http://www.garmin.com/xmlschemas/PowerExtension/v1"
  private static let tags: [String] = ["atemp", "hr", "cad", "speed"]

  /// The markup for each set of readings, which has a bit for each, and one for the version.
  private var templates: [Markup?] = Array(repeating: nil, count: 2 << readings.count)
  /// The same with properties, by their count. Their names are values of attributes, and so no part of the structure.
  private var widerTemplates: [[Int: Markup]] = Array(repeating: [:], count: 2 << readings.count)
  private var texts: [String] = []

  /// The prefixes, by which importers go. More programs read the first version, but only the second has a speed.
  static func namespaces(withSpeed: Bool) -> KeyValuePairs<String, String> {
    ["gpxtpx": "http://www.garmin.com/xmlschemas/TrackPointExtension/v\(withSpeed ? 2 : 1)", "pwr": powerNamespace]
  }

  mutating func markup(withSpeed: Bool, properties: [Place.Property] = [], _ value: (Points.Reading) -> Double?)
    -> Markup
  {
    var set = withSpeed ? 1 << Self.readings.count : 0
    texts.removeAll(keepingCapacity: true)
    for (bit, reading) in Self.readings.enumerated() {
      guard let number = value(reading) else { continue }
      set |= 1 << bit
      texts.append(number.shortDecimalText)
    }
    let template = templates[set] ?? addTemplate(for: set)
    guard !properties.isEmpty else { return template.replacingValues(with: texts) }
    for property in properties {
      texts.append(property.name)
      texts.append(property.text)
    }
    if let wider = widerTemplates[set][properties.count] { return wider.replacingValues(with: texts) }
    let wider = Markup(template.nodes + properties.map { _ in OwnExtension.node(of: Place.Property("name", "text")) })
    widerTemplates[set][properties.count] = wider
    return wider.replacingValues(with: texts)
  }

  private mutating func addTemplate(for set: Int) -> Markup {
    let template = Self.template(for: set)
    templates[set] = template
    return template
  }

  private static func template(for set: Int) -> Markup {
    let namespaces = namespaces(withSpeed: set >> readings.count == 1)
    func name(_ local: String, _ index: Int) -> Markup.Name {
      Markup.Name(local, namespace: namespaces[index].value, prefix: namespaces[index].key)
    }

    let present = readings.indices.filter { set >> $0 & 1 == 1 }
    let values = present.filter { $0 < tags.count }.map {
      Markup.Node.element(.init(name(tags[$0], 0), text: "0"))
    }
    var nodes: [Markup.Node] = []
    if !values.isEmpty { nodes.append(.element(.init(name("TrackPointExtension", 0), children: values))) }
    if values.count < present.count { nodes.append(.element(.init(name("PowerInWatts", 1), text: "0"))) }
    return Markup(nodes)
  }
}

extension GPX.Point {
  /// What a receiver knew, under the names of GPX's elements.
  static let measurements: [(name: String, member: any WritableKeyPath<GPX.Point, GPX.Number?> & Sendable)] = [
    ("course", \.course), ("magvar", \.magneticVariation), ("geoidheight", \.geoidHeight), ("sat", \.satellites),
    ("hdop", \.horizontalDilution), ("vdop", \.verticalDilution), ("pdop", \.positionDilution),
    ("ageofdgpsdata", \.differentialAge), ("dgpsid", \.differentialStation),
  ]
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
