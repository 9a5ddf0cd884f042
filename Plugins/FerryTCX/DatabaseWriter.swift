import FerryKit
import FerryXMLKit

/// Writes places as one file. Its sections wait in spools, since the schema fixes their order.
final class DatabaseWriter {
  private typealias Located = (place: Place, location: Location)

  private static let root: StaticString = "TrainingCenterDatabase"

  private let sink: ByteSink
  private let context: HandlerContext
  private var spools: [TCX.Section: Spool] = [:]
  private var keys: UniqueKeys = UniqueKeys()
  private var namespace: String?
  private var rootAttributes: [Markup.Attribute] = [.init(Markup.Name(declaring: "ae"), TCX.extensionNamespace)]
  /// The names of the elements in the root, of which a file has one each.
  private var singles: Set<String> = []
  /// Waypoints, which TCX has only as the points of a course, and the first course that is written anew.
  private var waypoints: [Located] = []
  private var firstCourse: (place: Place, outing: Outing, location: Location)?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = DatabaseWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  private func write(_ place: Place) throws {
    switch place.original(TCX.Piece.self, orDropping: [.tcxDetails], context) {
    case .root(let attributes, let original):
      guard spools.isEmpty, !context.isMerging, original.contains("TrainingCenterDatabase") else { return }
      namespace = original
      rootAttributes += attributes.filter { $0.name != rootAttributes[0].name }
    case .markup(let markup, let section):
      guard section.container != nil || !place.isHeader || singles.insert(markup.topNames.first?.local ?? "").inserted
      else {
        return context.report(.dropped, .tcxDetails, "a file has room for one <\(markup.topNames.first?.local ?? "")>")
      }
      try add(to: section) { xml, _ in try xml.write(markup) }
    case nil where place.isHeader: break
    case nil: try writeAnew(place)
    }
  }

  private func writeAnew(_ place: Place) throws {
    guard var outing = Outing(place, possibleTimes: .distantPast ... .distantFuture, context) else {
      guard place.coordinate != nil else { return context.skip(place, because: "it has no position") }
      if place[property: "type"] != nil { context.report(.dropped, .gpxType, "a course point has none") }
      return waypoints.append((place, context.location))
    }
    outing.fit(.heartRate, in: 1...255, context)
    outing.fit(.cadence, in: 0...254, context)
    outing.fit(.power, in: 0...65535, context)
    if outing.isActivity {
      if !place.children.isEmpty { context.report(.dropped, .gpxPoints, "an activity has no course points") }
      let id = keys.id(ofActivityAt: outing.laps[0].start ?? outing.start)
      return try add(to: .activities) { try $0.writeActivity(outing, of: place, id: id, to: $1, context) }
    }
    if place[property: "type"] != nil { context.report(.dropped, .gpxType, "a course has no sport") }
    var place = place
    place.name = keys.name(ofCourse: place.name, at: context.location, context)
    guard firstCourse != nil else {
      firstCourse = (place, outing, context.location)
      return
    }
    try add(to: .courses) { xml, sink in
      try xml.writeCourse(outing, of: (place, context.location), waypoints: [], to: sink, context)
    }
  }

  private func finish() throws {
    let laterCourses = firstCourse == nil ? nil : spools.removeValue(forKey: .courses)
    if let (place, outing, location) = firstCourse {
      try add(to: .courses) { try $0.writeCourse(outing, of: (place, location), waypoints: waypoints, to: $1, context) }
    } else {
      try skipWaypoints()
    }
    var xml = XMLWriter(namespace: namespace ?? TCX.namespace)
    try xml.startDocument(root: Self.root)
    try xml.attributes(rootAttributes)
    for section in TCX.Section.allCases {
      guard let spool = spools[section] else { continue }
      if let container = section.container { xml.start(container) }
      xml.closeTag()
      try xml.flush(to: sink, context)
      try spool.source().copy(to: sink)
      if section == .courses { try laterCourses?.source().copy(to: sink) }
      if let container = section.container { xml.end(container) }
    }
    xml.endDocument(root: Self.root)
    try xml.flush(to: sink, context)
  }

  private func skipWaypoints() throws {
    let reason = "TCX has waypoints only on a course"
    guard waypoints.isEmpty || !spools.isEmpty else {
      throw TransferError(.noRecords, reason + ", and the input has no route or track", advice: "FIT can hold them")
    }
    for (place, location) in waypoints { context.skip(place, because: reason, at: location) }
  }

  private func add(to section: TCX.Section, _ body: (inout XMLWriter, ByteSink) throws -> Void) throws {
    let spool = spools[section] ?? Spool()
    spools[section] = spool
    let sink = ByteSink(push: spool.write)
    var xml = XMLWriter(namespace: namespace ?? TCX.namespace, depth: section.container == nil ? 1 : 2)
    for attribute in rootAttributes where attribute.name.isDeclaration { xml.assume(attribute) }
    try body(&xml, sink)
    try xml.flush(to: sink, context)
    try sink.close()
  }
}
