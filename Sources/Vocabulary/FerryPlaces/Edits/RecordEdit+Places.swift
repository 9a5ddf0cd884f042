@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

extension RecordEdit {
  /// No format has room for times that are moved further.
  private static let longestShift: TimeInterval = 1000 * 365 * 86400
  private static let fewestPoints: Int = 2

  /// The edits of places, each of which is a method of ``Place`` too.
  static var ofPlaces: [RecordEdit] {
    let ofLines = [crop, join, days, reverse, despike, simplify, course, summary].map { $0.offered(for: .gpxPoints) }
    return ofLines + [.hide.offered(for: .coordinate), shift, name]
  }

  private static var name: RecordEdit {
    RecordEdit("name", help: "Give each place this name", example: "Loop", parse: \.nonBlank) {
      (place: Place, name, _) in
      var place = place
      place.name = name
      return [place]
    }
  }

  private static var crop: RecordEdit {
    let help = "Keep a stretch, by distances, durations (10min..1h) or times (2024-05-01T10:30Z..)"
    return RecordEdit("crop", help: help, example: "5km..20km", parse: TypedStretch.init) {
      (place: Place, typed, context) in
      let stretch = typed.stretch(in: context.value(of: .zone))
      guard place.canBeCropped(to: stretch) else {
        context.skip(place, because: "it has no times or distances to crop it by")
        return []
      }
      return place.cropped(to: stretch).map { [$0] } ?? []
    }
  }

  private static var join: RecordEdit {
    let help = "Make one line of all lines, in the order of their times"
    return RecordEdit("join", help: help, joining: \Place.isJoinable) { try Place(joining: $0, $1) }
  }

  private static var days: RecordEdit {
    RecordEdit("days", help: "Make a line for each day of a line, in UTC or the option zone") {
      (place: Place, context) in
      place.days(in: context.value(of: .zone) ?? .gmt)
    }
  }

  private static var reverse: RecordEdit {
    RecordEdit("reverse", help: "Turn each line round, without its times and its turns") { (place: Place, context) in
      guard !place.isTurn else {
        context.skip(place, because: "a turn to the left or the right no longer holds")
        return []
      }
      return [place.reversed(reportingTo: context)]
    }
  }

  private static var despike: RecordEdit {
    RecordEdit("despike", help: "Remove the points to which a line jumps at an impossible speed") { (place: Place, _) in
      [place.despiked]
    }
  }

  private static var simplify: RecordEdit {
    let help = "Thin each line to a number of points, or to a tolerance such as 10m"
    @Sendable func goal(_ text: String) -> LineThinner.Goal? {
      if let count = Int(text.trimmed) { return count >= fewestPoints ? .count(count) : nil }
      return text.lengthInMetres.map(LineThinner.Goal.tolerance)
    }
    return RecordEdit("simplify", help: help, example: "500", parse: goal) { (place: Place, goal, _) in
      [place.simplified(to: goal)]
    }
  }

  private static var shift: RecordEdit {
    let help = "Move all times, by s, min, h, d or w"
    @Sendable func seconds(_ text: String) -> TimeInterval? {
      guard let (length, isNegative) = text.withoutSign(\.durationInSeconds), length <= longestShift else { return nil }
      return isNegative ? -length : length
    }
    return RecordEdit("shift", help: help, example: "+2h", parse: seconds) { (place: Place, seconds, _) in
      [place.shifted(by: seconds)]
    }
    .includingHeaders
  }

  private static var course: RecordEdit {
    RecordEdit(
      "course", help: "Make a route to follow of each track. A sports device then gets it with its name and waypoints"
    ) { (place: Place, context) in
      let courses = place.courses
      if courses.isEmpty { context.skip(place, because: "it has no positions to follow") }
      return courses
    }
  }

  private static var summary: RecordEdit {
    RecordEdit("summary", help: "Make one point of each line, with its sport and its totals") { (place: Place, _) in
      [place.summarized]
    }
  }
}

extension String {
  /// What the text says after any `+` or `-`.
  func withoutSign(_ read: (String) -> Double?) -> (size: Double, isNegative: Bool)? {
    let text = trimmed
    let isNegative = text.hasPrefix("-")
    let hasSign = isNegative || text.hasPrefix("+")
    return read(hasSign ? String(text.dropFirst()) : text).map { ($0, isNegative) }
  }
}
