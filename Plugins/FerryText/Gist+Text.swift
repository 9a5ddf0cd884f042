import FerryGist

extension Converter<Gist, String> {
  static var textForm: Self {
    Converter(keeps: [.name, .summary, .coordinate, .link]) { gist, context in
      var gist = Gist(
        name: gist.name?.trimmed.nonBlank, summary: gist.summary?.trimmed.nonBlank, coordinate: gist.coordinate,
        link: gist.link)
      if let name = gist.name, name.printable.lines != [name] {
        context.report(.approximated, .name, "line breaks and control characters became spaces")
        gist.name = name.printable.lines.map(\.trimmed).joined(separator: " ").nonBlank
      }
      if let summary = gist.summary, summary.printable != summary {
        context.report(.approximated, .summary, "control characters became spaces")
      }
      gist.summary = gist.summary?.printable.lines.joined(separator: "\n").nonBlank
      return gist.text
    }
    .declining("it has no name, summary, position or link") { $0.facets.isSubset(of: [.image]) }
  }
}

extension Gist {
  /// The name, position, link and summary on lines of their own, with marks only where they would be misread without.
  fileprivate var text: String {
    func spelled(labelling: Bool, quoting: Bool) -> String {
      let isPlainLink = link?.absoluteString.contains("://") == true && !labelling
      let lines =
        [
          name.map { labelling ? "Name: \($0)" : $0 }, coordinate?.description,
          link.map { (isPlainLink ? "" : "Link: ") + $0.absoluteString },
        ]
        .compactMap(\.self) + (summary?.lines ?? []).map { quoting ? ($0.isEmpty ? ">" : "> \($0)") : $0 }
      return lines.count == 1 ? lines[0] : lines.map { $0 + "\n" }.joined()
    }
    let candidates = [(false, false), (false, true), (true, false)].lazy.map(spelled)
    return candidates.first { PlaceParser.places(in: $0).map(\.gist) == [self] }
      ?? spelled(labelling: true, quoting: true)
  }
}
