@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension Place {
  /// The place as a placemark holds it. This reports the difference.
  func fittedToKML(_ context: HandlerContext) -> Place {
    guard !isBareWaypoint else { return self }
    // Other programs read a point without a position as one at 0, 0.
    let placed = withPlacedPoints(context)
    var fitted = placed
    fitted.name = name?.trimmed.nonBlank
    fitted.summary = summary?.trimmed.nonBlank.map(self.fitted(description:))
    fitted.properties.removeAll { $0.text.nonBlank == nil && $0.name != Place.cacheCodeProperty }
    if fitted.name != name { _ = context.trimming(name, of: .name) }
    if fitted.summary != summary { _ = context.trimming(summary, of: .summary) }
    for index in shapes.indices {
      switch fitted.shapes[index] {
      case .point: break
      case .route(let run): fitted.shapes[index] = .route(run.fittedToLine)
      case .track(let runs): fitted.shapes[index] = .track(runs.map(\.fittedToLine))
      case .polygon(let rings): fitted.shapes[index] = .polygon(rings.map(\.fittedToRing))
      }
    }
    guard fitted != placed else { return fitted }
    context.reportChanges(from: placed, to: fitted) { difference in
      switch difference.field.facet {
      case .summary: "HTML has no runs of blanks"
      case .gpxPointElevations: "all are 0, which KML takes for none"
      case .gpxPointTimes where difference.kind == .added: "a track needs one at each point, so they got a neighbour's"
      default: "an area has only positions at its corners"
      }
    }
    // So that they read back as none.
    for (index, shape) in placed.shapes.enumerated() { fitted.shapes[index].markInventedTimes(of: shape) }
    return fitted
  }

  /// Whether it has nothing that fitting looks at. Files of a hundred thousand such places are common.
  private var isBareWaypoint: Bool {
    guard shapes.count == 1, case .point = shapes[0] else { return false }
    return summary == nil && properties.isEmpty && name == name?.trimmed.nonBlank
  }

  /// A description is written as HTML if it has `<` or `&`, or a listing after it.
  private func fitted(description text: String) -> String {
    guard isCache || text.mayBeHTML, case let html = text.asHTML, html.mayBeHTML else { return text }
    return html.textOfHTML
  }
}

extension Points {
  private var withoutZeroElevations: Points {
    guard !self[.elevation].isEmpty, (0..<count).allSatisfy({ self[.elevation][$0] ?? 0 == 0 }) else { return self }
    var run = self
    run[.elevation] = Column()
    return run
  }

  fileprivate var fittedToLine: Points {
    var run = withoutZeroElevations
    guard !times.isEmpty, times.count < count else { return run }
    var latest = times.present.first
    for index in 0..<count {
      latest = times[index] ?? latest
      run.times[index] = latest
    }
    return run
  }

  fileprivate var fittedToRing: Points {
    var ring = Points(coordinates)
    ring[.elevation] = withoutZeroElevations[.elevation]
    if count > 0, coordinates[count - 1] != coordinates[0] { ring = ring.selecting(Array(0..<count) + [0]) }
    return ring
  }
}

extension Place.Shape {
  fileprivate mutating func markInventedTimes(of original: Place.Shape) {
    let marked = zip(runs, original.runs).map { run, original in
      var run = run
      for index in 0..<run.count where run.times[index] != nil && original.times[index] == nil {
        run.properties[KML.untimedArray, default: Points.Column()][index] = "1"
      }
      return run
    }
    switch self {
    case .route: self = .route(marked[0])
    case .track: self = .track(marked)
    case .point, .polygon: break
    }
  }
}

extension String {
  var mayBeHTML: Bool { containsByte { $0 == .lessThan || $0 == .ampersand } }

  var asHTML: String { replacing("&", with: "&amp;").replacing("<", with: "&lt;").lines.joined(separator: "<br/>") }
}
