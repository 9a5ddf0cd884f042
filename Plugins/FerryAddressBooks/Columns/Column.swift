@_spi(Plugins) import FerryKit

/// What a column of a table, or an attribute of LDIF, holds.
struct Column: Hashable {
  /// The things of which a contact may have several, each with a label.
  enum Kind: Int, CaseIterable {
    case phone, email, link, address, relation, event, messenger, custom
  }

  enum Part: Hashable {
    case fullName, prefix, given, middle, family, secondFamily, suffix, nicknames
    case company, department, jobTitle, note, categories, identifier, photo
    case birthday, birthYear, birthMonth, dayOfBirth, anniversary
    case position, latitude, longitude
    case value(Kind)
    case label(Kind)
    /// A messenger's service, or what Outlook shows for an e-mail address.
    case detail(Kind)
    case street, houseNumber, secondStreet, thirdStreet, box, city, region, postalCode, country
    /// A column such as `Home` or `Emergency phone`, which holds a phone number if it looks like one.
    case possiblePhone
    /// A column such as `Parent's e-mail`, which holds an address if it looks like one.
    case possibleEmail
    /// A setting of Outlook's, which mostly holds a word for nothing.
    case setting
    /// A property of vCard's, spelled as in a card.
    case property(String)
    /// Anything else, which a card keeps under the heading.
    case unknown

    /// In the order of the components of `ADR`.
    static let ofAddress: [Part] = [.box, .secondStreet, .street, .city, .region, .postalCode, .country]
  }

  var part: Part
  /// What the heading says that the value is for, in the words of `Contact.Labeled`.
  var label: String?
  /// Which of several with that label it is.
  var number: Int = 1
  var heading: String = ""

  /// The kind of the block that it is in, together with the columns of the same label and number.
  var kind: Kind? {
    switch part {
    case .value(let kind), .label(let kind), .detail(let kind): kind
    case .street, .houseNumber, .secondStreet, .thirdStreet, .box, .city, .region, .postalCode, .country: .address
    default: nil
    }
  }
}

/// How a card keeps a value that Ferry does not know: `X-SHOE-SIZE;X-COLUMN=Shoe size:42`.
enum KeptColumn {
  static let parameter: String = "X-COLUMN"

  static func propertyName(for heading: String) -> String {
    let words = heading.asciiUppercased.utf8.split { !$0.isASCIILetter && !$0.isASCIIDigit }
    return "X-" + (words.map { String(decoding: $0, as: UTF8.self) }.joined(separator: "-").nonBlank ?? "COLUMN")
  }

  static func property(for heading: String) -> Contact.Property {
    Contact.Property(propertyName(for: heading), parameters: [Contact.Parameter(parameter, [heading])], text: "")
  }
}
