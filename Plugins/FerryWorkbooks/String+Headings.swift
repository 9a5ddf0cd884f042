@_spi(Plugins) import FerryKit

// Digits under some headings are no numbers: their zeros and signs matter, and nobody adds them up.
extension String {
  private static let phoneWords: Set<Substring> = [
    "phone", "phones", "telephone", "tel", "mobile", "cell", "fax", "pager", "whatsapp", "telefon", "telefonnummer",
    "rufnummer", "handy", "mobil", "mobiltelefon", "téléphone", "portable", "teléfono", "telefono", "móvil", "celular",
  ]
  private static let codeWords: Set<Substring> = [
    "zip", "zipcode", "postcode", "postal", "plz", "postleitzahl", "box", "name", "nickname", "title", "code", "uid",
    "street", "notes", "description", "hint", "label", "folder",
  ]

  private static let linkWords: Set<Substring> = [
    "link", "url", "website", "homepage", "webseite", "web", "lien", "enlace",
  ]
  private static let birthdayWords: Set<Substring> = [
    "birthday", "birth", "birthdate", "dob", "geburtstag", "geburtsdatum", "anniversaire", "naissance", "cumpleaños",
    "born", "bday", "geb", "geboren", "nacimiento",
  ]

  /// Whether this heads a column of web addresses.
  var headsLinks: Bool { words.contains(where: Self.linkWords.contains) }

  /// Whether this heads a column of birthdays, whose years people often do not know.
  var headsBirthdays: Bool { words.contains(where: Self.birthdayWords.contains) }

  /// Whether this heads a column of phone numbers.
  var headsPhones: Bool { words.contains(where: Self.phoneWords.contains) }

  /// Whether this heads a column of text, whatever its cells look like.
  var headsText: Bool { headsPhones || words.contains(where: Self.codeWords.contains) }

  private var words: [Substring] {
    let longestHeading = 40
    return isLonger(than: longestHeading) ? [] : lowercased().split { !$0.isLetter }
  }
}
