@_spi(Plugins) import FerryKit

/// An entry as its file had it, which a card remembers so that LDIF gets it back with only what an edit has changed.
struct LDIFEntry: Sendable {
  struct Attribute: Hashable, Sendable {
    let name: String
    let value: String
    /// The bytes of a value in base64.
    var data: Data?
    /// Whether the value is the address of a file that has it.
    var isReference: Bool = false

    /// Whether it names a member of a group.
    var isMember: Bool { ["member", "uniquemember"].contains(name.asciiLowercased) }

    /// Whether it is the directory's own, a secret, or a file's address.
    var goesOnNoCard: Bool {
      let ofDirectory = ["dn", "objectclass", "changetype"]
      return isReference || isMember || LDIFWords.isSecret(name) || ofDirectory.contains(name.asciiLowercased)
    }

    /// The value, if it is text.
    var text: String? { data.map { String(validating: $0, as: UTF8.self) } ?? value }
  }

  var attributes: [Attribute]
  /// Its lines as they stood, with the comments around them, if LDIF is to be written.
  var lines: [String] = []

  /// The name by which the directory, and any group, knows it.
  var distinguishedName: String? { attributes.first { $0.name.asciiLowercased == "dn" }?.text }

  /// What kind of change it is, if it is no entry.
  var change: String? { values(of: "changetype").first { $0.asciiLowercased != "add" } }

  var isGroup: Bool { classes.contains { $0.hasPrefix("group") || $0.hasSuffix("group") } }

  /// Whether it is a person or a group, and not a folder, a machine or another thing that a directory has.
  var isContact: Bool {
    let classes = classes
    guard !classes.isEmpty else { return attributes.contains { LDIFWords.columns[$0.name.asciiLowercased] != nil } }
    guard !classes.contains("computer") else { return false }
    let isPerson = classes.contains { kind in
      ["person", "user", "contact", "account"].contains(where: kind.containsBytes)
    }
    return isPerson || isGroup || !values(of: "sn").isEmpty || !values(of: "givenname").isEmpty
  }

  /// Its kinds in lower case, but for the one that every entry has.
  var classes: [String] { values(of: "objectclass").map(\.asciiLowercased).filter { $0 != "top" } }

  /// The name that Thunderbird gives a card's entry.
  static func name(for card: Contact) -> String {
    let email = card.kind == .group ? nil : card.emails.first?.value
    let parts = [("cn", card.displayName?.nonBlank), ("mail", email)]
    return parts.compactMap { key, value in value.map { "\(key)=\($0.escapedForDirectory)" } }.joined(separator: ",")
  }

  /// The classes that Thunderbird gives a card's entry.
  static func classes(for card: Contact) -> [String] {
    if card.kind == .group { return ["top", "groupOfNames"] }
    return ["top", "person", "organizationalPerson", "inetOrgPerson", "mozillaAbPersonAlpha"]
  }

  /// Reports its name and its classes, unless a new entry for its card would have the same.
  func reportPlaceInDirectory(beyond card: Contact, to context: HandlerContext) {
    func report(_ kind: Loss.Kind, _ name: String, _ text: String) {
      let field = RecordField(name, .contactOther, .text(text), title: "'\(name)'")
      context.report(kind, field, "the entry is not written as it was")
    }

    if let distinguishedName, distinguishedName != Self.name(for: card) { report(.dropped, "dn", distinguishedName) }
    let own = Set(values(of: "objectclass").map(\.asciiLowercased))
    let usual = Set(Self.classes(for: card).map(\.asciiLowercased))
    guard !own.isEmpty, own != usual else { return }
    report(own.isSubset(of: usual) ? .approximated : .dropped, "objectClass", own.sorted().joined(separator: ", "))
  }

  /// Reports its members' whole names, of which a card keeps the address alone.
  ///
  /// That is for comparing only. A conversion has the rest on the members' own cards.
  func reportMemberNames(to context: HandlerContext) {
    for member in attributes where member.isMember {
      let name = RecordField.Value.text(member.text ?? "")
      context.report(.dropped, RecordField(member.name, .contactOther, name, title: "'\(member.name)'"), "")
    }
  }

  func values(of name: String) -> [String] {
    let length = name.utf8.count
    let own = attributes.indices.filter { index in
      attributes[index].name.utf8.count == length && attributes[index].name.startsIgnoringCase(with: name)
    }
    return own.compactMap { attributes[$0].text }
  }

  /// Replaces the attributes that stand for some values with others. The rest stay where and as they are.
  mutating func replace(_ old: [Attribute], with new: [Attribute], namesakes: (String) -> [String]) {
    let (wasThere, isWanted) = (Set(old), Set(new))
    var added = new.filter { !wasThere.contains($0) }
    let positions = Dictionary(grouping: attributes.indices) { attributes[$0].name.asciiLowercased }
    // What goes leaves a gap until the end, so that the positions hold.
    var kept: [Attribute?] = attributes
    for gone in old where !isWanted.contains(gone) {
      let own = namesakes(gone.name).flatMap { positions[$0] ?? [] }.filter { kept[$0] != nil }.sorted()
      // A second address has an attribute of its own in Thunderbird's layout, and is just another `mail` in a directory.
      let exact =
        own.first { kept[$0]?.text?.trimmed == gone.text }
        ?? (own.isEmpty ? kept.firstIndex { $0?.goesOnNoCard == false && $0?.text?.trimmed == gone.text } : nil)
      // A number, such as a birthday's month, may have been spelled otherwise.
      guard let index = exact ?? own.first else { continue }
      let successor = added.firstIndex { $0.name == gone.name }.map { added.remove(at: $0) }
      kept[index] = successor.map { Attribute(name: attributes[index].name, value: $0.value, data: $0.data) }
    }
    attributes = kept.compactMap(\.self) + added
  }
}
