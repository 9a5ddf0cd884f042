@_spi(Plugins) import FerryBasics

extension TransferReport {
  /// A rough size of all its losses, by which the outputs of one input can be ordered. It is 0 only if nothing was lost.
  ///
  /// A dropped value counts twice and a skipped record ten times. Each point of a line is a value.
  public var weightOfLosses: Int {
    let weights: [Loss.Kind: Int] = [.skipped: 10, .dropped: 2]
    let sizes = totals.value?.tally.sorted.map { ($0.kind, $0.kind == .dropped ? $0.valueCount : $0.count) }
    return (sizes ?? losses.map { ($0.kind, $0.count) }).reduce(0) { $0 + weights[$1.0, default: 1] * $1.1 }
  }

  /// Each line with its first example, unless that was just given, and then one for the files' own details.
  package func briefLines(isOfPicture: Bool, whenAbridged pointer: String? = nil) -> [String] {
    func listed(_ titles: [String]) -> String {
      titles.count > [String].mostShown
        ? [titles.abridged, pointer].compactMap(\.self).joined(separator: " ") : titles.listed
    }
    func isUnseen(_ line: ReportLine) -> Bool { isOfPicture && (line.kind == .dropped || line.kind == .approximated) }
    var shown: Set<Loss.Example> = []
    var texts = lines.filter { !isUnseen($0) }.map { line in
      guard let example = line.example, shown.insert(example).inserted,
        let words = example.words(within: shown.count > 1 ? soleInput : nil)
      else { return line.text }
      // An amount is in brackets too.
      return line.text.hasSuffix(")") ? "\(line.text.dropLast()); \(words))" : "\(line.text) (\(words))"
    }
    let details = fileDetails.withoutRepeats
    if lines.contains(where: isUnseen) {
      let dropped = (lines.filter { $0.kind == .dropped }.flatMap(\.titles) + details).withoutRepeats
      texts.append("a picture has no exact values" + (dropped.isEmpty ? "" : ", and no \(listed(dropped))"))
    } else if !details.isEmpty {
      texts.append("dropped the file's own details: \(listed(details))")
    }
    return texts
  }
}

extension Loss {
  /// The loss with its first example, on one line.
  public var line: String { ("\(self)" + (examples.first.map { " (\($0))" } ?? "")).lines.joined(separator: " ") }
}

extension Loss.Example {
  /// The example without the path of a transfer's only input, which the first has told, unless nothing else is left.
  fileprivate func words(within input: String?) -> String? {
    guard let input, let file = location.file, file == input || file.hasPrefix(input + "(") else { return description }
    var inner = location
    // A file in nested archives is called as in `export.zip(part.zip)(ride.fit)`.
    inner.file = file.dropFirst(input.count + 1).dropLast().replacing(")(", with: "/").nonBlank
    return [inner.description, detail].compactMap(\.nonBlank).joined(separator: ": ").nonBlank
  }
}
