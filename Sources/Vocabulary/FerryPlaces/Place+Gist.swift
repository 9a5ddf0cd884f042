import FerryBasics
@_spi(Plugins) import FerryKit

extension Converter<Gist, Place> {
  static var fromGist: Self {
    Converter(keeps: Fidelity([.name, .summary, .coordinate, .link]).requiring(.coordinate)) { gist in
      var place = Place(name: gist.name, shapes: gist.coordinate.map { [.point($0)] } ?? [])
      place.summary = gist.summary
      place.link = gist.link?.absoluteString
      return place
    }
  }
}

extension Converter<Place, Gist> {
  /// Each single point and each child becomes a gist, and so do all lines together.
  static var toGist: Self {
    Converter(keeps: Gist.fidelityOfPlaces) { context, emit in
      RecordSink { place in
        for part in place.withChildren { try part.gists(context).forEach(emit) }
      }
    }
    .declining("it is a header", when: \.isHeader)
    .declining("it has no position") { $0.coordinate == nil && $0.name == nil && $0.summary == nil && $0.link == nil }
  }
}

extension Place {
  fileprivate func gists(_ context: HandlerContext) -> [Gist] {
    let whole = Gist(name: name, summary: summary, comment: self[property: "comment"], link: link, context)
    var gists: [Gist] = []
    for case .point(let position, _) in shapes {
      gists.append(whole)
      gists[gists.count - 1].coordinate = position
    }
    let runs = shapes.flatMap(\.runs)
    guard !runs.isEmpty else { return gists.isEmpty ? [whole] : gists }
    let kind = shapes.count == 1 ? recordKind?.singular : nil
    let positions = runs.flatMap(\.coordinates)
    return gists + [whole.standing(for: kind ?? "track", through: positions)]
  }
}

extension Gist {
  /// What a gist keeps of a place, in whatever type that comes.
  @_spi(Plugins) public static var fidelityOfPlaces: Fidelity {
    Fidelity([.name, .summary, .coordinate, .link]).folding([.gpxComment], into: .summary).inventing(.name)
  }

  /// Makes a gist of a place's texts. Its comment follows the summary, unless that only repeats the name.
  public init(name: String?, summary: String?, comment: String?, link: String?, _ context: HandlerContext) {
    self.init(name: context.trimming(name, of: .name), link: context.link(from: link))
    let comment = comment?.trimmed.nonBlank
    let notes = [context.trimming(summary, of: .summary), comment == self.name ? nil : comment]
    self.summary = notes.compactMap(\.self).withoutRepeats.joined(separator: "\n").nonBlank
  }

  /// The gist of a line, such as a "track". It stands at the start, and its summary says how the line goes.
  @_spi(Plugins) public func standing(for kind: String, through positions: some BidirectionalCollection<Coordinate?>)
    -> Gist
  {
    let title = kind.prefix(1).asciiUppercased + kind.dropFirst()
    var gist = self
    gist.name = name ?? title
    gist.coordinate = positions.lazy.compactMap(\.self).first
    let ends = [gist.coordinate, positions.reversed().lazy.compactMap(\.self).first].compactMap(\.self)
    let way = ends.count == 2 ? ", from \(ends[0]) to \(ends[1])" : ""
    let notes = [summary, "\(title) of \(positions.count.counting("point"))\(way)"]
    gist.summary = notes.compactMap(\.self).withoutRepeats.joined(separator: "\n")
    return gist
  }
}
