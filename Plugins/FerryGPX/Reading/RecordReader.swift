import Ferry
import FerryXML

/// Turns a parser's events into records, with a function for each kind of element.
///
/// Plain fields are read straight from the bytes; only what is rare becomes a tree.
struct RecordReader: ~Copyable {
  private let context: HandlerContext
  private var input: ElementReader
  /// The extensions of the open point. It lasts, so that it remembers shapes from one point to the next.
  private var pointExtensions: MarkupBuilder = MarkupBuilder()

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    var reader = RecordReader(context: context, input: try ElementReader(source, context))
    var remarks: [Markup.Node] = []
    while let event = try reader.input.parser.nextEvent() {
      if let remark = event.remark {
        remarks.append(remark)
      } else {
        try reader.document(event, leading: remarks, emit)
        remarks = []
      }
    }
    reader.input.header.pending.extras.nodes = remarks
    if let header = reader.input.header.take() { try emit(.header(header)) }
  }

  private mutating func document(_ root: MarkupEvent, leading: [Markup.Node], _ emit: (GPX.Record) throws -> Void)
    throws
  {
    input.header = HeaderReader(
      root: input.parser.element(root), namespace: input.parser.namespace(ofRoot: root), context: context,
      line: root.line)
    input.header.pending.extras.leading = leading
    var (content, remarks): (Content, [Markup.Node]) = (Content(), [])
    var extensions = MarkupBuilder()
    context.location.line = root.line
    while let (event, field) = try input.child(&content, &extensions, &remarks) {
      let record: GPX.Record
      switch field {
      case .wpt: record = .waypoint(try point(event, leading: &remarks))
      case .rte: record = .route(try route(event, leading: &remarks))
      case .trk: record = .track(try track(event, leading: &remarks))
      default:
        let element = try input.element(event)
        if !input.header.take(element, as: field, ValueReader(context: context, line: event.line)) {
          content.extras.nodes.append(.element(element))
        }
        continue
      }
      if let news = input.header.take() { try emit(.header(news)) }
      context.location.line = event.line
      try emit(record)
    }
    input.header.pending.extensions = extensions.finish(input.parser)
    input.header.pending.extras.nodes = content.extras.nodes + remarks
    input.header.pending.extras.originals = content.extras.originals
    input.header.saw(.gpx11)
    if let news = input.header.take() { try emit(.header(news)) }
  }

  private mutating func route(_ tag: MarkupEvent, leading: inout [Markup.Node]) throws -> GPX.Route {
    var (route, remarks): (GPX.Route, [Markup.Node]) = (GPX.Route(content: content(tag, leading: &leading)), [])
    var extensions = MarkupBuilder()
    while let (event, field) = try input.child(&route.content, &extensions, &remarks) {
      if field == .rtept {
        try addPoint(to: &route.points, event, leading: &remarks)
      } else {
        try take(event, as: field, in: .rte, &route.content)
      }
    }
    finish(&route.content, &extensions, remarks)
    return route
  }

  private mutating func track(_ tag: MarkupEvent, leading: inout [Markup.Node]) throws -> GPX.Track {
    var (track, remarks): (GPX.Track, [Markup.Node]) = (GPX.Track(content: content(tag, leading: &leading)), [])
    var extensions = MarkupBuilder()
    var isSegmentImplied = false
    while let (event, field) = try input.child(&track.content, &extensions, &remarks) {
      switch field {
      case .trkseg:
        track.segments.append(try segment(event, leading: &remarks))
        isSegmentImplied = false
      case .trkpt:
        if !isSegmentImplied {
          context.report(
            .repaired, .xmlStructure, "put points that stand directly in a track into a segment", line: event.line)
          track.segments.append(GPX.Segment())
        }
        isSegmentImplied = true
        try addPoint(to: &track.segments[track.segments.count - 1].points, event, leading: &remarks)
      default:
        try take(event, as: field, in: .trk, &track.content)
      }
    }
    finish(&track.content, &extensions, remarks)
    return track
  }

  private mutating func segment(_ tag: MarkupEvent, leading: inout [Markup.Node]) throws -> GPX.Segment {
    var (segment, remarks): (GPX.Segment, [Markup.Node]) = (GPX.Segment(), [])
    var extensions = MarkupBuilder()
    segment.content = content(tag, leading: &leading)
    while let (event, field) = try input.child(&segment.content, &extensions, &remarks) {
      if field == .trkpt {
        try addPoint(to: &segment.points, event, leading: &remarks)
      } else {
        segment.content.extras.nodes.append(.element(try input.element(event)))
      }
    }
    finish(&segment.content, &extensions, remarks)
    if !segment.extensions.isEmpty { input.header.saw(.gpx11, matters: true) }
    return segment
  }

  private mutating func point(_ tag: MarkupEvent, leading: inout [Markup.Node]) throws -> GPX.Point {
    var point = GPX.Point()
    try read(&point, tag, leading: &leading)
    return point
  }

  /// Reads a point where it will stay, because copying one is dear.
  private mutating func addPoint(to points: inout [GPX.Point], _ tag: MarkupEvent, leading: inout [Markup.Node]) throws
  {
    // Room that is never touched costs nothing, while moving a long track again and again does.
    if points.count == points.capacity && points.count >= 1024 { points.reserveCapacity(points.count * 4) }
    points.append(GPX.Point(blank: ()))
    try read(&points[points.count - 1], tag, leading: &leading)
  }

  private mutating func read(_ point: inout GPX.Point, _ tag: MarkupEvent, leading: inout [Markup.Node]) throws {
    var remarks: [Markup.Node] = []
    if !leading.isEmpty { swap(&point.content.extras.leading, &leading) }
    for index in 0..<tag.attributeCount {
      let (name, value) = tag.attribute(index)
      switch input.meaning(of: name, line: nil) {
      case .latitude where point.latitude == nil:
        point.latitude = ValueReader(context: context, line: tag.line).number(value)
      case .longitude where point.longitude == nil:
        point.longitude = ValueReader(context: context, line: tag.line).number(value)
      default:
        if !input.parser.name(name).isDeclaration {
          point.content.extras.attributes.append(Markup.Attribute(input.parser.name(name), value.string))
        }
      }
    }
    while let (event, field) = try input.child(&point.content, &pointExtensions, &remarks) {
      switch field {
      case .ele where point.elevation == nil:
        point.elevation = try input.value(event, as: field, &point.content).map(GPX.Number.init(spelling:))
      case .time where point.time == nil:
        point.time = try input.value(event, as: field, &point.content).map(GPX.Time.init(spelling:))
      default: try take(event, as: field, in: .wpt, &point.content)
      }
    }
    point.content.extensions = pointExtensions.finish(input.parser)
    if !remarks.isEmpty { point.content.extras.nodes += remarks }
  }

  /// Takes a child that a point, a route and a track may all have, and keeps any other as it is.
  private mutating func take(_ tag: MarkupEvent, as field: Field, in parent: Field, _ content: inout Content) throws {
    let isShared = (Field.name ... .src).contains(field) || field == .type
    let isOfPoint = (Field.course ... .geoidheight).contains(field) || (Field.sym ... .dgpsid).contains(field)
    if isShared || (parent == .wpt ? isOfPoint : field == .number), content[field] == nil {
      let value = try input.value(tag, as: field, &content)
      content[field] = value
      if field == .course || field == .speed { input.header.saw(.gpx10, matters: true) }
      if field == .type && parent != .wpt { input.header.saw(.gpx11, matters: true) }
    } else if field == .link {
      content.links.append(ValueReader(context: context, line: tag.line).link(try input.element(tag)))
      input.header.saw(.gpx11, matters: true)
    } else if field == .url || field == .urlname {
      ValueReader(context: context, line: tag.line).add(try input.element(tag), as: field, to: &content.links)
      input.header.saw(.gpx10)
      if content.links.count > 1 { input.header.saw(.gpx11, matters: true) }
    } else {
      content.extras.nodes.append(.element(try input.element(tag)))
    }
  }

  private func content(_ tag: MarkupEvent, leading: inout [Markup.Node]) -> Content {
    var content = Content()
    content.extras = Extras(leading: leading, attributes: input.parser.element(tag).attributes(besides: []))
    leading = []
    return content
  }

  private func finish(_ content: inout Content, _ extensions: inout MarkupBuilder, _ remarks: [Markup.Node]) {
    content.extensions = extensions.finish(input.parser)
    content.extras.nodes += remarks
  }
}
