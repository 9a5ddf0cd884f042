@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

// Salvaging leaves out the damaged child of a container, and goes on at the next record or container.
extension Mender {
  /// What salvaging keeps track of.
  struct Salvage {
    /// The outermost open element that is no container. Its output waits until it is known to be whole.
    var child: (level: Int, outputOffset: Int, line: Int)?
    /// Whether the input is being passed over, up to a place from which it can be read again.
    var isSkipping: Bool = false
    /// Whether the open child has been found to have its end tag.
    var isChildClosed: Bool = false
    /// Whether a child has been found to lack it. The file is then damaged for certain, and none is looked for again.
    var hasUnclosedChild: Bool = false
  }

  /// How much input a start tag may need before it counts as damaged.
  private static let longestTag: Int = 1 << 16
  private static let longestName: Int = 200
  /// How far ahead an end tag is looked for.
  private static let longestChild: Int = 1 << 24

  /// Does what ``content(_:)`` does for one tag or one stretch of text, and gets past any damage there.
  mutating func salvageContent(_ bytes: Bytes) throws -> Bool {
    guard salvage?.isSkipping == false else { return skipToSoundTag(bytes) }
    do {
      defer { if let child = salvage?.child, open.count <= child.level { salvage?.child = nil } }
      return try salvage?.child == nil ? containerContent(bytes) : childContent(bytes)
    } catch let damage as TransferError where damage.code == .malformed {
      let wasInChild = salvage?.child != nil
      copy(bytes, upTo: position)
      try leaveOutChild(because: damage)
      // After a child, the tag at fault may well be the sound start of the next.
      if !wasInChild { omit(bytes, position..<position + 1) }
      salvage?.isSkipping = true
      return true
    }
  }

  /// Ends a file that is cut off, unless the transfer is not salvaging.
  mutating func closeCutFile(because damage: TransferError) throws {
    try leaveOutChild(because: damage)
    insert(closingTags(downTo: 0))
  }

  /// Checks a start tag more closely than libxml2 could recover from. Returns `false` if it needs more input.
  mutating func admitStartTag(_ bytes: Bytes) throws -> Bool {
    let name = position + 1..<bytes.nameEnd(from: position + 1)
    var names = [Array(bytes[name])]
    guard Self.endOfAttributes(bytes, from: name.upperBound, name: { names.append(Array($0)) }) != nil else {
      guard isAtEnd || bytes.count - position > Self.longestTag else { return false }
      throw damage("the tag <\(bytes.excerpt(name))> is garbled")
    }
    guard names.allSatisfy(Self.isQualifiedName), Set(names.dropFirst()).count == names.count - 1 else {
      throw damage("the tag <\(bytes.excerpt(name))> has a bad or a repeated name")
    }
    if let child = salvage?.child {
      guard salvage?.isChildClosed == false, isLandmark(bytes, name) else { return true }
      // A sound file may have such a name inside another element, as TCX has <Courses> inside <Folders>.
      guard let isClosed = hasEndTag(at: child.level, bytes) else { return false }
      salvage?.isChildClosed = isClosed
      salvage?.hasUnclosedChild = !isClosed
      guard !isClosed else { return true }
      throw damage("<\(self.name(at: child.level).string.excerpt)> is not closed")
    }
    guard !format.containers.contains(localName(bytes, name)) else { return true }
    let child = (open.count, outputOffset(of: position), line(at: position))
    salvage?.child = child
    salvage?.isChildClosed = false
    return true
  }

  /// Whether an open element is closed further on, or `nil` if it takes more input to tell.
  private func hasEndTag(at level: Int, _ bytes: Bytes) -> Bool? {
    guard salvage?.hasUnclosedChild == false else { return false }
    let wanted = name(at: level)
    var depth = (level..<open.count).count { name(at: $0).elementsEqual(wanted) }
    var index = position
    while let start = bytes.firstIndex(of: .lessThan, from: index),
      let end = bytes.firstIndex(of: .greaterThan, from: start)
    {
      index = end
      let isClosing = bytes[start + 1] == .slash
      let nameStart = start + (isClosing ? 2 : 1)
      guard bytes[end - 1] != .slash, bytes[nameStart..<bytes.nameEnd(from: nameStart)].elementsEqual(wanted) else {
        continue
      }
      depth += isClosing ? -1 : 1
      if depth == 0 { return true }
    }
    let hasSeenEnough = isAtEnd || bytes.count - position > min(Self.longestChild, limits.size / 2)
    return hasSeenEnough ? false : nil
  }

  private mutating func childContent(_ bytes: Bytes) throws -> Bool {
    position = bytes.firstIndex(from: position) { Self.special(in: $0) }
    return try position == bytes.count || special(bytes)
  }

  private mutating func containerContent(_ bytes: Bytes) throws -> Bool {
    position = bytes.blanksEnd(from: position)
    guard position < bytes.count else { return true }
    guard position + Self.longestName <= bytes.count || isAtEnd else { return false }
    guard bytes[position] == .lessThan else {
      throw damage("'\(bytes.excerpt(position..<bytes.count).prefix { $0 != "<" }.trimmed)' stands between elements")
    }
    let isClosing = bytes.has("</", at: position)
    let start = position + (isClosing ? 2 : 1)
    let name = bytes[start..<bytes.nameEnd(from: start)]
    let outerLevel = (0..<open.count).last { self.name(at: $0).elementsEqual(name) }
    var keptOpen: Int?
    if isClosing {
      // An end tag closes what is still open inside its element.
      keptOpen = outerLevel.map { $0 + 1 }
    } else if outerLevel == 0 {
      // A further root starts a further document.
      keptOpen = 0
    }
    guard let keptOpen, keptOpen < open.count else { return try markup(bytes) }
    try context.salvage(damage("<\(self.name(at: open.count - 1).string.excerpt)> is not closed"))
    replace(bytes, position..<position, with: closingTags(downTo: keptOpen))
    return true
  }

  private mutating func skipToSoundTag(_ bytes: Bytes) -> Bool {
    omit(bytes, position..<bytes.firstIndex(from: position) { $0.equal(.lessThan) })
    guard position < bytes.count else { return true }
    guard position + Self.longestName <= bytes.count || isAtEnd else { return false }
    let isClosing = bytes.has("</", at: position)
    let start = position + (isClosing ? 2 : 1)
    let name = start..<bytes.nameEnd(from: start)
    let isOpen = (0..<open.count).contains { self.name(at: $0).elementsEqual(bytes[name]) }
    if isClosing ? isOpen : isLandmark(bytes, name) {
      salvage?.isSkipping = false
    } else {
      omit(bytes, position..<position + 1)
    }
    return true
  }

  private mutating func leaveOutChild(because damage: TransferError) throws {
    var damage = damage
    guard let child = salvage?.child else { return try context.salvage(damage) }
    damage.message += ", so the <\(name(at: child.level).string.excerpt)> of line \(child.line) was left out"
    try context.salvage(damage)
    discardOutput(from: child.outputOffset)
    while open.count > child.level { closeElement() }
    salvage?.child = nil
    isInCDATA = false
    isLiteral = false
  }

  /// Closes open elements until `count` are left, and gives their end tags.
  private mutating func closingTags(downTo count: Int) -> String {
    var tags = ""
    while open.count > count {
      tags += "</\(name(at: open.count - 1).string)>"
      closeElement()
    }
    return tags
  }

  /// Whether a name is that of a record or a container, and not of an extension that is called the same.
  private func isLandmark(_ bytes: Bytes, _ name: Range<Int>) -> Bool {
    let local = localName(bytes, name)
    let rootPrefix = self.name(at: 0).dropLast(format.root.utf8.count)
    return bytes[name].dropLast(local.utf8.count).elementsEqual(rootPrefix)
      && (format.recordElements.contains(local) || format.containers.contains(local))
  }

  private func localName(_ bytes: Bytes, _ name: Range<Int>) -> String {
    String(decoding: bytes[name].split(separator: .colon).last ?? bytes[name], as: UTF8.self)
  }

  private static func isQualifiedName(_ name: [UInt8]) -> Bool {
    let localStart = name.firstIndex(of: .colon).map { $0 + 1 } ?? name.startIndex
    let local = name[localStart...]
    guard name.first?.startsName == true, local.first?.startsName == true, !local.contains(.colon) else { return false }
    return name.allSatisfy(\.isASCII) || String(decoding: name, as: UTF8.self).allSatisfy { $0.isASCII || $0.isLetter }
  }

  private mutating func damage(_ message: String) -> TransferError {
    TransferError(.malformed, message, line: line(at: position))
  }
}
