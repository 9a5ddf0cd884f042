@_spi(Plugins) import FerryKit

/// A gist as it was typed.
struct TypedPlace {
  var gist: Gist = Gist()
  var line: Int
  /// What had to be left out of the position.
  var notes: [(kind: Loss.Kind, text: String, line: Int)] = []

  /// Every word of `lines` ends up in the name or the summary, unless it is the position or the link.
  init(_ lines: ArraySlice<TypedLine>) {
    line = lines.first?.number ?? 1
    var summary: [String] = []
    let named = lines.firstIndex(where: \.isName) ?? lines.firstIndex { $0.words != nil }
    for (index, line) in zip(lines.indices, lines) {
      var isSpent = !line.isQuoted && (line.words == nil || index == named)
      if index == named { gist.name = line.words }
      if let link = line.link {
        isSpent = isSpent && gist.link == nil
        gist.link = gist.link ?? link
      }
      switch line.position?.position {
      case .success(let coordinate):
        gist.coordinate = coordinate
        if let surplus = line.position?.surplus { notes.append((.dropped, "left out \(surplus)", line.number)) }
        if let doubt = line.position?.doubt { notes.append((.approximated, doubt, line.number)) }
        if let link = line.mapLink, link.position == coordinate {
          if named == nil { gist.name = link.label }
          if link.isRough {
            notes.append((.approximated, "the link has no pin, so the middle of its view was taken", line.number))
          }
        }
      case .failure(let error):
        notes.append((.dropped, "\(error.message), so it stays text", line.number))
        isSpent = named == nil && gist.name == nil
        if isSpent { gist.name = line.whole }
      case nil:
        break
      }
      if let rest = isSpent ? line.remark : line.whole { summary.append(rest) }
    }
    if gist.coordinate == nil, let short = lines.first(where: { $0.mapLink?.isShort == true }) {
      notes.append((.dropped, "a short link is not fetched; open it, and paste where it leads", short.number))
    }
    gist.summary = summary.joined(separator: "\n").nonBlank
  }
}

/// Parts typed text into places. A blank line always ends one, and so does a second position.
struct PlaceParser {
  private var block: [(text: String, number: Int)] = []
  private(set) var pendingSize: Int = 0

  static func places(in text: String) -> [TypedPlace] {
    var parser = PlaceParser()
    var places: [TypedPlace] = []
    for (index, line) in text.lines.enumerated() { places += parser.add(line, number: index + 1) }
    return places + parser.finish()
  }

  /// Takes a line, and returns the places that it completes.
  mutating func add(_ line: String, number: Int) -> [TypedPlace] {
    guard line.nonBlank != nil else { return finish() }
    if let last = block.last, Self.areHalves(last.text.trimmed, line.trimmed) {
      block[block.count - 1].text += " " + line
    } else {
      block.append((line, number))
    }
    pendingSize += line.utf8.count
    return []
  }

  mutating func finish() -> [TypedPlace] {
    guard let first = block.first else { return [] }
    defer {
      block = []
      pendingSize = 0
    }
    let bullets = block.count { TypedLine.withoutBullet($0.text.trimmed) != nil }
    let isNumbered: (String) -> Bool = {
      TypedLine.withoutBullet($0.trimmed) != nil && $0.trimmed.first?.isNumber == true
    }
    // One number alone may belong to a name, as in `1. FC Tal`.
    let startsList =
      if isNumbered(first.text) {
        block.count { isNumbered($0.text) } > 1
      } else {
        TypedLine.withoutBullet(first.text.trimmed) != nil
      }
    var isList =
      startsList
      || (bullets > 1 && first.text.trimmed.hasSuffix(":"))
    var lines = typedLines(inList: isList)
    let positions = lines.count { $0.position != nil }
    if !isList, positions > 1, bullets > 1 {
      isList = true
      lines = typedLines(inList: true)
    }
    guard isList || positions > 1 || lines.count(where: \.isName) > 1 else { return [TypedPlace(lines[...])] }
    let starts = Self.starts(in: lines)
    return zip(starts, starts.dropFirst() + [lines.count]).map { TypedPlace(lines[$0..<$1]) }
  }

  private func typedLines(inList: Bool) -> [TypedLine] {
    var lines = block.map { TypedLine($0.text, number: $0.number, inList: inList) }
    // A position that is spelled out is surer than a link's, and is what the link is about.
    let hasSpelledPosition = lines.contains { $0.position != nil }
    for index in lines.indices where lines[index].position == nil && (!hasSpelledPosition || lines[index].isListed) {
      lines[index].position = lines[index].mapLink.flatMap(PositionMention.position)
    }
    guard lines.contains(where: { $0.position?.isDoubtful == false }), !inList else { return lines }
    // Beside a clear position, `Open 9.30, 14.30` is a note.
    for index in lines.indices where lines[index].position?.isDoubtful == true && lines[index].words != nil {
      lines[index].position = nil
      lines[index].words = lines[index].whole
    }
    return lines
  }

  /// Whether a latitude stands on one line, and its longitude on the next.
  static func areHalves(_ first: String, _ second: String) -> Bool {
    mayBeHalf(first) && mayBeHalf(second) && (try? Coordinate(parsing: first + " " + second)) != nil
  }

  private static func mayBeHalf(_ line: String) -> Bool {
    line.withBytes { bytes in
      bytes.count < 40 && bytes.lazy.filter { $0.isASCIILetter }.dropFirst("longitude".utf8.count).isEmpty
        && bytes.contains { $0.isASCIIDigit } && bytes.contains { $0.isOne(of: "NSEWLl") }
    }
  }

  /// The first line of each place.
  private static func starts(in lines: [TypedLine]) -> [Int] {
    var starts = [0]
    var lastPosition: Int?
    // The first place shows how many lines stand before a bare position.
    let lead = lines.firstIndex { $0.position != nil } ?? 0
    for (index, line) in lines.enumerated() {
      let start = starts[starts.count - 1]
      let hasPosition = lastPosition.map { $0 >= start } ?? false
      let isBare = line.position != nil && line.words == nil
      if isBare && hasPosition {
        starts.append(
          index - lines[start..<index].suffix(lead).reversed().prefix { !$0.isQuoted && $0.position == nil }.count)
      } else if !isBare && index > start && (line.isListed || line.isName || line.position != nil) {
        starts.append(index)
      }
      if line.position != nil { lastPosition = index }
    }
    return starts
  }
}
