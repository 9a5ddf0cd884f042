@_spi(Plugins) import FerryXMLKit

/// Turns a file's elements into records, with a function for each kind. Each starts on its element's start tag.
///
/// Plain fields are read straight as text; only what is rare becomes a tree.
struct RecordReader: ~Copyable {
  /// From this many points on, an array grows in larger steps.
  private static let longTrack: Int = 1024

  private let context: HandlerContext
  private var input: ElementReader
  /// The extensions of the open point. It lasts, so that it remembers shapes from one point to the next.
  private var pointExtensions: MarkupBuilder = MarkupBuilder()
  /// The records that are complete, with their lines. There are several when some stood inside another.
  private var ready: [(record: GPX.Record, line: Int)] = []
  /// The route or the track that is being made of points which stand directly in the root.
  private var implied: (record: GPX.Record, line: Int)?

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    var reader = RecordReader(context: context, input: try ElementReader(source, context))
    var remarks: [Markup.Node] = []
    while try reader.input.xml.nextElement(passing: { if $0.isRemark { remarks.append($0) } }) {
      try reader.document(leading: remarks, emit)
      remarks = []
    }
    reader.input.header.pending.extras.nodes = remarks
    if let header = reader.input.header.take() { try emit(.header(header)) }
  }

  private mutating func document(leading: [Markup.Node], _ emit: (GPX.Record) throws -> Void) throws {
    input.header = HeaderReader(
      root: input.xml.startTag, namespace: input.xml.rootNamespace, context: context, line: input.xml.line)
    input.header.pending.extras.leading = leading
    var content = Content()
    var remarks: [Markup.Node] = []
    var extensions = MarkupBuilder()
    context.location.line = input.xml.line
    while let field = try input.nextChild(&content, &extensions, &remarks) {
      if try !takeLoosePart(field, leading: &remarks), try !takeRecord(field, leading: &remarks) {
        let element = try input.xml.readElement()
        if !input.header.take(element, as: field, input.values) { content.extras.nodes.append(.element(element)) }
      }
      try emitReady(emit)
    }
    endImpliedRecord()
    try emitReady(emit)
    input.header.pending.extensions = input.xml.takeMarkup(from: &extensions)
    input.header.pending.extras.nodes = content.extras.nodes + remarks
    input.header.pending.extras.originals = content.extras.originals
    input.header.saw(.gpx11)
    if let news = input.header.take() { try emit(.header(news)) }
  }

  private mutating func emitReady(_ emit: (GPX.Record) throws -> Void) throws {
    guard !ready.isEmpty else { return }
    if let news = input.header.take() { try emit(.header(news)) }
    for (record, line) in ready {
      context.location.line = line
      try emit(record)
    }
    ready.removeAll(keepingCapacity: true)
  }

  /// Reads a waypoint, a route or a track, unless the field is none.
  private mutating func takeRecord(_ field: Field, leading: inout [Markup.Node]) throws -> Bool {
    let line = input.xml.line
    let record: GPX.Record
    switch field {
    case .wpt: record = .waypoint(try point(leading: &leading))
    case .rte: record = .route(try route(leading: &leading))
    case .trk: record = .track(try track(leading: &leading))
    default: return false
    }
    if field != .wpt { endImpliedRecord() }
    ready.append((record, line))
    return true
  }

  /// Reads a record that stands inside another as one of its own, unless the field is none.
  private mutating func takeMisplacedRecord(_ field: Field, in parent: Field, leading: inout [Markup.Node]) throws
    -> Bool
  {
    guard field == .wpt || field == .rte || field == .trk else { return false }
    repaired("moved a <\(field.tag)> out of the <\(parent.tag)> around it")
    return try takeRecord(field, leading: &leading)
  }

  /// Reads a point or a segment that stands directly in the root, unless the field is none.
  private mutating func takeLoosePart(_ field: Field, leading: inout [Markup.Node]) throws -> Bool {
    guard field == .rtept || field == .trkpt || field == .trkseg else { return false }
    switch (field, implied?.record) {
    case (.rtept, .route), (.trkpt, .track), (.trkseg, .track): break
    default:
      endImpliedRecord()
      repaired("put a <\(field.tag)> that stands directly in the root into a \(field == .rtept ? "route" : "track")")
      implied = (field == .rtept ? .route(GPX.Route(points: [])) : .track(GPX.Track(segments: [])), input.xml.line)
    }
    // The record is taken out while it grows, so that it is not copied.
    guard let line = implied?.line else { return false }
    switch implied.take()?.record {
    case .route(var route):
      try addPoint(to: &route.points, leading: &leading)
      implied = (.route(route), line)
    case .track(var track):
      if field == .trkseg {
        track.segments.append(try segment(leading: &leading))
      } else {
        if track.segments.isEmpty { track.segments.append(GPX.Segment()) }
        try addPoint(to: &track.segments[track.segments.count - 1].points, leading: &leading)
      }
      implied = (.track(track), line)
    default: break
    }
    return true
  }

  private mutating func endImpliedRecord() {
    if let record = implied.take() { ready.append(record) }
  }

  private func repaired(_ detail: String) { context.report(.repaired, .xmlStructure, detail, line: input.xml.line) }

  private mutating func route(leading: inout [Markup.Node]) throws -> GPX.Route {
    var route = GPX.Route(content: startContent(leading: &leading))
    var remarks: [Markup.Node] = []
    var extensions = MarkupBuilder()
    while let field = try input.nextChild(&route.content, &extensions, &remarks) {
      if field == .rtept || field == .trkpt {
        if field == .trkpt { repaired("took a <trkpt> in a route as a <rtept>") }
        try addPoint(to: &route.points, leading: &remarks)
      } else if try !takeMisplacedRecord(field, in: .rte, leading: &remarks) {
        try take(field, in: .rte, &route.content)
      }
    }
    finish(&route.content, &extensions, remarks)
    return route
  }

  private mutating func track(leading: inout [Markup.Node]) throws -> GPX.Track {
    var track = GPX.Track(content: startContent(leading: &leading))
    var remarks: [Markup.Node] = []
    var extensions = MarkupBuilder()
    var isSegmentImplied = false
    while let field = try input.nextChild(&track.content, &extensions, &remarks) {
      switch field {
      case .trkseg:
        track.segments.append(try segment(leading: &remarks))
        isSegmentImplied = false
      case .trkpt:
        if !isSegmentImplied {
          repaired("put points that stand directly in a track into a segment")
          track.segments.append(GPX.Segment())
        }
        isSegmentImplied = true
        try addPoint(to: &track.segments[track.segments.count - 1].points, leading: &remarks)
      default:
        if try !takeMisplacedRecord(field, in: .trk, leading: &remarks) { try take(field, in: .trk, &track.content) }
      }
    }
    finish(&track.content, &extensions, remarks)
    return track
  }

  private mutating func segment(leading: inout [Markup.Node]) throws -> GPX.Segment {
    var segment = GPX.Segment()
    var remarks: [Markup.Node] = []
    var extensions = MarkupBuilder()
    segment.content = startContent(leading: &leading)
    while let field = try input.nextChild(&segment.content, &extensions, &remarks) {
      if field == .trkpt || field == .rtept {
        if field == .rtept { repaired("took a <rtept> in a track as a <trkpt>") }
        try addPoint(to: &segment.points, leading: &remarks)
      } else if field == .trkseg {
        repaired("joined a <trkseg> to the one around it")
        let inner = try self.segment(leading: &remarks)
        segment.points += inner.points
        segment.content.extras.nodes += inner.content.extras.leading + inner.content.extras.nodes
        segment.content.extras.nodes += inner.extensions.nodes
      } else if try !takeMisplacedRecord(field, in: .trkseg, leading: &remarks) {
        segment.content.extras.nodes.append(.element(try input.xml.readElement()))
      }
    }
    finish(&segment.content, &extensions, remarks)
    if !segment.extensions.isEmpty { input.header.saw(.gpx11, matters: true) }
    segment.hasSoundPoints = true
    return segment
  }

  private mutating func point(leading: inout [Markup.Node]) throws -> GPX.Point {
    var point = GPX.Point()
    try read(&point, leading: &leading)
    return point
  }

  /// Reads a point where it will stay, because copying one is dear.
  private mutating func addPoint(to points: inout [GPX.Point], leading: inout [Markup.Node]) throws {
    // Room that is never touched costs nothing, while moving a long track again and again does.
    if points.count == points.capacity && points.count >= Self.longTrack { points.reserveCapacity(points.count * 4) }
    points.append(GPX.Point(blank: ()))
    try read(&points[points.count - 1], leading: &leading)
  }

  private mutating func read(_ point: inout GPX.Point, leading: inout [Markup.Node]) throws {
    var remarks: [Markup.Node] = []
    if !leading.isEmpty { swap(&point.content.extras.leading, &leading) }
    readAttributes(of: &point)
    while let field = try input.nextChild(&point.content, &pointExtensions, &remarks) {
      switch field {
      case .ele where point.elevation == nil:
        point.elevation = try input.value(as: field, &point.content).map(GPX.Number.init(spelling:))
      case .time where point.time == nil:
        point.time = try input.value(as: field, &point.content).map(GPX.Time.init(spelling:))
      default: try take(field, in: .wpt, &point.content)
      }
    }
    point.content.extensions = input.xml.takeMarkup(from: &pointExtensions)
    input.valueReader.moveOddValues(to: &point.content)
    if !remarks.isEmpty { point.content.extras.nodes += remarks }
  }

  private mutating func readAttributes(of point: inout GPX.Point) {
    let values = input.values
    for index in 0..<input.xml.attributeCount {
      switch input.meaning(ofAttributeAt: index) {
      case .latitude where point.latitude == nil:
        point.latitude = values.number(input.xml.attributeValue(at: index, trimmed: true), .latitude)
      case .longitude where point.longitude == nil:
        point.longitude = values.number(input.xml.attributeValue(at: index, trimmed: true), .longitude)
      default:
        let attribute = Markup.Attribute(input.xml.attributeName(at: index), input.xml.attributeValue(at: index))
        if !attribute.name.isDeclaration { point.content.extras.attributes.append(attribute) }
      }
    }
  }

  /// Takes a child that a point, a route and a track may all have, and keeps any other as it is.
  private mutating func take(_ field: Field, in parent: Field, _ content: inout Content) throws {
    let isShared = (Field.name ... .src).contains(field) || field == .type
    let isOfPoint = (Field.course ... .geoidheight).contains(field) || (Field.sym ... .dgpsid).contains(field)
    if isShared || (parent == .wpt ? isOfPoint : field == .number), content[field] == nil {
      let value = try input.value(as: field, &content)
      content[field] = value
      input.valueReader.moveOddValues(to: &content)
      if field == .course || field == .speed { input.header.saw(.gpx10, matters: true) }
      if field == .type && parent != .wpt { input.header.saw(.gpx11, matters: true) }
    } else if field == .link {
      content.links.append(input.values.link(try input.xml.readElement()))
      input.header.saw(.gpx11, matters: true)
    } else if field == .url || field == .urlname {
      input.values.add(try input.xml.readElement(), as: field, to: &content.links)
      input.header.saw(.gpx10)
      if content.links.count > 1 { input.header.saw(.gpx11, matters: true) }
    } else {
      content.extras.nodes.append(.element(try input.xml.readElement()))
    }
  }

  private func startContent(leading: inout [Markup.Node]) -> Content {
    var content = Content()
    content.extras = Extras(leading: leading, attributes: input.xml.startTag.attributes(besides: []))
    leading = []
    return content
  }

  private func finish(_ content: inout Content, _ extensions: inout MarkupBuilder, _ remarks: [Markup.Node]) {
    content.extensions = input.xml.takeMarkup(from: &extensions)
    content.extras.nodes += remarks
  }
}
