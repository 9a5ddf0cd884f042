@_spi(Plugins) import FerryKit

/// Reads a contact from each person of LDIF (RFC 2849), and a group from each mailing list.
///
/// On the way to LDIF, every other entry travels as a card too, so that a rewrite loses nothing.
struct LDIFReader {
  private typealias Attribute = LDIFEntry.Attribute

  /// A line with those that continue it.
  private struct Line {
    var text: String
    let number: Int
    /// Where it starts among the lines that its entry keeps.
    let start: Int
  }

  private let context: HandlerContext
  private let isRewriting: Bool
  private var builder: LDIFCardBuilder
  private var entry: LDIFEntry = LDIFEntry(attributes: [])
  /// The line that is being unfolded.
  private var line: Line?
  /// The number of the line on which the entry starts.
  private var entryLine: Int?
  /// In a rewrite, a card waits for the next, since the file's last lines may belong to no entry.
  private var held: (card: Contact, entry: LDIFEntry, line: Int)?

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    var reader = LDIFReader(
      context: context, isRewriting: context.staysInFormat, builder: LDIFCardBuilder(context: context))
    do {
      try source.forEachLine(context) { try reader.take($0, emit) }
      try reader.endLine()
      try reader.endEntry(emit)
    } catch let damage as TransferError where damage.code == .malformed {
      try reader.release(emit)
      throw damage
    }
    if !reader.entry.lines.isEmpty { reader.held?.entry.lines += [""] + reader.entry.lines }
    try reader.release(emit)
  }

  private mutating func take(_ text: String, _ emit: (Contact) throws -> Void) throws {
    if text.hasPrefix(" "), line != nil {
      line?.text += Substring(text.utf8.dropFirst())
      try context.check(line?.text.utf8.count ?? 0, against: .valueSize)
    } else {
      let number = context.location.line ?? 1
      try endLine()
      // Files that were joined may lack the empty line between two entries.
      if text.nonBlank == nil || text.startsIgnoringCase(with: "dn:") { try endEntry(emit) }
      if text.nonBlank != nil { line = Line(text: text, number: number, start: entry.lines.count) }
    }
    if isRewriting, text.nonBlank != nil || !entry.lines.isEmpty { entry.lines.append(text) }
  }

  private mutating func endLine() throws {
    guard let line = line.take(), !line.text.hasPrefix("#") else { return }
    let text = line.text
    guard let (name, rest) = text.parted(at: ":"), !name.isEmpty, !name.containsByte(where: { $0 == .space }) else {
      if text.trimmed == "-" { return }
      return try leaveOut(line, because: "'\(text.excerpt)' is no attribute of LDIF")
    }
    guard name.asciiLowercased != "version" || !entry.attributes.isEmpty else { return }
    entryLine = entryLine ?? line.number
    try context.check(entry.attributes.count + 1, against: .recordValues)
    /// What follows a mark that says how the value is given.
    var marked: String { Substring(rest.utf8.dropFirst()).trimmed }
    switch rest.utf8.first {
    case UInt8.colon:
      guard let data = Data(base64Encoded: marked) else {
        return try leaveOut(line, because: "the value of '\(name.excerpt)' is not base64")
      }
      entry.attributes.append(Attribute(name: name, value: "", data: data))
    case UInt8.lessThan:
      entry.attributes.append(Attribute(name: name, value: marked, isReference: true))
    default:
      entry.attributes.append(Attribute(name: name, value: rest.trimmed))
    }
  }

  /// Meets a damaged line, which a rewrite must not repeat.
  private mutating func leaveOut(_ line: Line, because message: String) throws {
    try context.salvage(TransferError(.malformed, message, line: line.number))
    entry.lines.removeSubrange(line.start...)
  }

  private mutating func endEntry(_ emit: (Contact) throws -> Void) throws {
    guard let start = entryLine.take() else { return }
    let current = context.location.line
    defer { context.location.line = current }
    context.location.line = start
    if entry.distinguishedName == nil, let result = entry.values(of: "result").first {
      // ldapsearch ends with how its search went.
      if !result.hasPrefix("0") { context.report(.skipped, .damage, "the search ended early: \(result.excerpt)") }
      entry.attributes = []
      return
    }
    let whole = entry
    entry = LDIFEntry(attributes: [])
    try release(emit)
    context.location.line = start
    guard var card = try card(of: whole) else { return }
    guard isRewriting else {
      card.remember(whole)
      return try emit(card)
    }
    held = (card, whole, start)
  }

  private mutating func card(of entry: LDIFEntry) throws -> Contact? {
    guard entry.change != nil || !entry.isContact else { return try context.doubting { try builder.card(of: entry) } }
    let name = entry.distinguishedName ?? ""
    guard !isRewriting else {
      let text = entry.attributes.map { "\($0.name): \($0.data?.base64EncodedString() ?? $0.value)" }
      var card = Contact(formattedName: name)
      card.properties.append(Contact.Property("NOTE", text: text.joined(separator: "\n")))
      return card
    }
    let kind = entry.values(of: "objectclass").last { $0.asciiLowercased != "top" }.map { " (\($0.excerpt))" } ?? ""
    let reason = entry.change.map { "it is a change ('\($0.excerpt)'), and no entry" } ?? "it is no person\(kind)"
    context.report(.skipped, .record, "'\(name.excerpt)': \(reason)")
    return nil
  }

  private mutating func release(_ emit: (Contact) throws -> Void) throws {
    guard var ready = held.take() else { return }
    while ready.entry.lines.last?.isEmpty == true { ready.entry.lines.removeLast() }
    ready.card.remember(ready.entry)
    context.location.line = ready.line
    context.doubting { ready.entry.reportPlaceInDirectory(beyond: ready.card, to: context) }
    if context.comparesOneFormat { context.doubting { ready.entry.reportMemberNames(to: context) } }
    try emit(ready.card)
  }
}
