@_spi(Plugins) import FerryBasics

/// The edit `hide` at work in one transfer. It says what must go, and keeps count of that for the report.
@_spi(Plugins) public final class Hider: HidingEdit {
  /// A slip that people make in typing a position, and the area that they would then have meant.
  private struct Slip {
    let area: HiddenArea
    let words: String
  }

  /// Why something goes that does not show a hidden position.
  @_spi(Plugins) public static let reason: String = "it could give a hidden position away"
  /// What fields are called that spell positions in a code.
  private static let codedNames: [String] = ["polyline", "geohash", "what3words", "w3w", "mgrs", "wkb", "quadkey"]
  private static let nounsOfFields: [String: Noun] = [
    "name": "name", "summary": "description", "link": "link", "line": "line",
  ]

  /// What is hidden.
  public let area: HiddenArea
  /// Where to report what goes only because Ferry cannot see into it.
  public private(set) var context: HandlerContext
  package private(set) var hidden: Census = Census()
  private let slips: [Slip]
  private var hasMetPosition: Bool = false
  private var likelySlip: Slip?
  private let idleContext: HandlerContext = HandlerContext(alone: TransferOptions())

  init(_ circle: GeoCircle) {
    area = HiddenArea(around: circle)
    slips = Self.slips(in: circle)
    context = idleContext
  }

  /// Lends `body` the hider for a circle.
  ///
  /// Inside the closure of a `map`, that is the transfer's own. The stage then hides the circle in the headers too, and in
  /// the records that the closure does not see.
  @_spi(Plugins) public static func with<Output>(_ circle: GeoCircle, _ body: (Hider) -> Output) -> Output {
    guard let requests = HidingRequests.current else { return body(Hider(circle)) }
    let hider = of(circle, in: requests.context)
    requests.add(hider) { record, context in of(circle, in: context).hiding(in: record, context) }
    return hider.reporting(to: requests.context) { body(hider) }
  }

  static func of(_ circle: GeoCircle, in context: HandlerContext) -> Hider {
    context.hidingEdit(for: circle) { Hider(circle) }
  }

  /// The context's books hold on to the hider, so the hider holds on to the context no longer than it must.
  func reporting<Output>(to context: HandlerContext, _ body: () -> Output) -> Output {
    self.context = context
    defer { self.context = idleContext }
    return body()
  }

  /// Whether a position must go. If so, it is counted as a `noun`.
  public func hides(_ position: Coordinate, countedAs noun: Noun) -> Bool {
    guard area.contains(position) else {
      if !hasMetPosition, likelySlip == nil { likelySlip = slips.first { $0.area.contains(position) } }
      return false
    }
    count(noun)
    return true
  }

  /// Counts something that has met the area, such as a line that cuts across it.
  public func count(_ noun: Noun) {
    hidden.add(noun)
    hasMetPosition = true
  }

  /// The indices of those fields of one record that must go, by the sorts of their values.
  ///
  /// Those that tell a position in the area are counted. Those that are opaque are reported as dropped.
  public func giveaways(among fields: [RecordField]) -> Set<Int> {
    let (positions, texts) = judge(fields)
    for index in texts.telling.sorted() { hidden.add(Self.nounsOfFields[fields[index].name] ?? "other value") }
    for index in texts.opaque.sorted() { context.report(.dropped, fields[index], Self.reason) }
    return positions.union(texts.telling).union(texts.opaque)
  }

  /// Sorts fields out, and counts only the positions.
  func judge(_ fields: [RecordField]) -> (positions: Set<Int>, others: HiddenArea.Giveaways) {
    var positions: Set<Int> = []
    var opaque: Set<Int> = []
    var texts = [String](repeating: "", count: fields.count)
    for (index, field) in fields.enumerated() {
      let sort = Self.codedNames.contains(where: field.name.asciiLowercased.containsBytes) ? .opaque : field.sort
      var parts = field.name.containsByte(where: { !$0.isASCIILetter }) ? [field.name] : []
      for value in field.value.singleValues {
        if let position = Coordinate(value, isSpelled: sort == .position) {
          if hides(position, countedAs: "position") { positions.insert(index) }
        } else if sort == .opaque || sort == .position || value.isBytes {
          opaque.insert(index)
        } else if sort != .time {
          parts += value.spelledOut.map { [$0] } ?? []
        }
      }
      texts[index] = parts.joined(separator: " ")
    }
    var others = area.giveaways(among: texts)
    others.telling.subtract(positions)
    others.opaque = others.opaque.union(opaque).subtracting(others.telling)
    return (positions, others)
  }

  package var mistake: TransferError? {
    guard !hasMetPosition, let likelySlip else { return nil }
    let message = "the circle to hide meets no position in the input, but it would \(likelySlip.words)"
    return TransferError(
      .mistakenCircle, message, advice: "give the latitude first, and a minus sign for the south and the west")
  }

  private static func slips(in circle: GeoCircle) -> [Slip] {
    let (north, east) = (circle.centre.latitude, circle.centre.longitude)
    let exchanged = "with its latitude and its longitude exchanged"
    let both = "\(exchanged) and a sign changed"
    let centres: [(latitude: Double, longitude: Double, words: String)] = [
      (east, north, exchanged), (-north, east, "with the other sign before its latitude"),
      (north, -east, "with the other sign before its longitude"), (-north, -east, "with both of its signs changed"),
      (-east, north, both), (east, -north, both),
    ]
    return centres.compactMap { latitude, longitude, words in
      // Close to the equator or to Greenwich, the other side is just the neighbourhood.
      guard let centre = Coordinate(latitude: latitude, longitude: longitude), !circle.contains(centre) else {
        return nil
      }
      return Slip(area: HiddenArea(around: GeoCircle(centre: centre, radius: circle.radius)), words: words)
    }
  }
}

extension RecordField.Value {
  fileprivate var isBytes: Bool { if case .bytes = self { true } else { false } }

  fileprivate var spelledOut: String? { if case .number(let number) = self { number.decimalText } else { text } }
}

extension Coordinate {
  fileprivate init?(_ value: RecordField.Value, isSpelled: Bool) {
    let spelled = isSpelled ? value.text.flatMap { try? Coordinate(parsing: $0) } : nil
    guard let position = Coordinate(value) ?? spelled else { return nil }
    self = position
  }
}
