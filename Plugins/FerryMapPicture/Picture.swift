import FerryKit
import FerryXMLKit

/// Lays a drawing out on a page, and writes that as SVG.
struct Picture: ~Copyable {
  typealias Point = Drawing.Point

  /// A rectangle on the page.
  private struct Box {
    let low: Point
    let high: Point

    func overlaps(_ other: Box) -> Bool { all(low .< other.high) && all(other.low .< high) }
  }

  private static let width: Double = 800
  private static let mapHeights: ClosedRange<Double> = 280...640
  private static let profileHeight: Double = 150
  private static let margin: Double = 56
  /// A map of one point is this many metres wide.
  private static let leastSpan: Double = 200
  private static let fontSize: Double = 13
  /// A little more than the mean width of a letter, as a share of the font's size.
  private static let letterWidth: Double = 0.58
  private static let longestLabel: Int = 40
  private static let dotRadius: Double = 4.5
  private static let paper: String = "#f7f6f1"
  private static let ink: String = "#26323a"
  private static let colours: [String] = ["#d1495b", "#00798c", "#e08e0b", "#6a4c93", "#3f8f29", "#30638e"]

  private let drawing: Drawing
  private let context: HandlerContext
  private let middle: Point
  /// Pixels for each unit of the drawing.
  private let scale: Double
  private let mapHeight: Double
  private var xml: XMLWriter = XMLWriter(namespace: "http://www.w3.org/2000/svg")

  init(_ drawing: Drawing, _ context: HandlerContext) {
    let points = drawing.dots + drawing.lines.flatMap { $0.runs.joined() }
    let low = points.reduce(points.first ?? .zero, pointwiseMin)
    let high = points.reduce(points.first ?? .zero, pointwiseMax)
    self.drawing = drawing
    self.context = context
    middle = (low + high) / 2
    let least = Self.leastSpan / Drawing.metresPerUnit(atY: middle.y)
    let span = Point(max(high.x - low.x, least), max(high.y - low.y, least / 4))
    scale = min((Self.width - 2 * Self.margin) / span.x, (Self.mapHeights.upperBound - 2 * Self.margin) / span.y)
    mapHeight = max(span.y * scale + 2 * Self.margin, Self.mapHeights.lowerBound).rounded()
  }

  mutating func write(to sink: ByteSink) throws {
    let hasProfile = drawing.lines.contains { !$0.profile.isEmpty }
    let size = Point(Self.width, mapHeight + (hasProfile ? Self.profileHeight : 0))
    try xml.startDocument(
      root: "svg",
      attributes: [
        "width": size.x.pixels, "height": size.y.pixels, "viewBox": "0 0 \(size.x.pixels) \(size.y.pixels)",
        "font-family": "sans-serif", "font-size": Self.fontSize.pixels, "stroke-linejoin": "round",
        "stroke-linecap": "round",
      ])
    element("rect", ["width": "100%", "height": "100%", "fill": Self.paper])
    for (index, line) in drawing.lines.enumerated() { draw(line, in: Self.colours[index % Self.colours.count]) }
    var seen: Set<Point> = []
    for dot in drawing.dots.map({ onPage($0) }) where seen.insert(dot.rounded(.toNearestOrEven)).inserted {
      circle(at: dot, fill: Self.ink, stroke: "#fff")
    }
    try drawLabels(avoiding: drawScaleBar())
    if hasProfile { try drawProfiles() }
    xml.endDocument(root: "svg")
    try xml.flush(to: sink, context)
  }

  private func onPage(_ point: Point) -> Point { (point - middle) * scale + Point(Self.width, mapHeight) / 2 }

  private mutating func draw(_ line: Drawing.Line, in colour: String) {
    let runs = line.runs.map { $0.map { onPage($0) } }
    let path = runs.map { Self.path(through: $0) + (line.isArea ? "Z" : "") }.joined()
    guard !line.isArea else {
      return element(
        "path", ["d": path, "fill": colour, "fill-opacity": "0.2", "fill-rule": "evenodd", "stroke": colour])
    }
    element("path", ["d": path, "fill": "none", "stroke": "#fff", "stroke-width": "6"])
    element(
      "path",
      [
        "d": path, "fill": "none", "stroke": colour, "stroke-width": "3",
        "stroke-dasharray": line.isRoute ? "7 6" : nil,
      ])
    if let start = runs.first?.first { circle(at: start, fill: "#fff", stroke: colour) }
  }

  /// Puts each name beside one of its anchors, where it covers no other, and reports those that find no room.
  private mutating func drawLabels(avoiding scaleBar: Box) throws {
    var taken = [scaleBar]
    for label in drawing.labels {
      let words = label.text.printable.split(whereSeparator: \.isWhitespace).joined(separator: " ")
      let text = words.count > Self.longestLabel ? words.prefix(Self.longestLabel - 1) + "…" : words
      let size = Point(Double(text.count) * Self.letterWidth, 1.2) * Self.fontSize
      let gap = 2 * Self.dotRadius
      let offsets = [
        Point(gap, -size.y / 2), Point(-gap - size.x, -size.y / 2), Point(-size.x / 2, -gap - size.y),
        Point(-size.x / 2, gap),
      ]
      let boxes = label.anchors.map { onPage($0) }.flatMap { anchor in
        offsets.map { Box(low: anchor + $0, high: anchor + $0 + size) }
      }
      let page = Point(Self.width, mapHeight)
      guard
        let index = boxes.firstIndex(where: { box in
          all(box.low .> 0) && all(box.high .< page) && !taken.contains(where: box.overlaps)
        })
      else {
        context.report(.dropped, .name, "'\(words.excerpt)': the map has no room for it", at: label.location)
        continue
      }
      if text != words { context.report(.approximated, .name, "'\(words.excerpt)' was cut short", at: label.location) }
      let box = boxes[index]
      taken.append(box)
      // A text's true width is not known here, so it is held at the side that faces its point.
      let (x, anchor) =
        [(box.low.x, "start"), (box.high.x, "end")].dropFirst(index % offsets.count).first ?? (
          (box.low.x + box.high.x) / 2, "middle"
        )
      try write(text, at: Point(x, box.low.y + Self.fontSize * 0.95), anchor: anchor, hasHalo: true)
    }
  }

  private mutating func drawScaleBar() throws -> Box {
    let metresPerPixel = Drawing.metresPerUnit(atY: middle.y) / scale
    let metres = (Self.width / 5 * metresPerPixel).roundStep
    let start = Point(Self.margin / 2, mapHeight - Self.margin / 3)
    let end = start + Point(metres / metresPerPixel, 0)
    let tick = Point(0, 5)
    element(
      "path",
      [
        "d": Self.path(through: [start - tick, start, end, end - tick]), "fill": "none", "stroke": Self.ink,
        "stroke-width": "1.5",
      ])
    try write(Self.length(metres), at: (start + end) / 2 - tick, anchor: "middle")
    return Box(low: start - Point(0, 2 * Self.fontSize), high: end + tick)
  }

  /// Draws the lines' elevations under the map, each in its colour, over the distance from its start.
  private mutating func drawProfiles() throws {
    let all = drawing.lines.flatMap(\.profile)
    let low = Point(0, (all.map(\.y).min() ?? 0).rounded(.down))
    let high = Point(max(all.map(\.x).max() ?? 1, 1), max((all.map(\.y).max() ?? 0).rounded(.up), low.y + 10))
    let origin = Point(Self.margin + 16, mapHeight + Self.profileHeight - 28)
    let size = Point(Self.width - origin.x - Self.margin / 2, 46 - Self.profileHeight)
    element("rect", ["y": mapHeight.pixels, "width": "100%", "height": Self.profileHeight.pixels, "fill": "#fff"])
    for (elevation, y) in [(low.y, origin.y), (high.y, origin.y + size.y)] {
      element(
        "path", ["d": Self.path(through: [Point(origin.x, y), Point(origin.x + size.x, y)]), "stroke": "#d5d9dc"])
      try write("\(elevation.shortDecimalText) m", at: Point(origin.x - 8, y + 4), anchor: "end")
    }
    for distance in stride(from: 0, through: high.x, by: (high.x / 4).roundStep) {
      try write(
        Self.length(distance), at: Point(origin.x + distance / high.x * size.x, origin.y + 18), anchor: "middle")
    }
    for (index, line) in drawing.lines.enumerated() where !line.profile.isEmpty {
      let colour = Self.colours[index % Self.colours.count]
      let points = line.profile.map { origin + ($0 - low) / (high - low) * size }
      let feet = [points[points.count - 1], points[0]].map { Point($0.x, origin.y) }
      element("path", ["d": Self.path(through: points + feet), "fill": colour, "fill-opacity": "0.15"])
      element("path", ["d": Self.path(through: points), "fill": "none", "stroke": colour, "stroke-width": "2"])
    }
  }

  private mutating func circle(at centre: Point, fill: String, stroke: String) {
    element(
      "circle",
      [
        "cx": centre.x.pixels, "cy": centre.y.pixels, "r": Self.dotRadius.pixels, "fill": fill, "stroke": stroke,
        "stroke-width": "2",
      ])
  }

  private mutating func element(_ name: StaticString, _ attributes: KeyValuePairs<StaticString, String?>) {
    xml.start(name)
    for (name, value) in attributes { xml.attribute(name, value) }
    xml.end(name)
  }

  private mutating func write(_ text: String, at baseline: Point, anchor: String, hasHalo: Bool = false) throws {
    var attributes = [("x", baseline.x.pixels), ("y", baseline.y.pixels), ("text-anchor", anchor), ("fill", Self.ink)]
    if hasHalo { attributes += [("stroke", Self.paper), ("stroke-width", "3.5"), ("paint-order", "stroke")] }
    try xml.write([
      .element(Markup.Element("text", attributes: attributes.map { Markup.Attribute(Markup.Name($0), $1) }, text: text))
    ])
  }

  /// A path without the points that are less than a pixel from the one before.
  private static func path(through points: [Point]) -> String {
    var shown: [Point] = []
    for point in points where shown.last.map({ any(point - $0 .> 1) || any($0 - point .> 1) }) ?? true {
      shown.append(point)
    }
    if let last = points.last, shown.count == 1 || shown.last != last { shown.append(last) }
    return "M" + shown.map { "\($0.x.pixels) \($0.y.pixels)" }.joined(separator: "L")
  }

  private static func length(_ metres: Double) -> String {
    metres >= 1000 ? "\((metres / 1000).pixels) km" : "\(metres.pixels) m"
  }
}

extension Double {
  /// The number to a tenth.
  fileprivate var pixels: String { ((self * 10).rounded() / 10).shortDecimalText }
}
