@_spi(Plugins) import FerryKit

extension Place {
  /// The place with its routes and tracks turned round. Times, laps and turns to the left or the right no longer hold, and go.
  public var reversed: Place { reversed(reportingTo: nil) }

  /// Whether it is a single point that says to turn left or right.
  var isTurn: Bool { !hasLinePoints && (symbol?.isTurnSymbol == true || name?.isTurnInstruction == true) }

  func reversed(reportingTo context: HandlerContext?) -> Place {
    guard hasLinePoints else { return self }
    var place = self
    let length = lines.reversed().lazy.compactMap { $0[.distance].present.last }.first ?? 0
    var turnCount = children.count(where: \.isTurn)
    place.shapes = shapes.reversed().map { shape in
      guard shape.isLine else { return shape }
      var turned = shape
      turned.changeRuns { runs in
        let gaps = runs.dropFirst().reversed().map(\.followsHiddenStretch.value)
        runs = zip(runs.reversed(), [false] + gaps).map { run, followsGap in
          var back = run.selecting((0..<run.count).reversed())
          back.followsHiddenStretch.value = followsGap
          back.times = Points.Column()
          back[.distance].change { max(0, ((length - $0) * 1000).rounded() / 1000) }
          turnCount += back.removeTurns()
          return back
        }
      }
      return turned
    }
    place.children = children.reversed().filter { !$0.isTurn }
    for index in place.children.indices { place.children[index].time = nil }
    place.laps = []
    place.activity.totals = nil
    place.properties.removeAll(where: \.isCopyOfLine)
    guard let context else { return place }
    let reason = "they no longer hold on the way back"
    for field in fields where field.facet == .gpxPointTimes || (field.facet == .placeLaps && field.topic == nil) {
      context.report(.dropped, field, reason)
    }
    if turnCount > 0 {
      let turns = RecordField.Series(count: turnCount, of: "turn", runs: { [] })
      context.report(.dropped, RecordField("turns", .gpxSymbol, .series(turns), title: "left and right turns"), reason)
    }
    return place
  }
}

extension Points {
  /// Takes their words from the points that say to turn, and counts those.
  fileprivate mutating func removeTurns() -> Int {
    guard !names.isEmpty || !properties.isEmpty else { return 0 }
    let keys = ["symbol", "type", "description", "comment"]
    let turns = (0..<count).filter { index in
      names[index]?.isTurnInstruction == true || properties["description"]?[index]?.isTurnInstruction == true
        || keys.prefix(2).contains { properties[$0]?[index]?.isTurnSymbol == true }
    }
    for index in turns {
      names[index] = nil
      for key in keys { properties[key]?[index] = nil }
    }
    properties = properties.filter { !$0.value.isEmpty }
    return turns.count
  }
}

extension String {
  private static let sides: Set<Substring> = [
    "left", "right", "links", "rechts", "gauche", "droite", "izquierda", "derecha",
  ]
  private static let turning: Set<Substring> = [
    "turn", "bear", "keep", "slight", "sharp", "fork", "stay", "veer", "make", "take", "leicht", "scharf", "halb",
    "abbiegen",
    "halten", "tournez", "tourner", "gire", "gira", "girar",
  ]

  private var lowercasedWords: [Substring] { lowercased().split { !$0.isLetter } }

  fileprivate var isTurnSymbol: Bool { lowercasedWords.contains(where: Self.sides.contains) }

  /// `Turn left onto Mill Lane` is one, and `Left Bank Café` is none.
  fileprivate var isTurnInstruction: Bool {
    let words = lowercasedWords
    guard words.contains(where: Self.sides.contains) else { return false }
    return words.count == 1 || words.prefix(2).contains(where: Self.turning.contains)
  }
}
