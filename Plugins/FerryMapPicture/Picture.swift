@_spi(Plugins) import FerryKit
import FerryXMLKit

/// Lays a drawing out on a page, and writes that as SVG.
struct Picture: ~Copyable {
  typealias Point = Drawing.Point

  private typealias Box = PageSpace.Box

  /// A name, on the map or in the legend.
  private struct Text {
    var text: String
    let colour: String
    var baseline: Point = .zero
    var anchor: String = "start"
  }

  private static let width: Double = 800
  private static let mapHeights: ClosedRange<Double> = 280...640
  private static let profileHeight: Double = 150
  /// The caption stands above the map, where y is negative.
  private static let captionHeight: Double = 62
  private static let titleSize: Double = 20
  private static let longestTitle: Int = 60
  private static let margin: Double = 56
  /// A map of one point is this many metres wide.
  private static let leastSpan: Double = 200
  private static let fontSize: Double = 13
  /// A little more than the mean width of a letter, as a share of the font's size.
  private static let letterWidth: Double = 0.58
  private static let longestLabel: Int = 40
  private static let longestLegendEntry: Int = 30
  private static let dotRadius: Double = 4.5
  private static let cacheRadius: Double = 8
  /// More profiles than these are a smear.
  private static let mostProfiles: Int = 4
  /// With more lines than these, nobody could tell which a name beside them is of, so they get a legend.
  private static let mostLabelledLines: Int = 5
  private static let legendColumns: Int = 3
  private static let legendRowHeight: Double = 20
  private static let mostLegendEntries: Int = 60

  private let drawing: Drawing
  private let caption: Caption
  private let context: HandlerContext
  private let middle: Point
  /// Pixels for each unit of the drawing.
  private let scale: Double
  private let mapHeight: Double
  private var xml: XMLWriter = XMLWriter(namespace: "http://www.w3.org/2000/svg")

  init(_ drawing: Drawing, below caption: Caption, _ context: HandlerContext) {
    let points = drawing.dots.map(\.point) + drawing.lines.flatMap { $0.runs.joined() }
    let low = points.reduce(points.first ?? .zero, pointwiseMin)
    let high = points.reduce(points.first ?? .zero, pointwiseMax)
    self.drawing = drawing
    self.caption = caption
    self.context = context
    middle = (low + high) / 2
    let least = Self.leastSpan / Drawing.metresPerUnit(atY: middle.y)
    let span = Point(max(high.x - low.x, least), max(high.y - low.y, least / 4))
    scale = min((Self.width - 2 * Self.margin) / span.x, (Self.mapHeights.upperBound - 2 * Self.margin) / span.y)
    mapHeight = max(span.y * scale + 2 * Self.margin, Self.mapHeights.lowerBound).rounded()
  }

  mutating func write(to sink: ByteSink) throws {
    var space = PageSpace(size: Point(Self.width, mapHeight))
    for run in drawing.lines.flatMap(\.runs) { space.cover(line: run.map { onPage($0) }) }
    var seen: Set<Point> = []
    let dots = drawing.dots.filter { seen.insert(onPage($0.point).rounded(.toNearestOrEven)).inserted }
    for dot in dots {
      let reach = Point(repeating: dot.marker.letter == nil ? Self.dotRadius : Self.cacheRadius)
      space.cover(Box(low: onPage(dot.point) - reach, high: onPage(dot.point) + reach))
    }
    space.cover(Box(low: scaleBar.start - Point(0, 2 * Self.fontSize), high: scaleBar.end))
    let (placed, legend) = placeLabels(in: &space)
    let hasProfile = (1...Self.mostProfiles).contains(drawing.lines.count { !$0.profile.isEmpty })
    let legendTop = mapHeight + (hasProfile ? Self.profileHeight : 0)
    let legendRows = (legend.count + Self.legendColumns - 1) / Self.legendColumns
    let size = Point(Self.width, legendTop + (legend.isEmpty ? 0 : Double(legendRows + 1) * Self.legendRowHeight))
    let height = (size.y + Self.captionHeight).pixels
    try xml.startDocument(
      root: "svg",
      attributes: [
        "width": size.x.pixels, "height": height,
        "viewBox": "0 -\(Self.captionHeight.pixels) \(size.x.pixels) \(height)",
        "font-family": "sans-serif", "font-size": Self.fontSize.pixels, "stroke-linejoin": "round",
        "stroke-linecap": "round",
      ])
    element("rect", ["width": "100%", "height": "100%", "fill": Palette.paper])
    try drawCaption()
    for line in drawing.lines { draw(line, in: line.colour) }
    for dot in dots { try draw(dot) }
    try drawScaleBar()
    for label in placed {
      try write(label.text, at: label.baseline, anchor: label.anchor, colour: label.colour, hasHalo: true)
    }
    if hasProfile { try drawProfiles() }
    try draw(legend, rowCount: legendRows, below: legendTop)
    xml.endDocument(root: "svg")
    try xml.flush(to: sink, context)
  }

  private func onPage(_ point: Point) -> Point { (point - middle) * scale + Point(Self.width, mapHeight) / 2 }

  private mutating func drawCaption() throws {
    let top = -Self.captionHeight
    element("rect", ["y": top.pixels, "width": "100%", "height": Self.captionHeight.pixels, "fill": "#fff"])
    let title = caption.title?.onOneLine.nonBlank ?? "Map"
    xml.start("g")
    xml.attribute("font-size", Self.titleSize.pixels)
    xml.attribute("font-weight", "bold")
    try write(title.cut(to: Self.longestTitle), at: Point(Self.margin / 2, top + 1.4 * Self.titleSize), anchor: "start")
    xml.end("g")
    try write(caption.details, at: Point(Self.margin / 2, -Self.fontSize), anchor: "start")
  }

  private mutating func draw(_ line: Drawing.Line, in colour: String) {
    let runs = line.runs.map { $0.map { onPage($0) } }
    let path = runs.map { Self.path(through: $0) + (line.isArea ? "Z" : "") }.joined()
    guard !line.isArea else {
      return element(
        "path", ["d": path, "fill": colour, "fill-opacity": "0.2", "fill-rule": "evenodd", "stroke": colour])
    }
    let isCrowded = drawing.lines.count > Self.mostLabelledLines
    if !isCrowded { element("path", ["d": path, "fill": "none", "stroke": "#fff", "stroke-width": "6"]) }
    element(
      "path",
      [
        "d": path, "fill": "none", "stroke": colour, "stroke-width": isCrowded ? "2" : "3",
        "stroke-dasharray": line.isRoute ? "7 6" : nil,
      ])
    if let start = runs.first?.first { circle(at: start, fill: "#fff", stroke: colour) }
  }

  private mutating func draw(_ dot: Drawing.Dot) throws {
    let centre = onPage(dot.point)
    guard let letter = dot.marker.letter else { return circle(at: centre, fill: dot.marker.colour, stroke: "#fff") }
    circle(at: centre, radius: Self.cacheRadius, fill: dot.marker.colour, stroke: "#fff")
    try write(letter, at: centre + Point(0, Self.fontSize * 0.35), anchor: "middle", colour: "#fff")
  }

  /// Finds room for each name beside one of its anchors, or else in the legend. It reports those that find none.
  private func placeLabels(in space: inout PageSpace) -> (placed: [Text], legend: [Text]) {
    var placed: [Text] = []
    var legend: [Text] = []
    let isCrowded = drawing.lines.count > Self.mostLabelledLines
    for label in drawing.labels {
      let words = label.text.onOneLine
      var text = Text(
        text: words.cut(to: Self.longestLabel), colour: label.line.map { drawing.lines[$0].colour } ?? Palette.ink)
      let isListed = label.line != nil && legend.count < Self.mostLegendEntries
      if !(isListed && isCrowded), place(&text, beside: label.anchors, in: &space) {
        placed.append(text)
      } else if isListed {
        text.text = words.cut(to: Self.longestLegendEntry)
        legend.append(text)
      } else {
        context.report(.dropped, .name, "'\(words.excerpt)': the map has no room for it", at: label.location)
        continue
      }
      if text.text != words {
        context.report(.approximated, .name, "'\(words.excerpt)' was cut short", at: label.location)
      }
    }
    if case let leftOut = drawing.labels.count - placed.count - legend.count, leftOut > 0 {
      context.note("left out \(leftOut) of \(drawing.labels.count.counting("label")), for which the map has no room")
    }
    return (placed, legend)
  }

  private func place(_ text: inout Text, beside anchors: [Point], in space: inout PageSpace) -> Bool {
    let size = Point(Double(text.text.count) * Self.letterWidth, 1.2) * Self.fontSize
    let gap = Self.cacheRadius + Self.dotRadius
    // Which way from the anchor, the best first. A text's true width is not known, so it is held at the side that faces that.
    let sides: [Point] = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]]
    for anchor in anchors {
      for side in sides {
        let middle = onPage(anchor) + side * (size / 2 + gap)
        let box = Box(low: middle - size / 2, high: middle + size / 2)
        guard space.isFree(box) else { continue }
        space.cover(box)
        text.baseline = Point(middle.x - side.x * size.x / 2, box.low.y + Self.fontSize * 0.95)
        text.anchor = [-1: "end", 1: "start"][side.x] ?? "middle"
        return true
      }
    }
    return false
  }

  private mutating func draw(_ legend: [Text], rowCount: Int, below top: Double) throws {
    let columnWidth = (Self.width - Self.margin) / Double(Self.legendColumns)
    let sample = Point(20, 0)
    for (number, entry) in legend.enumerated() {
      let (column, row) = number.quotientAndRemainder(dividingBy: rowCount)
      let start = Point(
        Self.margin / 2 + Double(column) * columnWidth, top + (Double(row) + 0.7) * Self.legendRowHeight)
      element("path", ["d": Self.path(through: [start, start + sample]), "stroke": entry.colour, "stroke-width": "4"])
      try write(entry.text, at: start + sample + Point(8, Self.fontSize * 0.35), anchor: "start")
    }
  }

  private var scaleBar: (start: Point, end: Point, metres: Double) {
    let metresPerPixel = Drawing.metresPerUnit(atY: middle.y) / scale
    let metres = (Self.width / 5 * metresPerPixel).roundStep
    let start = Point(Self.margin / 2, mapHeight - Self.margin / 3)
    return (start, start + Point(metres / metresPerPixel, 0), metres)
  }

  private mutating func drawScaleBar() throws {
    let (start, end, metres) = scaleBar
    let tick = Point(0, 5)
    element(
      "path",
      [
        "d": Self.path(through: [start - tick, start, end, end - tick]), "fill": "none", "stroke": Palette.ink,
        "stroke-width": "1.5",
      ])
    try write(Self.length(metres), at: (start + end) / 2 - tick, anchor: "middle")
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
    for line in drawing.lines where !line.profile.isEmpty {
      let colour = line.colour
      let points = line.profile.map { origin + ($0 - low) / (high - low) * size }
      let feet = [points[points.count - 1], points[0]].map { Point($0.x, origin.y) }
      element("path", ["d": Self.path(through: points + feet), "fill": colour, "fill-opacity": "0.15"])
      element("path", ["d": Self.path(through: points), "fill": "none", "stroke": colour, "stroke-width": "2"])
    }
  }

  private mutating func circle(at centre: Point, radius: Double = dotRadius, fill: String, stroke: String) {
    element(
      "circle",
      [
        "cx": centre.x.pixels, "cy": centre.y.pixels, "r": radius.pixels, "fill": fill, "stroke": stroke,
        "stroke-width": "2",
      ])
  }

  private mutating func element(_ name: StaticString, _ attributes: KeyValuePairs<StaticString, String?>) {
    xml.start(name)
    for (name, value) in attributes { xml.attribute(name, value) }
    xml.end(name)
  }

  private mutating func write(
    _ text: String, at baseline: Point, anchor: String, colour: String = Palette.ink, hasHalo: Bool = false
  ) throws {
    var attributes = [("x", baseline.x.pixels), ("y", baseline.y.pixels), ("text-anchor", anchor), ("fill", colour)]
    if hasHalo { attributes += [("stroke", Palette.paper), ("stroke-width", "3.5"), ("paint-order", "stroke")] }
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

extension String {
  fileprivate var onOneLine: String { printable.split(whereSeparator: \.isWhitespace).joined(separator: " ") }

  fileprivate func cut(to length: Int) -> String { count > length ? prefix(length - 1) + "…" : self }
}
