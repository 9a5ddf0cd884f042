import Ferry

/// Gathers one parser's events into ``Markup``. It can be used again, and then shares shapes between its results.
package struct MarkupBuilder: ~Copyable {
  private enum Code: Int {
    case start, attribute, text, comment, instruction, end
  }

  /// The tokens as numbers: a code, and above it the number of a name.
  private var signature: PlainArray<Int> = PlainArray()
  private var values: PlainArray<UInt8> = PlainArray()
  /// Whether each open element has had text.
  private var open: PlainArray<Bool> = PlainArray()
  private var shapes: [[Int]: Markup.Shape] = [:]
  private var latestSignature: PlainArray<Int> = PlainArray()
  private var latestShape: Markup.Shape?

  package init() {}

  /// How many elements are open.
  package var depth: Int { open.count }

  /// Adds an event, and the text before it unless told not to.
  package mutating func add(_ event: MarkupEvent, withText: Bool = true) {
    if withText { add(text: event.text, isLast: event.kind == .end) }
    switch event.kind {
    case .start:
      start(event.name)
      for index in 0..<event.attributeCount {
        let (name, value) = event.attribute(index)
        add(.attribute, name: name, value)
      }
    case .end:
      open.removeLast(1)
      signature.append(Code.end.rawValue)
    case .comment: add(.comment, event.attribute(0).value)
    case .instruction: add(.instruction, event.attribute(0).value)
    }
  }

  /// Opens an element without attributes.
  package mutating func start(_ name: Int) {
    open.append(false)
    signature.append(name << 3 | Code.start.rawValue)
  }

  /// Adds text, unless it only indents elements.
  package mutating func add(text: Bytes, isLast: Bool = false) {
    guard !text.isEmpty else { return }
    if text[0] <= 32 && text.isBlank {
      let isOnlyContent = isLast && signature.view.last.map { $0 & 7 <= Code.attribute.rawValue } == true
      guard let hasText = open.view.last, hasText || isOnlyContent || (text[0] != 10 && !text.contains(10)) else {
        return
      }
    }
    keep(text)
  }

  @inline(never) private mutating func keep(_ text: Bytes) {
    if depth > 0 {
      open.removeLast(1)
      open.append(true)
    }
    add(.text, text)
  }

  /// What was gathered. The builder is then empty.
  package mutating func finish(_ parser: borrowing MarkupParser) -> Markup {
    guard signature.count > 0 else { return Markup() }
    if !latestSignature.isEqual(to: signature) { findShape(parser) }
    let markup = Markup(shape: latestShape, values: Data(buffer: values.view))
    signature.removeAll()
    values.removeAll()
    return markup
  }

  private mutating func findShape(_ parser: borrowing MarkupParser) {
    let key = Array(signature.view)
    latestSignature.removeAll()
    latestSignature.append(signature.view)
    latestShape = shapes[key]
    guard latestShape == nil else { return }
    var tokens: [Markup.Token] = []
    for number in key {
      switch Code(rawValue: number & 7) {
      case .start: tokens.append(.start(parser.interned(number >> 3), isInline: false))
      case .attribute: tokens.append(.attribute(parser.interned(number >> 3)))
      case .text: tokens.append(.text)
      case .comment: tokens.append(.comment)
      case .instruction: tokens.append(.instruction)
      case .end, nil: tokens.append(.end)
      }
    }
    if shapes.count >= 256 { shapes = [:] }
    latestShape = Markup.Shape(tokens)
    shapes[key] = latestShape
  }

  @inline(__always) private mutating func add(_ code: Code, name: Int = 0, _ value: Bytes) {
    signature.append(name << 3 | code.rawValue)
    values.append(value)
    values.append(0)
  }
}

extension MarkupParser {
  /// Reads on until the builder has no element open.
  package mutating func read(into builder: inout MarkupBuilder) throws {
    while builder.depth > 0, let event = try nextEvent() { builder.add(event) }
  }

  /// Reads the rest of the one element that the builder has open, and empties the builder.
  package mutating func readElement(into builder: inout MarkupBuilder) throws -> Markup.Element {
    try read(into: &builder)
    return builder.finish(self).elements.first ?? Markup.Element("")
  }

  /// Reads the content of the element that has just started, and leaves out its own tags.
  package mutating func readContent(into builder: inout MarkupBuilder) throws {
    while let event = try nextEvent() {
      if event.kind == .end && builder.depth == 0 { return builder.add(text: event.text) }
      builder.add(event)
    }
  }
}
