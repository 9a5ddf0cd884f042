@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXML

extension Detector {
  /// Makes a detector for documents that have the root element of an XML format.
  public init(_ type: ContentType, root format: XMLFormat) {
    self.init([type]) { format.rootAttributes(in: $0) == nil ? nil : type }
  }
}

extension Detector.Sample {
  /// The name of the element that the text starts with, after any declaration and comments.
  @_spi(Plugins) public var firstElementName: String? {
    var rest = text.drop(while: \.isBlank)
    while rest.first == .lessThan {
      let name = rest.dropFirst().prefix(while: \.continuesName)
      guard name.isEmpty else { return String(decoding: name, as: UTF8.self) }
      guard let end = XMLFormat.endOfRemark(in: rest) else { return nil }
      rest = rest[end...].drop(while: \.isBlank)
    }
    return nil
  }
}

extension XMLFormat {
  /// The attributes of the root element as they are spelled, such as `version` and `xmlns`, or `nil` if the sample is
  /// no document of this format. Junk before the root, such as a server's warning, is passed over.
  @_spi(Plugins) public func rootAttributes(in sample: Detector.Sample) -> [String: String]? {
    guard let tag = rootTag(in: sample.text) else { return nil }
    // Between the quotation marks, names and values alternate.
    let pieces = tag.split(omittingEmptySubsequences: false) { $0 == "\"" || $0 == "'" }
    var attributes: [String: String] = [:]
    for (before, value) in zip(pieces, pieces.dropFirst()) where before.trimmed.hasSuffix("=") {
      guard let name = before.split(whereSeparator: { $0.isWhitespace || $0 == "=" }).last.map(String.init) else {
        continue
      }
      attributes[name] = attributes[name] ?? value.trimmed
    }
    return attributes
  }

  private func rootTag(in text: [UInt8]) -> String? {
    var index = 0
    var sawJunk = false
    while index < text.count {
      guard text[index] == .lessThan else {
        sawJunk = sawJunk || !text[index].isBlank
        index += 1
        continue
      }
      let rest = text[index...]
      let name = rest.dropFirst().prefix(while: \.continuesName)
      if isRoot(name) {
        let tag = String(decoding: rest.prefix { $0 != .greaterThan }, as: UTF8.self)
        guard sawJunk else { return tag }
        return tag.contains("=") && Self.isMereJunk(upTo: index, in: text) ? tag : nil
      }
      if name.isEmpty {
        index = Self.endOfRemark(in: rest) ?? index + 1
      } else {
        sawJunk = true
        index += 1
      }
    }
    return nil
  }

  /// The index after the comment, the declaration or the DOCTYPE with which `text` starts.
  fileprivate static func endOfRemark(in text: ArraySlice<UInt8>) -> Int? {
    let isComment = text.starts(with: "<!--".utf8)
    var end = text.startIndex
    while let bracket = text.firstIndex(of: .greaterThan, from: end) {
      end = bracket + 1
      if !isComment || text[..<end].suffix("-->".utf8.count).elementsEqual("-->".utf8) { return end }
    }
    return nil
  }

  /// Tells a server's warning or a stray byte from another format that merely quotes this one.
  private static func isMereJunk(upTo root: Int, in text: [UInt8]) -> Bool {
    let mostLinesOfText = 32
    let junk = text[..<root]
    let type = TypeTree.system.type(of: Data(text))
    let isMarkup = type.conforms(to: .xml) || type.conforms(to: .html)
    let isText = type.isProse || type == .data
    let isShort = junk.split(whereSeparator: \.isLineEnd).count <= mostLinesOfText
    guard isMarkup || (isText && isShort), !junk.endsInsideQuotedCell else { return false }
    guard let declaration = junk.firstRange(of: Array("<?xml".utf8))?.lowerBound else {
      return documentMayFollow(junk)
    }
    let isOtherXML = junk[declaration...].count { $0 == .lessThan } > 1
    return !isOtherXML && documentMayFollow(junk[..<declaration])
  }

  /// Whether the last line of the junk is empty, markup, padding or a few stray bytes, and not words that lead to a quote.
  private static func documentMayFollow(_ junk: ArraySlice<UInt8>) -> Bool {
    let mostStrayBytes = 7
    let lineStart = junk.lastIndex(where: \.isLineEnd).map { $0 + 1 } ?? junk.startIndex
    let line = junk[lineStart...]
    let isMarkup = line.first == .lessThan && line.last == .greaterThan
    let isStray = junk.count <= mostStrayBytes && !line.contains(.colon)
    return line.isEmpty || line.last == .null || isMarkup || isStray
  }
}
