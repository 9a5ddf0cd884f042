import Ferry

/// Writes indented XML, and declares each namespace where it is needed.
package struct MarkupWriter {
  /// What was written and not yet taken.
  package var bytes: [UInt8] = []
  /// Whether a character that XML forbids was replaced, since this was last cleared.
  package var didReplace: Bool = false

  private let documentNamespace: String
  private var scope: [(prefix: String?, namespace: String)]
  private var depth: Int
  private var isTagOpen: Bool = false

  package init(namespace: String, depth: Int = 0) {
    documentNamespace = namespace
    scope = [("xml", "http://www.w3.org/XML/1998/namespace"), (nil, namespace)]
    self.depth = depth
    bytes.reserveCapacity(256)
  }

  /// Takes it that an enclosing element, which is written elsewhere, makes this declaration.
  package mutating func assume(_ declaration: Markup.Attribute) {
    scope.append((declaration.name.local, declaration.value))
  }

  package mutating func raw(_ text: StaticString) { text.withUTF8Buffer { bytes += $0 } }

  /// Starts an element of the document's namespace on a new line.
  package mutating func start(_ name: StaticString) {
    newLine()
    bytes.append(60)
    raw(name)
    (depth, isTagOpen) = (depth + 1, true)
  }

  package mutating func attribute(_ name: StaticString, _ value: String?) {
    guard let value else { return }
    bytes.append(32)
    raw(name)
    quoted(value)
  }

  /// Adds attributes of any namespace. Their declarations are not relied on further in.
  package mutating func attributes(_ attributes: [Markup.Attribute]) throws {
    let mark = scope.count
    for item in attributes { try attribute(InternedName(item.name, number: 0), item.value, since: mark) }
    scope.removeLast(scope.count - mark)
  }

  package mutating func end(_ name: StaticString) {
    depth -= 1
    guard !isTagOpen else { return closeEmpty() }
    newLine()
    raw("</")
    raw(name)
    bytes.append(62)
  }

  /// Writes an element that holds only text, unless there is none.
  package mutating func leaf(_ name: StaticString, _ text: String?) {
    guard var text else { return }
    newLine()
    bytes.append(60)
    raw(name)
    bytes.append(62)
    text.withUTF8 { escape($0, inAttribute: false) }
    raw("</")
    raw(name)
    bytes.append(62)
  }

  package mutating func write(_ nodes: [Markup.Node]) throws {
    if !nodes.isEmpty { try write(Markup(nodes)) }
  }

  package mutating func write(_ markup: Markup) throws {
    guard let shape = markup.shape else { return }
    var values = markup.values
    try values.withUTF8 { try write(shape, values: $0) }
  }

  /// Ends the open start tag, for content that is written elsewhere.
  package mutating func closeTag() {
    if isTagOpen { bytes.append(62) }
    isTagOpen = false
  }

  private mutating func write(_ shape: Markup.Shape, values: UnsafeBufferPointer<UInt8>) throws {
    var open: [(name: InternedName, mark: Int, wasInline: Bool)] = []
    var (offset, isInline) = (0, false)
    for token in shape.tokens {
      var value = UnsafeBufferPointer<UInt8>(start: nil, count: 0)
      if token.hasValue {
        let end = values[offset...].firstIndex(of: 0) ?? values.count
        (value, offset) = (UnsafeBufferPointer(rebasing: values[offset..<end]), min(end + 1, values.count))
      }
      switch token {
      case .start(let name, let holdsText):
        if isInline { closeTag() } else { newLine() }
        open.append((name, scope.count, isInline))
        try start(name)
        isInline = isInline || holdsText
      case .attribute(let name):
        try attribute(name, String(decoding: value, as: UTF8.self), since: open.last?.mark ?? scope.count)
      case .text:
        closeTag()
        escape(value, inAttribute: false)
      case .comment, .instruction:
        if isInline { closeTag() } else { newLine() }
        remark(String(decoding: value, as: UTF8.self), token)
      case .end:
        guard let element = open.popLast() else { break }
        end(element.name, isInline: isInline)
        scope.removeLast(scope.count - element.mark)
        isInline = element.wasInline
      }
    }
  }

  private mutating func start(_ interned: InternedName) throws {
    guard interned.isValid else { throw invalid(interned) }
    bytes.append(60)
    bytes += interned.spelling
    (depth, isTagOpen) = (depth + 1, true)
    let namespace = interned.name.namespace
    declare(namespace?.isEmpty == false ? interned.name.prefix : nil, as: namespace ?? documentNamespace)
  }

  private mutating func end(_ name: InternedName, isInline: Bool) {
    depth -= 1
    guard !isTagOpen else { return closeEmpty() }
    if !isInline { newLine() }
    raw("</")
    bytes += name.spelling
    bytes.append(62)
  }

  /// - Parameter mark: Where the open tag's own declarations start in the scope.
  private mutating func attribute(_ interned: InternedName, _ value: String, since mark: Int) throws {
    guard interned.isValid else { throw invalid(interned) }
    let name = interned.name
    guard let namespace = name.namespace, !namespace.isEmpty else {
      bytes.append(32)
      bytes += interned.spelling
      return quoted(value)
    }
    if name.isDeclaration {
      if !scope[mark...].contains(where: { $0.prefix == name.local }) { declare(name.local, as: value) }
      return
    }
    var prefix = name.prefix ?? "ns"
    while let bound = scope.last(where: { $0.prefix == prefix }), bound.namespace != namespace { prefix += "_" }
    declare(prefix, as: namespace)
    bytes += " \(prefix):\(name.local)".utf8
    quoted(value)
  }

  private mutating func declare(_ prefix: String?, as namespace: String) {
    guard scope.last(where: { $0.prefix == prefix })?.namespace != namespace else { return }
    scope.append((prefix, namespace))
    bytes += (prefix.map { " xmlns:\($0)" } ?? " xmlns").utf8
    quoted(namespace)
  }

  private mutating func remark(_ text: String, _ token: Markup.Token) {
    var safe = String(String.UnicodeScalarView(text.unicodeScalars.map { $0.isAllowedInXML ? $0 : "\u{FFFD}" }))
    if case .comment = token {
      safe = "<!--\(safe.withoutDoubleHyphens)-->"
      didReplace = didReplace || safe.utf8.count != text.utf8.count + 7
    } else {
      safe = "<?\(safe.replacing("?>", with: "? >"))?>"
      didReplace = didReplace || safe.utf8.count != text.utf8.count + 4
    }
    bytes += safe.utf8
  }

  private mutating func quoted(_ value: String) {
    var value = value
    raw("=\"")
    value.withUTF8 { escape($0, inAttribute: true) }
    bytes.append(34)
  }

  private mutating func escape(_ text: UnsafeBufferPointer<UInt8>, inAttribute: Bool) {
    var (start, index) = (0, 0)
    while index < text.count {
      let byte = text[index]
      index += 1
      guard byte <= 62 || byte == 0xEF, byte != 32 else { continue }
      let end = index - 1
      let replacement: StaticString
      switch byte {
      case 38: replacement = "&amp;"
      case 60: replacement = "&lt;"
      case 62: replacement = "&gt;"
      case 13: replacement = "&#13;"
      case 34 where inAttribute: replacement = "&quot;"
      case 10 where inAttribute: replacement = "&#10;"
      case 9 where inAttribute: replacement = "&#9;"
      case 0...8, 11, 12, 14...31: (replacement, didReplace) = ("\u{FFFD}", true)
      case 0xEF where index + 1 < text.count && text[index] == 0xBF && text[index + 1] >= 0xBE:
        (replacement, didReplace, index) = ("\u{FFFD}", true, index + 2)
      default: continue
      }
      bytes += UnsafeBufferPointer(rebasing: text[start..<end])
      raw(replacement)
      start = index
    }
    bytes += UnsafeBufferPointer(rebasing: text[start...])
  }

  private mutating func closeEmpty() {
    raw("/>")
    isTagOpen = false
  }

  private mutating func newLine() {
    let indent: StaticString = ">\n                                "
    let (first, width) = (isTagOpen ? 0 : 1, min(max(depth, 0) * 2, 32))
    indent.withUTF8Buffer { bytes += UnsafeBufferPointer(rebasing: $0[first..<2 + width]) }
    isTagOpen = false
  }

  private func invalid(_ name: InternedName) -> TransferError {
    TransferError(.malformed, "'\(String(decoding: name.spelling, as: UTF8.self).excerpt)' is not an XML name")
  }
}

extension Unicode.Scalar {
  var isAllowedInXML: Bool {
    value >= 32 ? value != 0xFFFE && value != 0xFFFF : value == 9 || value == 10 || value == 13
  }
}

extension String {
  /// The text as a comment may hold it.
  var withoutDoubleHyphens: String {
    var result: [UInt8] = []
    for byte in utf8 { result += byte == 45 && result.last == 45 ? [32, 45] : [byte] }
    return String(decoding: result.last == 45 ? result + [32] : result, as: UTF8.self)
  }
}
