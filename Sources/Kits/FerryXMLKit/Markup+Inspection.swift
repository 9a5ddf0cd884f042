@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

extension Markup {
  /// The namespace of `xsi:schemaLocation` and `xsi:type`.
  @_spi(Plugins) public static let schemaInstance: String = "http://www.w3.org/2001/XMLSchema-instance"

  /// The names of the elements at the top level, which are known without building a tree.
  @_spi(Plugins) public var topNames: [Name] { shape?.topNames ?? [] }

  /// Whether there is a comment or a processing instruction, at any depth.
  @_spi(Plugins) public var hasRemarks: Bool {
    shape?.leaves.contains { if case .remark = $0 { true } else { false } } ?? false
  }

  /// Whether there is text at the top level, outside any element.
  @_spi(Plugins) public var hasTopText: Bool { shape?.hasTopText ?? false }

  /// Calls `body` with each text, attribute and empty element, and with its name, without building a tree.
  ///
  /// Text has the name of the element around it. Comments and the declarations of prefixes are passed over.
  @_spi(Plugins) public func forEachValue(_ body: (_ name: Name, _ text: String) -> Void) {
    guard let shape else { return }
    values.withUnsafeBytes { raw in
      let bytes = raw.assumingMemoryBound(to: UInt8.self)
      var offset = 0
      func nextValue() -> Bytes {
        let end = bytes.firstIndex(from: offset) { $0.equal(.null) }
        defer { offset = end + 1 }
        return Bytes(rebasing: bytes[offset..<end])
      }

      for leaf in shape.leaves {
        switch leaf {
        case .value(let name): body(name.name, nextValue().string)
        case .remark: _ = nextValue()
        case .emptyElement(let name): body(name.name, "")
        }
      }
    }
  }

  /// How many texts, attributes and comments it has.
  @_spi(Plugins) public var valueCount: Int { shape?.valueCount ?? 0 }

  /// Whether it is known to differ from other markup only in its values.
  @_spi(Plugins) public func sharesStructure(with other: borrowing Markup) -> Bool { shape === other.shape }

  /// Whether each value is a decimal of at least 1, without a sign or a blank.
  @_spi(Plugins) public var hasOnlyPlainAmounts: Bool {
    values.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
      var startsValue = true
      var hasDot = false
      for byte in bytes {
        let fits = byte.isASCIIDigit || byte == .null || (byte == .period && !hasDot)
        guard fits, !startsValue || byte > UInt8(ascii: "0") else { return false }
        startsValue = byte == .null
        hasDot = !startsValue && (hasDot || byte == .period)
      }
      return true
    }
  }

  /// Markup of the same structure with other texts, attribute values and comments, in order. Missing ones are empty.
  ///
  /// It is much faster to make and to write than markup of a new tree, as for the extensions of each point of a track.
  @_spi(Plugins) public func replacingValues(with texts: [String]) -> Markup {
    guard let shape else { return self }
    let count = min(texts.count, shape.valueCount)
    let size = (0..<count).reduce(shape.valueCount) { $0 + texts[$1].utf8.count }
    var values = Data(count: size)
    values.withUnsafeMutableBytes { (bytes: UnsafeMutableRawBufferPointer) in
      var offset = 0
      for value in 0..<count {
        texts[value].withBytes { text in
          // NUL ends a value. U+0001 is as impossible in XML, and the writer replaces and reports it.
          for index in text.indices { bytes[offset + index] = max(text[index], 1) }
          offset += text.count + 1
        }
      }
    }
    return Markup(shape: shape, values: values)
  }

  /// A field for each value, under its local name.
  @_spi(Plugins) public func fields(under facet: Facet) -> [RecordField] {
    var fields: [RecordField] = []
    var counts: [String: Int] = [:]
    forEachValue { name, text in
      fields.append(RecordField(name.local, facet, .text(text)).standing(at: [counts[name.local] ?? 0]))
      counts[name.local, default: 0] += 1
    }
    return fields
  }

  /// Roughly how many bytes it takes as XML.
  @_spi(Plugins) public var estimatedSize: Int {
    let bytesPerToken = 20
    return values.count + bytesPerToken * (shape?.tokens.count ?? 0)
  }
}

extension Markup.Name {
  /// The name of the attribute that declares `prefix`.
  @_spi(Plugins) public init(declaring prefix: String) {
    self.init(prefix, namespace: "http://www.w3.org/2000/xmlns/", prefix: "xmlns")
  }

  /// Whether this is the name of an attribute that declares a prefix.
  public var isDeclaration: Bool { declaresPrefix }
}

extension Markup.Element {
  /// The first child with this local name, in whatever namespace.
  @_spi(Plugins) public func child(_ local: String) -> Markup.Element? {
    children.lazy.compactMap(\.element).first { $0.name.local == local }
  }

  /// The value of the first attribute with this local name, in whatever namespace.
  @_spi(Plugins) public subscript(local name: String) -> String? { attributes.first { $0.name.local == name }?.value }

  /// Whether there is nothing to the element but its text.
  @_spi(Plugins) public var isPlain: Bool {
    attributes.allSatisfy(\.name.isDeclaration) && children.allSatisfy { if case .text = $0 { true } else { false } }
  }
}

extension Markup.Node {
  /// Whether this is a comment or a processing instruction, which may stand anywhere.
  @_spi(Plugins) public var isRemark: Bool {
    switch self {
    case .comment, .instruction: true
    case .element, .text: false
    }
  }
}

extension Markup.Element {
  /// The element without comments and processing instructions, at any depth.
  @_spi(Plugins) public var withoutRemarks: Markup.Element {
    var element = self
    element.children = children.filter { !$0.isRemark }.map { node in
      node.element.map { .element($0.withoutRemarks) } ?? node
    }
    return element
  }
}
