@_spi(Plugins) import FerryBasics

// Markup of any namespace, of which each point of a track may have the same shape.
extension XMLWriter {
  /// How a shape was written: the bytes between its values, which the next markup of that shape can share.
  final class Template {
    enum Slot { case text, attribute, declaration }

    let shape: Markup.Shape
    let depth: Int
    // These are read for each point of a track, and nothing calls back while they change.
    @exclusivity(unchecked) var fixed: [UInt8] = []
    /// For each value, where the bytes before it end in `fixed`.
    @exclusivity(unchecked) var slots: [(end: Int, kind: Slot)] = []
    /// The namespaces that the fixed bytes were made for, each ended by a NUL.
    @exclusivity(unchecked) var declared: [UInt8] = []

    init(_ shape: Markup.Shape, depth: Int) {
      self.shape = shape
      self.depth = depth
    }
  }

  /// Past this many templates, the file has no usual shapes that are worth remembering.
  private static let mostTemplates: Int = 256

  /// Writes nodes of any namespace.
  ///
  /// - Throws: `TransferError` for a name that XML does not allow.
  public mutating func write(_ nodes: [Markup.Node]) throws {
    if !nodes.isEmpty { try write(Markup(nodes)) }
  }

  /// Writes markup as it was read.
  ///
  /// - Throws: `TransferError` for a name that XML does not allow.
  public mutating func write(_ markup: Markup) throws {
    guard let shape = markup.shape else { return }
    closeTag()
    if latestTemplate?.shape !== shape { latestTemplate = templates[ObjectIdentifier(shape)] }
    try markup.values.withUnsafeBytes { raw in
      let values = raw.assumingMemoryBound(to: UInt8.self)
      if let template = latestTemplate, template.depth == depth, fill(template, with: values) { return }
      try write(shape, values: values)
    }
  }

  /// Returns `false`, having written nothing, if the values declare other namespaces than the template's did.
  private mutating func fill(_ template: Template, with values: Bytes) -> Bool {
    let mark = count
    var copied = 0
    var offset = 0
    var declared = 0
    return template.fixed.withUnsafeBufferPointer { fixed in
      for (end, kind) in template.slots {
        output.bytes.append(Bytes(rebasing: fixed[copied..<end]))
        copied = end
        guard kind == .declaration else {
          offset = output.escape(values, from: offset, inAttribute: kind == .attribute, endsAtNUL: true) + 1
          continue
        }
        let value = values[offset...values.firstIndex(from: offset) { $0.equal(0) }]
        guard template.declared[declared...].starts(with: value) else {
          output.bytes.removeLast(count - mark)
          return false
        }
        offset = value.endIndex
        declared = declared + value.count
      }
      output.bytes.append(Bytes(rebasing: fixed[copied...]))
      return true
    }
  }

  private mutating func write(_ shape: Markup.Shape, values: Bytes) throws {
    var open: [(name: InternedName, mark: Int, wasInline: Bool)] = []
    var template = shape.tokens.count <= Markup.Shape.mostSharedTokens ? Template(shape, depth: depth) : nil
    var offset = 0
    var isInline = false
    var recorded = count
    for token in shape.tokens {
      let end = token.hasValue ? values.firstIndex(from: offset) { $0.equal(0) } : offset
      var slot: Template.Slot?
      switch token {
      case .start(let name, let holdsText):
        if isInline { closeTag() } else { newLine() }
        open.append((name, scope.count, isInline))
        try start(name)
        isInline = isInline || holdsText
      case .attribute(let name) where name.name.isDeclaration:
        declare(name.name.local, as: Bytes(rebasing: values[offset..<end]).string, since: open.last?.mark ?? 0)
        template?.declared += values[offset...end]
        slot = .declaration
      case .attribute(let attribute):
        try name(ofAttribute: attribute)
        output.raw("=\"")
        slot = .attribute
      case .text:
        closeTag()
        slot = .text
      case .comment, .instruction:
        if isInline { closeTag() } else { newLine() }
        let isComment = if case .comment = token { true } else { false }
        output.remark(Bytes(rebasing: values[offset..<end]).string, isComment: isComment)
        template = nil
      case .end:
        guard let element = open.popLast() else { break }
        self.end(element.name, isInline: isInline)
        scope.removeLast(scope.count - element.mark)
        isInline = element.wasInline
      }
      if let slot {
        template?.fixed += output.bytes.view[recorded...]
        if let template { template.slots.append((template.fixed.count, slot)) }
        if slot != .declaration {
          _ = output.escape(values, from: offset, inAttribute: slot == .attribute, endsAtNUL: true)
        }
        recorded = count
        if slot == .attribute { output.bytes.append(.quote) }
      }
      if token.hasValue { offset = end + 1 }
    }
    template?.fixed += output.bytes.view[recorded...]
    if templates.count >= Self.mostTemplates { templates = [:] }
    templates[ObjectIdentifier(shape)] = template
    latestTemplate = template
  }
}
