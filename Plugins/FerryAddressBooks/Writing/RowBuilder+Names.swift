@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

extension RowBuilder {
  private static let namePartCount: Int = 5

  /// Places the first whole name and the first name in parts.
  mutating func addNames(of card: Contact) {
    checkFurtherNames(in: card)
    var shown = card.formattedName
    var name = card.name ?? Contact.Name()
    // A directory knows an entry by its whole name.
    if shown == nil, layout.audience == .directory, name != Contact.Name() { shown = card.displayName }
    if let shown, !add(shown, as: .fullName) { fit(&name, to: shown, of: card) }
    addPart(name.prefix, as: .prefix)
    addPart(name.given, as: .given)
    addPart(name.middle, as: .middle)
    addPart(name.family, as: .family)
    addPart(name.suffix, as: .suffix)
  }

  private mutating func addPart(_ text: String, as part: Column.Part) {
    if !text.isEmpty, !add(text, as: part) { checkLater() }
  }

  /// A row has one name, and one cell for each of its parts.
  private mutating func checkFurtherNames(in card: Contact) {
    var wholeCount = 0
    var partedCount = 0
    for index in uses.indices {
      if uses[index].role == .fullName { wholeCount += 1 }
      guard uses[index].role == .nameParts else { continue }
      partedCount += 1
      let value = card.properties[index].escapedValue.utf8
      if value.contains(.comma) || value.count(where: { $0 == .semicolon }) >= Self.namePartCount { checkLater() }
    }
    if wholeCount > 1 || partedCount > 1 { checkLater() }
  }

  /// Makes the parts say as much of the whole name as they can, for a layout that has no column for that.
  private mutating func fit(_ name: inout Contact.Name, to shown: String, of card: Contact) {
    guard name != Contact.Name() else {
      // A card without a person's name is shown by what else it has, which is no first name.
      let standIn = card.organization.first?.nonBlank ?? card.emails.first?.value ?? card.phones.first?.value
      if shown != standIn { name.given = shown }
      return
    }
    let parts = [name.prefix, name.given, name.middle, name.family, name.suffix]
    guard shown != parts.filter({ !$0.isEmpty }).joined(separator: " ") else { return }
    checkLater()
    // A directory may have the given name only in the whole one.
    let hasOnlyFamily = name.given.isEmpty && name.prefix.isEmpty && name.middle.isEmpty && !name.family.isEmpty
    if hasOnlyFamily, shown.hasSuffix(" " + name.family) { name.given = String(shown.dropLast(name.family.count + 1)) }
  }
}
