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
  @_spi(Plugins) public func text(inMinutes: Bool = false, reportingTo context: HandlerContext) -> String {
    var gist = Gist(
      name: context.trimming(name, of: .name), summary: context.trimming(summary, of: .summary),
      coordinate: coordinate, link: link)
    if let name = gist.name, name.hasLineEnds || name.printable != name {
      context.report(.approximated, .name, "line breaks and control characters became spaces")
      gist.name = name.printable.lines.map(\.trimmed).joined(separator: " ").trimmed.nonBlank
    }
    let printable = gist.summary?.printable
    if printable != gist.summary { context.report(.approximated, .summary, "control characters became spaces") }
    gist.summary = printable?.withPlainLineEnds.nonBlank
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
    guard TypedLine.isMereWords(name) else { return false }
    var previous = name
    func follows(_ line: String) -> Bool {
      defer { previous = line }
      return !PlaceParser.areHalves(previous, line)
    }
    guard position.map(follows) ?? true, link.map({ follows($0.absoluteString) }) ?? true else { return false }
    return summary?.lines.allSatisfy { TypedLine.isMereWords($0) && follows($0) } ?? true
  }

  private func spelled(_ position: String?, labelling: Bool, quoting: Bool) -> String {
    let isPlainLink = link?.absoluteString.containsBytes(of: "://") == true && !labelling
    var lines: [String] = []
    lines.reserveCapacity(Self.mostBlocks)
    if let name { lines.append(labelling ? "Name: \(name)" : name) }
    if let position { lines.append(position) }
    if let link { lines.append(isPlainLink ? link.absoluteString : "Link: " + link.absoluteString) }
    if let summary, quoting {
      lines += summary.lines.map { $0.isEmpty ? ">" : "> \($0)" }
    } else if let summary {
      lines.append(summary)
    }
    if lines.count > 1 || lines.first?.hasLineEnds == true { lines.append("") }
    return lines.joined(separator: "\n")
  }

  /// A name, a position, a link, a summary and the end of the last line.
  private static let mostBlocks: Int = 5
}

extension Coordinate {
  fileprivate var mayBeInWholeThousandthsOfMinutes: Bool {
    [latitude, longitude].allSatisfy { abs($0 * 60_000 - ($0 * 60_000).rounded()) < 0.001 }
  }
}
