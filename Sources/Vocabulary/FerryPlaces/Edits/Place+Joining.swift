@_spi(Plugins) import FerryKit

/// What a reader remembers of a line, if several such can be made one, so that joining keeps the rest of their files.
@_spi(Plugins) public protocol JoinablePiece: Sendable {
  /// The joined line with an original of its own, unless the parts' pieces cannot be made one.
  ///
  /// - Parameters:
  ///   - parts: The lines, in their order.
  ///   - joined: What their members come to.
  ///   - context: Where to report what only one line has room for.
  static func joining(_ parts: [Place], as joined: Place, _ context: HandlerContext) throws -> Place?
}

extension Place {
  /// Whether it is nothing but routes and tracks.
  var isJoinable: Bool { hasLinePoints && shapes.allSatisfy(\.isLine) }

  /// Makes one track of lines, in the order of their times or, unless all have times, as they come.
  ///
  /// Each stays a segment, with its laps, and their distances run on. Where they say different things of themselves, the
  /// first decides. The edit `join` also reports the others' words.
  public init(joining lines: [Place]) throws { try self.init(joining: lines, HandlerContext(alone: TransferOptions())) }

  init(joining lines: [Place], _ context: HandlerContext) throws {
    let starts = lines.compactMap { $0.lines.lazy.compactMap(\.firstTime).first }
    let parts = starts.count == lines.count ? zip(starts, lines).sorted { $0.0 < $1.0 }.map(\.1) : lines
    guard let first = parts.first else {
      self.init()
      return
    }
    self = first.withoutRest
    shapes = [.track(Self.runs(of: parts))]
    children = parts.flatMap(\.children)
    for part in parts.dropFirst() { takeWords(of: part, context) }
    properties.removeAll(where: \.isCopyOfLine)
    sumUp(parts)
    let piece = first.original.piece((any Sendable).self) as? any JoinablePiece
    if let piece, let own = try type(of: piece).joining(parts, as: self, context) {
      self = own
    } else {
      // Whatever writes it anew reports the rests.
      original = Original(nil, rest: parts.flatMap(\.original.rest))
      original.revision.hiddenAreas = parts.flatMap(\.original.revision.hiddenAreas)
    }
  }

  private static func runs(of parts: [Place]) -> [Points] {
    var reached = 0.0
    return parts.flatMap { part in
      var runs = part.lines.filter { $0.count > 0 }
      let counted = runs.flatMap { $0[.distance].present }
      let length = counted.last.map { $0 - (counted.first ?? 0) } ?? Lap(measuring: runs).distance ?? 0
      // A recording counts from 0, also if its first sample comes a few steps later.
      let start = counted.first.map { $0 > length ? $0 : 0 } ?? 0
      for index in runs.indices { runs[index].lowerDistances(by: start - reached) }
      reached += counted.last.map { $0 - start } ?? length
      return runs
    }
  }

  private mutating func takeWords(of later: Place, _ context: HandlerContext) {
    summary = [summary, later.summary].compactMap(\.self).withoutRepeats.joined(separator: "\n").nonBlank
    name = name ?? later.name
    link = link ?? later.link
    symbol = symbol ?? later.symbol
    properties += later.properties.filter { self[property: $0.name] == nil }
    var words = later.withoutRest
    (words.shapes, words.laps, words.children, words.summary, words.time) = ([], [], [], nil, nil)
    words.activity.totals = nil
    var own = self
    (own.shapes, own.laps, own.children) = ([], [], [])
    let kept = Set(own.fields)
    for field in words.fields where !kept.contains(field) {
      let theirs = if case .text(let text) = field.value { ", and not '\(text.excerpt)'" } else { "" }
      context.report(.dropped, field, "the joined line has that of its first part" + theirs)
    }
  }

  private mutating func sumUp(_ parts: [Place]) {
    guard parts.contains(where: { !$0.laps.isEmpty || $0.activity.totals != nil }) else { return }
    laps = parts.flatMap { $0.laps.isEmpty ? [$0.measures].compactMap(\.self) : $0.laps }
    let stated = parts.map { part in (part.activity.totals ?? Lap()).completed(by: Lap(summing: part.laps)) }
    guard parts.contains(where: { $0.activity.totals != nil }) else { return }
    var totals = Lap(summing: stated)
    totals.start = activity.totals?.start
    totals.round()
    activity.totals = totals
  }
}
