@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

// Each of these returns whether the date has found room.
extension RowBuilder {
  mutating func addBirthday(_ property: Contact.Property) -> Bool {
    guard let day = day(of: property) else {
      // An importer would make nothing of `about 1900`, but people do.
      checkLater()
      return layout.audience == .spreadsheet && add(property.text, as: .birthday)
    }
    guard layout.singles[.birthMonth] != nil else { return add(day, as: .birthday) }
    let hasYear = day.year.map { add(String($0), as: .birthYear) } ?? true
    return hasYear && add(String(day.month), as: .birthMonth) && add(String(day.day), as: .dayOfBirth)
  }

  mutating func addAnniversary(_ property: Contact.Property, in card: Contact) -> Bool {
    // Some servers spell an anniversary in Apple's way too, and a row says it once.
    let isRepeat = uses.indices.contains { index in
      uses[index].role == .block(.event) && card.properties[index].text == property.text
        && groups[uses[index]]?.label?.asciiLowercased == "anniversary"
    }
    guard !isRepeat else { return false }
    guard let day = day(of: property) else { return addOther(property) }
    return add(day, as: .anniversary) || addValue(day.description, of: .event, label: "Anniversary")
  }

  mutating func addEvent(_ property: Contact.Property, label: String?, isPreferred: Bool) -> Bool {
    guard let day = day(of: property) else { return false }
    if addValue(day.description, of: .event, label: label, isPreferred: isPreferred) { return true }
    return label?.asciiLowercased == "anniversary" && add(day, as: .anniversary)
  }

  /// A row has no room for the time of a day.
  private mutating func day(of property: Contact.Property) -> Contact.Day? {
    if property.escapedValue.utf8.contains(UInt8(ascii: "T")) { checkLater() }
    return Contact.Day(property)
  }

  private mutating func add(_ day: Contact.Day, as part: Column.Part) -> Bool {
    // Outlook has no day without a year, and no blocks of events.
    guard day.year != nil || layout.hasSlots(for: .event) else { return false }
    return add(day.description, as: part)
  }
}
