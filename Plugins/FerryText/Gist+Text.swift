@_spi(Plugins) import FerryKit

extension Converter<Gist, String> {
  static var textForm: Self {
    Converter(keeps: [.name, .summary, .coordinate, .link]) { $0.text(reportingTo: $1) }
      .declining("it has no name, summary, position or link") { $0.facets.isSubset(of: [.image]) }
  }
}

extension Gist {
  /// The name, position, link and summary as a block of text that ``TextPlugin/reader`` reads back.
  ///
  /// - Parameters:
  ///   - inMinutes: Whether to give the position in degrees and minutes. Where those round, decimal degrees follow.
  ///   - context: Where to report characters that text cannot show.
  public func text(inMinutes: Bool = false, reportingTo context: HandlerContext) -> String {
    var gist = Gist(
      name: context.trimming(name, of: .name), summary: context.trimming(summary, of: .summary),
      coordinate: coordinate, link: link)
    if let name = gist.name, name.printable.lines.first != name {
      context.report(.approximated, .name, "line breaks and control characters became spaces")
      gist.name = name.printable.lines.map(\.trimmed).joined(separator: " ").trimmed.nonBlank
    }
    if let summary = gist.summary, summary.printable != summary {
      context.report(.approximated, .summary, "control characters became spaces")
    }
    gist.summary = gist.summary?.printable.lines.joined(separator: "\n").nonBlank
    let position = coordinate.map { exact in
      guard inMinutes else { return exact.description }
      let minutes = exact.degreesAndMinutes
      let isExact = exact.mayBeInWholeThousandthsOfMinutes && (try? Coordinate(parsing: minutes)) == exact
      return isExact ? minutes : minutes + " (" + exact.description + ")"
    }
    // Marks are added only where the lines would be misread, or taken for another format, without them.
    for (labelling, quoting) in [(false, false), (false, true), (true, false)] {
      let text = gist.spelled(position, labelling: labelling, quoting: quoting)
      let readsBack =
        (!labelling && !quoting && gist.isPlain(beside: position)) || PlaceParser.places(in: text).map(\.gist) == [gist]
      if readsBack && context.passesForProse(text) { return text }
    }
    return gist.spelled(position, labelling: true, quoting: true)
  }

  /// Whether no line could be taken for anything but what it is, which spares most gists a trial reading.
  private func isPlain(beside position: String?) -> Bool {
    guard let name, link.map(TypedLine.isMereLink) ?? true else { return false }
    let notes = summary?.lines ?? []
    guard TypedLine.isMereWords(name), notes.allSatisfy(TypedLine.isMereWords) else { return false }
    let lines = [name, position, link?.absoluteString].compactMap(\.self) + notes
    return !zip(lines, lines.dropFirst()).contains(where: PlaceParser.areHalves)
  }

  private func spelled(_ position: String?, labelling: Bool, quoting: Bool) -> String {
    let isPlainLink = link?.absoluteString.containsBytes(of: "://") == true && !labelling
    let head = [
      name.map { labelling ? "Name: \($0)" : $0 }, position,
      link.map { (isPlainLink ? "" : "Link: ") + $0.absoluteString },
    ]
    var body = summary?.lines ?? []
    if quoting { body = body.map { $0.isEmpty ? ">" : "> \($0)" } }
    let lines = head.compactMap(\.self) + body
    return lines.count == 1 ? lines[0] : (lines + [""]).joined(separator: "\n")
  }
}

extension Coordinate {
  fileprivate var mayBeInWholeThousandthsOfMinutes: Bool {
    [latitude, longitude].allSatisfy { abs($0 * 60_000 - ($0 * 60_000).rounded()) < 0.001 }
  }
}
