import Ferry
import FerryXML

/// Turns a parser's events into records. Plain fields are read straight from the bytes; only what is rare becomes a tree.
struct RecordReader {
  /// An open element that has GPX children. The root's is `nil`.
  private struct Level {
    var field: Field?
    var content: Content = Content()
    /// Comments that belong to the next point, segment or record, or else to the end of this element.
    var remarks: [Markup.Node] = []
    /// Whether this segment has no element of its own, because its points stand directly in the track.
    var isImplied: Bool = false
  }

  private enum Mode {
    case between
    /// In a field that has had nothing but text so far.
    case leaf(Field, InternedName)
    /// In an `extensions` element, or in one extension that stands without it.
    case extensions(isWrapped: Bool)
    /// In an element that is built as a tree and looked at when it ends.
    case tree(Field)
  }

  private let context: HandlerContext
  private let emit: (GPX.Record) throws -> Void
  private var mode: Mode = .between
  private var levels: [Level] = []
  /// The extensions of each level, kept apart so that they remember shapes from one element to the next.
  private var extensions: [MarkupBuilder] = Array(repeating: MarkupBuilder(), count: 4)
  private var tree: MarkupBuilder = MarkupBuilder()
  private var fields: [Field??] = []
  private var header: HeaderReader = HeaderReader()
  private var outerRemarks: [Markup.Node] = []
  private var recordLine: Int = 1
  private var point: GPX.Point = GPX.Point()
  private var points: [GPX.Point] = []
  private var segments: [GPX.Segment] = []

  private final class Events: MarkupHandler {
    var reader: RecordReader

    init(_ reader: RecordReader) { self.reader = reader }

    func start(_ tag: StartTag, after text: [UInt8], in parser: MarkupParser) throws {
      try reader.start(tag, text, parser)
    }
    func end(after text: [UInt8], in parser: MarkupParser) throws { try reader.end(text, parser) }
    func remark(_ node: Markup.Node, after text: [UInt8]) { reader.remark(node, text) }
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    try withoutActuallyEscaping(emit) { emit in
      let events = Events(RecordReader(context: context, emit: emit))
      try MarkupParser.parse(source, as: .gpx, context, into: events)
      events.reader.header.pending.extras.nodes += events.reader.outerRemarks
      try events.reader.emitHeader()
    }
  }

  private var top: Int { levels.count - 1 }

  private mutating func start(_ tag: StartTag, _ text: [UInt8], _ parser: MarkupParser) throws {
    switch mode {
    case .extensions: return extensions[top].start(tag, after: text)
    case .tree: return tree.start(tag, after: text)
    case .leaf(let field, let name):
      growTree(field, StartTag(name: name))
      return tree.start(tag, after: text)
    case .between: break
    }
    guard !levels.isEmpty else { return try startDocument(tag, parser) }
    extensions[top].add(text, isLast: false)
    let field = field(named: tag.name, parser)
    if levels[top].isImplied && field != .trkpt { try close() }
    guard let field else {
      if levels[top].field == .trkseg { header.saw(.gpx11, matters: true) } else { header.saw(.gpx10) }
      mode = .extensions(isWrapped: false)
      return extensions[top].start(tag, after: [])
    }
    switch (levels[top].field, field) {
    case (nil, .wpt), (nil, .rte), (nil, .trk), (.rte, .rtept), (.trk, .trkseg), (.trkseg, .trkpt):
      try open(field, tag, parser)
    case (.trk, .trkpt):
      context.report(
        .repaired, .xmlStructure, "put points that stand directly in a track into a segment", line: parser.line)
      levels.append(Level(field: .trkseg, isImplied: true))
      try open(field, tag, parser)
    case (let parent, .extensions):
      header.saw(.gpx11, matters: parent == .trkseg)
      if !tag.attributes.isEmpty, !tag.element.isPlain {
        levels[top].content.extras.originals[.extensions] = tag.element
      }
      mode = .extensions(isWrapped: true)
    default:
      if tag.attributes.isEmpty && isValue(field) { mode = .leaf(field, tag.name) } else { growTree(field, tag) }
    }
  }

  private mutating func end(_ text: [UInt8], _ parser: MarkupParser) throws {
    switch mode {
    case .leaf(let field, _):
      set(field, to: values(parser).value(of: field, text))
      mode = .between
    case .extensions where extensions[top].depth == 0:
      extensions[top].add(text, isLast: false)
      mode = .between
    case .extensions(let isWrapped):
      extensions[top].end(after: text)
      if !isWrapped && extensions[top].depth == 0 { mode = .between }
    case .tree(let field):
      tree.end(after: text)
      guard tree.depth == 0, let element = tree.finish().elements.first else { return }
      take(element, as: field, values(parser))
      mode = .between
    case .between:
      extensions[top].add(text, isLast: false)
      if levels[top].isImplied { try close() }
      try close()
    }
  }

  private mutating func remark(_ node: Markup.Node, _ text: [UInt8]) {
    switch mode {
    case .extensions: extensions[top].remark(node, after: text)
    case .tree: tree.remark(node, after: text)
    case .leaf(let field, let name):
      growTree(field, StartTag(name: name))
      tree.remark(node, after: text)
    case .between where levels.isEmpty: outerRemarks.append(node)
    case .between:
      extensions[top].add(text, isLast: false)
      levels[top].remarks.append(node)
    }
  }

  private mutating func startDocument(_ tag: StartTag, _ parser: MarkupParser) throws {
    recordLine = parser.line
    header = HeaderReader(root: tag.element, namespace: parser.rootNamespace, context: context, line: recordLine)
    (header.pending.extras.leading, outerRemarks) = (outerRemarks, [])
    levels = [Level()]
  }

  private mutating func open(_ field: Field, _ tag: StartTag, _ parser: MarkupParser) throws {
    if top == 0 {
      try emitHeader()
      recordLine = parser.line
    }
    var level = Level(field: field)
    if !levels[top].remarks.isEmpty { swap(&level.content.extras.leading, &levels[top].remarks) }
    let isPoint = field == .wpt || field == .rtept || field == .trkpt
    for (interned, value) in tag.attributes {
      let name = interned.name
      if isPoint, name.namespace == nil, point.latitude == nil,
        name.local == "lat" || name.local.asciiLowercased == "lat"
      {
        point.latitude = values(parser).number(value)
      } else if isPoint, name.namespace == nil, point.longitude == nil,
        name.local == "lon" || name.local.asciiLowercased == "lon"
      {
        point.longitude = values(parser).number(value)
      } else if !name.isDeclaration {
        level.content.extras.attributes.append(Markup.Attribute(name, value))
      }
    }
    levels.append(level)
  }

  private mutating func close() throws {
    let markup = extensions[top].finish()
    var level = levels.removeLast()
    level.content.extensions = markup
    if !level.remarks.isEmpty { level.content.extras.nodes += level.remarks }
    switch level.field {
    case .wpt, .rtept, .trkpt:
      point.content = level.content
      if level.field == .wpt { try send(.waypoint(point)) } else { points.append(point) }
      point = GPX.Point()
    case .trkseg:
      segments.append(GPX.Segment(points: points))
      (segments[segments.count - 1].content, points) = (level.content, [])
    case .rte:
      defer { points = [] }
      try send(.route(GPX.Route(content: level.content, parts: points)))
    case .trk:
      defer { segments = [] }
      try send(.track(GPX.Track(content: level.content, parts: segments)))
    default:
      header.pending.extensions = markup
      header.pending.extras.nodes += level.content.extras.nodes
      header.pending.extras.originals = level.content.extras.originals
      header.saw(.gpx11)
      try emitHeader()
    }
  }

  private mutating func send(_ record: GPX.Record) throws {
    try emitHeader()
    context.location.line = recordLine
    try emit(record)
  }

  private mutating func emitHeader() throws {
    guard let news = header.take() else { return }
    context.location.line = recordLine
    try emit(.header(news))
  }

  /// Whether `field` is a single value that the open element can have, and does not have yet.
  private func isValue(_ field: Field) -> Bool {
    switch levels[top].field {
    case .wpt, .rtept, .trkpt:
      if field == .ele { return point.elevation == nil }
      if field == .time { return point.time == nil }
      guard field <= .dgpsid, field < .url || field > .number else { return false }
    case .rte, .trk:
      guard (Field.name ... .src).contains(field) || field == .number || field == .type else { return false }
    default:
      return false
    }
    return levels[top].content[field] == nil
  }

  private mutating func set(_ field: Field, to value: String?) {
    switch field {
    case .ele: point.elevation = value.map(GPX.Number.init(spelling:))
    case .time: point.time = value.map(GPX.Time.init(spelling:))
    default:
      levels[top].content[field] = value
      if field == .course || field == .speed { header.saw(.gpx10, matters: true) }
      if field == .type, levels[top].field == .rte || levels[top].field == .trk { header.saw(.gpx11, matters: true) }
    }
  }

  private mutating func take(_ element: Markup.Element, as field: Field, _ values: ValueReader) {
    let parent = levels[top].field
    if parent == nil, field == .metadata {
      header.saw(.gpx11, matters: true)
      values.add(metadata: element, to: &header.pending.metadata)
    } else if parent == nil, values.add(element, as: field, to: &header.pending.metadata) {
      header.saw(field == .link ? .gpx11 : .gpx10, matters: field == .link)
      if header.pending.metadata.links.count > 1 { header.saw(.gpx11, matters: true) }
    } else if isValue(field) {
      set(field, to: values.value(of: field, Array(element.text.utf8)) ?? "")
      if !element.isPlain { levels[top].content.extras.originals[field] = element }
    } else if field == .link, parent != nil, parent != .trkseg {
      header.saw(.gpx11, matters: true)
      levels[top].content.links.append(values.link(element))
    } else if field == .url || field == .urlname, parent != nil, parent != .trkseg {
      header.saw(.gpx10)
      values.add(element, as: field, to: &levels[top].content.links)
      if levels[top].content.links.count > 1 { header.saw(.gpx11, matters: true) }
    } else {
      levels[top].content.extras.nodes.append(.element(element))
    }
  }

  private mutating func growTree(_ field: Field, _ tag: StartTag) {
    mode = .tree(field)
    tree.start(tag, after: [])
  }

  private mutating func field(named interned: InternedName, _ parser: MarkupParser) -> Field? {
    if interned.number < fields.count, let known = fields[interned.number] { return known }
    let (name, field) = (interned.name, interned.name.field)
    if let field, name != Markup.Name("\(field.tag)") {
      let fault = name.namespace == nil ? "is not in lower case" : "is not in the file's namespace"
      context.report(.repaired, .xmlNamespace, "<\(name.local)> \(fault)", line: parser.line)
    }
    fields += repeatElement(nil, count: max(0, interned.number + 1 - fields.count))
    fields[interned.number] = .some(field)
    return field
  }

  private func values(_ parser: MarkupParser) -> ValueReader { ValueReader(context: context, parser: parser) }
}
