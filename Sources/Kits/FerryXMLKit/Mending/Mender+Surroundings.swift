@_spi(Plugins) import FerryBasics

extension Mender {
  /// What has been met outside the documents.
  struct Surroundings {
    var documents: Int = 0
    var isAtStart: Bool = true
    /// The junk since the last document.
    var junk: (line: Int, excerpt: String)?
    var junkHoldsRecords: Bool = false
    var firstElement: String?
  }

  /// Deals with what stands before, between or after the documents.
  mutating func outside(_ bytes: Bytes) throws -> Bool {
    let start = bytes.blanksEnd(from: position)
    let isFirstByte = surroundings.isAtStart && start == position
    if start > position { surroundings.isAtStart = false }
    position = start
    guard start < bytes.count else { return true }
    guard start + 200 <= bytes.count || isAtEnd else { return false }
    let name = bytes[start] == .lessThan ? start + 1..<bytes.nameEnd(from: start + 1) : start..<start
    if format.isRoot(bytes[name]) {
      reportJunk()
      let line = line(at: start)
      guard try startTag(bytes) else { return false }
      if surroundings.documents > 0 {
        context.report(.repaired, .xmlStructure, "read a further document that follows the first", line: line)
      }
      surroundings.documents += 1
    } else if bytes.has("<!--", at: start) || (bytes.has("<?", at: start) && bytes.nameEnd(from: start + 2) > start + 2)
    {
      let isDeclaration = bytes.has("<?xml ", at: start)
      if !remark(bytes) {
        guard isAtEnd else { return false }
        skipJunk(bytes)
      } else if isDeclaration, !isFirstByte, surroundings.junk == nil, surroundings.documents == 0 {
        repaired(.xmlStructure, at: start, "the XML declaration does not stand first")
      }
    } else if bytes.has("<!DOCTYPE", at: start) {
      let close = bytes[start...].firstIndex { $0 == .greaterThan || $0 == .leftBracket }
      if let end = close.flatMap({ bytes[$0] == .greaterThan ? $0 : Self.endOfSubset(bytes, from: $0) }) {
        omit(bytes, start..<end + 1)
      } else {
        guard isAtEnd else { return false }
        skipJunk(bytes)
      }
    } else {
      if !name.isEmpty {
        surroundings.firstElement = surroundings.firstElement ?? bytes.excerpt(name)
        surroundings.junkHoldsRecords =
          surroundings.junkHoldsRecords || format.recordElements.contains(bytes.excerpt(name))
      }
      skipJunk(bytes)
    }
    surroundings.isAtStart = false
    return true
  }

  mutating func endSurroundings() throws {
    guard surroundings.documents > 0 else {
      let found =
        surroundings.firstElement.map { "it starts with <\($0)>" }
        ?? surroundings.junk.map { "it starts with '\($0.excerpt)'" }
      throw TransferError(
        .malformed, found == nil ? "the file is empty" : "the file has no <\(format.root)> element", advice: found,
        line: surroundings.junk?.line)
    }
    reportJunk()
  }

  private mutating func skipJunk(_ bytes: Bytes) {
    let start = position
    if surroundings.junk == nil {
      let text = bytes[start...].prefix(200).prefix { $0 != .lineFeed }
      surroundings.junk = (line(at: start), bytes.excerpt(start..<text.endIndex).trimmed)
    }
    omit(bytes, start..<(bytes[(start + 1)...].firstIndex(of: .lessThan) ?? bytes.count))
  }

  private mutating func reportJunk() {
    guard let junk = surroundings.junk.take() else { return }
    let place = surroundings.documents == 0 ? "before" : "after"
    let what = junk.excerpt.isEmpty ? "stray bytes" : "'\(junk.excerpt)'"
    context.report(.repaired, .xmlStructure, "ignored \(what) \(place) the document", line: junk.line)
    if surroundings.junkHoldsRecords {
      context.report(.dropped, .xmlStructure, "records stand \(place) the document: \(what)", line: junk.line)
    }
    surroundings.junkHoldsRecords = false
  }

  private static func endOfSubset(_ bytes: Bytes, from start: Int) -> Int? {
    (start..<bytes.count).lazy.filter { bytes[$0] == .rightBracket }.map { bytes.blanksEnd(from: $0 + 1) }.first {
      bytes.has(">", at: $0)
    }
  }
}
