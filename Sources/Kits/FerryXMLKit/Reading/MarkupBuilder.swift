@_spi(Plugins) import FerryBasics

/// Gathers what one ``XMLReader`` reads into `Markup`, without making a tree of it.
///
/// Keep a builder for many records: markup that differs only in its values then shares its structure.
@_spi(Plugins) public struct MarkupBuilder: ~Copyable {
  private enum Code: Int {
    case start, attribute, text, comment, instruction, end

    static let bitCount: Int = 3

    init?(in token: Int) { self.init(rawValue: token & (1 << Self.bitCount - 1)) }
    func token(name: Int = 0) -> Int { name << Self.bitCount | rawValue }
  }

  /// Past this many shapes, the file has no usual ones that are worth remembering.
  private static let mostShapes: Int = 256

  /// The tokens as numbers: a code, and above it the number of a name.
  private var signature: PlainArray<Int> = PlainArray()
  private var values: PlainArray<UInt8> = PlainArray()
  /// Whether each open element has had text.
  private var open: PlainArray<Bool> = PlainArray()
  private var shapes: [[Int]: Markup.Shape] = [:]
  private var latestSignature: PlainArray<Int> = PlainArray()
  private var latestShape: Markup.Shape?

  /// Makes an empty builder.
  public init() {}

  /// Adds text.
  public mutating func append(text: String) {
    // NUL ends a value. U+0001 is as impossible in XML, and the writer replaces and reports it.
    let bytes = text.utf8.map { max($0, 1) }
    if !bytes.isEmpty { bytes.withUnsafeBufferPointer { keep($0) } }
  }

  /// How many elements are open.
  var depth: Int { open.count }

  /// Adds an event, and the text before it unless told not to.
  mutating func add(_ event: ParserEvent, withText: Bool = true) {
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
      signature.append(Code.end.token())
    case .comment: add(.comment, event.attribute(0).value)
    case .instruction: add(.instruction, event.attribute(0).value)
    }
  }

  /// Opens an element without attributes.
  private mutating func start(_ name: Int) {
    open.append(false)
    signature.append(Code.start.token(name: name))
  }

  /// Adds text, unless it only indents elements.
  mutating func add(text: Bytes, isLast: Bool = false) {
    guard !text.isEmpty else { return }
    if text[0] <= .space && text.isBlank && isIndentation(text, isLast: isLast) { return }
    keep(text)
  }

  /// Blanks are content among text, as all that an element holds, and between two elements on one line.
  @inline(__always) private func isIndentation(_ blanks: Bytes, isLast: Bool) -> Bool {
    guard let hasText = open.view.last else { return true }
    let previous = signature.view.last.flatMap(Code.init(in:))
    let isOnlyContent = isLast && (previous == .start || previous == .attribute)
    return !hasText && !isOnlyContent && (blanks[0] == .lineFeed || blanks.contains(.lineFeed))
  }

  @inline(never) private mutating func keep(_ text: Bytes) {
    if depth > 0 {
      open.removeLast(1)
      open.append(true)
    }
    add(.text, text)
  }

  /// What was gathered. The builder is then empty.
  mutating func finish(_ parser: borrowing EventParser) -> Markup {
    guard signature.count > 0 else { return Markup() }
    if !latestSignature.isEqual(to: signature) { findShape(parser) }
    let markup = Markup(shape: latestShape, values: Data(buffer: values.view))
    signature.removeAll()
    values.removeAll()
    return markup
  }

  private mutating func findShape(_ parser: borrowing EventParser) {
    let key = Array(signature.view)
    latestSignature.removeAll()
    latestSignature.append(signature.view)
    latestShape = shapes[key]
    guard latestShape == nil else { return }
    var tokens: [Markup.Token] = []
    for number in key {
      switch Code(in: number) {
      case .start: tokens.append(.start(parser.interned(number >> Code.bitCount), isInline: false))
      case .attribute: tokens.append(.attribute(parser.interned(number >> Code.bitCount)))
      case .text: tokens.append(.text)
      case .comment: tokens.append(.comment)
      case .instruction: tokens.append(.instruction)
      case .end, nil: tokens.append(.end)
      }
    }
    if shapes.count >= Self.mostShapes { shapes = [:] }
    latestShape = Markup.Shape(tokens)
    if tokens.count <= Markup.Shape.mostSharedTokens { shapes[key] = latestShape }
  }

  @inline(__always) private mutating func add(_ code: Code, name: Int = 0, _ value: Bytes) {
    signature.append(code.token(name: name))
    values.append(value)
    values.append(.null)
  }
}
