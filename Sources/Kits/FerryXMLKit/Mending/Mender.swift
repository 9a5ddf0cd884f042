@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

/// Mends UTF-8 on its way to libxml2, which stops for good at the first fault.
///
/// It follows tags closely enough to enforce the limits and to say where a file is cut off. The documents that it finds
/// come out as children of one element, without their declarations and DOCTYPEs, so no entity can ever be expanded.
/// Every line end is kept, so that libxml2's line numbers are the file's.
struct Mender: ~Copyable {
  struct OpenElement: BitwiseCopyable {
    /// Where its name stands in `names`.
    let start: Int
    let count: Int
  }

  let format: XMLFormat
  let context: HandlerContext
  let limits: (depth: Int, attributes: Int, size: Int)
  private let source: ByteSource

  /// The input that is not dealt with yet. All positions are in it.
  private var window: [UInt8] = []
  var position: Int = 0
  /// Up to here the input is in `output`, or was left out.
  private var copied: Int = 0
  private var counted: (position: Int, line: Int) = (0, 1)
  private var output: [UInt8] = Array("<_>".utf8)
  private(set) var isAtEnd: Bool = false
  private var isDone: Bool = false

  var open: PlainArray<OpenElement> = PlainArray()
  var names: PlainArray<UInt8> = PlainArray()
  var isInCDATA: Bool = false
  /// Up to here the content of a text element has been looked at, and found to be markup or to be `isLiteral`.
  var checked: Int = 0
  var isLiteral: Bool = false
  var surroundings: Surroundings = Surroundings()
  /// `nil` unless the transfer is salvaging.
  var salvage: Salvage?

  init(_ source: ByteSource, format: XMLFormat, context: HandlerContext) throws {
    self.source = try source.decodingText(label: Self.encodingLabel(in: source.peek(1024)), context)
    self.format = format
    self.context = context
    salvage = context.isSalvaging ? Salvage() : nil
    limits = (context.value(of: .depth), context.value(of: .attributes), context.value(of: .valueSize))
  }

  /// The next piece of mended XML, or `nil` after the last.
  mutating func next() throws -> [UInt8]? {
    guard !isDone else { return nil }
    try refill()
    let held = window
    try held.withUnsafeBufferPointer { bytes in
      var isMoving = true
      while isMoving && position < bytes.count {
        if isInCDATA {
          isMoving = characterData(bytes)
        } else if open.count == 0 {
          isMoving = try outside(bytes)
        } else {
          isMoving = try salvage == nil ? content(bytes) : salvageContent(bytes)
        }
      }
      copy(bytes, upTo: position)
      _ = line(at: position)
    }
    if isAtEnd { try finish() }
    guard let waiting = salvage?.child?.outputOffset else {
      defer { output = [] }
      return output
    }
    salvage?.child?.outputOffset = 0
    defer { output.removeFirst(waiting) }
    return Array(output[..<waiting])
  }

  /// Where a place in the input will stand in the output that has not been passed on.
  func outputOffset(of index: Int) -> Int { output.count + index - copied }

  /// Takes back the end of the output, but for its line ends.
  mutating func discardOutput(from offset: Int) {
    let lineCount = output.lineFeeds(in: offset..<output.count)
    output.replaceSubrange(offset..., with: repeatElement(.lineFeed, count: lineCount))
  }

  /// Adds to the output, after all the input that is dealt with.
  mutating func insert(_ text: String) { output += text.utf8 }

  /// The name of an open element, until the next is opened.
  @inline(__always) func name(at level: Int) -> Bytes {
    names.view(from: open.view[level].start, count: open.view[level].count)
  }

  @inline(__always) mutating func openElement(_ name: Bytes) {
    open.append(OpenElement(start: names.count, count: name.count))
    names.append(name)
  }

  @inline(__always) mutating func closeElement() {
    names.removeLast(open.view[open.count &- 1].count)
    open.removeLast(1)
  }

  mutating func line(at index: Int) -> Int {
    if index > counted.position { counted = (index, counted.line + window.lineFeeds(in: counted.position..<index)) }
    return counted.line
  }

  /// Puts `text` in the place of `range`, and moves on to its end.
  @inline(never) mutating func replace(_ bytes: Bytes, _ range: Range<Int>, with text: String) {
    copy(bytes, upTo: range.lowerBound)
    output += text.utf8
    copied = range.upperBound
    position = range.upperBound
  }

  /// Leaves out `range` but for its line ends.
  mutating func omit(_ bytes: Bytes, _ range: Range<Int>) {
    replace(bytes, range, with: String(repeating: "\n", count: window.lineFeeds(in: range)))
  }

  mutating func repaired(_ facet: Facet, at index: Int, _ detail: @autoclosure () -> String) {
    let line = line(at: index)
    context.report(.repaired, facet, detail(), line: line)
  }

  mutating func copy(_ bytes: Bytes, upTo index: Int) {
    if index > copied { output += Bytes(rebasing: bytes[copied..<index]) }
    copied = max(copied, index)
  }

  /// Reads at least as much as is left over, so that a long construct is scanned only a few times.
  private mutating func refill() throws {
    window.removeFirst(position)
    guard window.count <= limits.size else { throw Limit.valueSize.error(at: limits.size, line: counted.line) }
    checked = checked - position
    counted.position = 0
    position = 0
    copied = 0
    let wanted = window.count * 2
    repeat {
      guard var chunk = try source.read() else {
        isAtEnd = true
        return
      }
      if chunk.withUnsafeBufferPointer({ $0.firstIndex(from: 0) { $0.equal(.carriageReturn) } }) < chunk.count {
        chunk = try withLineFeeds(chunk)
      }
      if window.isEmpty { window = chunk } else { window += chunk }
    } while window.count <= wanted
  }

  /// XML reads CR LF and a lone CR as LF. libxml2 neither counts the lone one as a line, nor mends CDATA.
  private func withLineFeeds(_ chunk: [UInt8]) throws -> [UInt8] {
    var chunk = chunk
    let isLineFeedNext = try chunk.last == .carriageReturn && source.peek(1) == [.lineFeed]
    let count = chunk.withUnsafeMutableBufferPointer { bytes in
      var count = 0
      for index in bytes.indices {
        if bytes[index] == .carriageReturn, index + 1 < bytes.count ? bytes[index + 1] == .lineFeed : isLineFeedNext {
          continue
        }
        bytes[count] = bytes[index] == .carriageReturn ? .lineFeed : bytes[index]
        count += 1
      }
      return count
    }
    chunk.removeLast(chunk.count - count)
    return chunk
  }

  private mutating func finish() throws {
    isDone = true
    let last = line(at: window.count) - (window.last == .lineFeed ? 1 : 0)
    if open.count > 0 || position < window.count {
      let cut = open.count > 0 ? name(at: open.count - 1).string.excerpt : format.root
      let damage = TransferError(
        .malformed, "the file ends inside <\(cut)>", advice: "it may be an unfinished download", line: last)
      guard surroundings.documents > 0 else { throw damage }
      try closeCutFile(because: damage)
    }
    try endSurroundings()
    output += "</_>".utf8
  }

  private static func encodingLabel(in start: [UInt8]) -> String? {
    let text = start.filter { $0 != 0 }
    guard let begin = text.firstRange(of: Array("<?xml".utf8))?.upperBound else { return nil }
    let declaration = text[begin...].prefix { $0 != .greaterThan }
    guard let key = declaration.firstRange(of: Array("encoding".utf8)) else { return nil }
    let value = declaration[key.upperBound...].drop { !$0.continuesName }.prefix {
      $0 != .quote && $0 != .apostrophe && $0 != .questionMark
    }
    return String(decoding: value, as: UTF8.self)
  }
}
