@_spi(Plugins) import FerryKit

extension Contact.Property {
  /// How a value is escaped.
  enum Syntax {
    case text, list, structured, uri, binary
    /// Not known, so its escapes are left alone.
    case unknown
  }

  /// All of a property but its value. The properties of a file share a few of these.
  final class Head: Sendable {
    static let syntaxes: [String: Syntax] = {
      let names: KeyValuePairs<Syntax, String> = [
        .text: "FN NOTE TITLE ROLE EMAIL TEL LABEL MAILER NAME PRODID SORT-STRING CLASS KIND XML",
        .list: "NICKNAME CATEGORIES", .structured: "N ADR ORG GENDER CLIENTPIDMAP",
        .uri: "URL SOURCE PHOTO LOGO SOUND KEY IMPP MEMBER RELATED FBURL CALURI CALADRURI",
      ]
      return Dictionary(
        uniqueKeysWithValues: names.flatMap { syntax, list in list.split(separator: " ").map { (String($0), syntax) } })
    }()

    /// The heads of the properties that a card of a gist has.
    static let formattedName: Head = Head("FN", parameters: [], group: nil)
    static let nameParts: Head = Head("N", parameters: [], group: nil)
    static let position: Head = Head("GEO", parameters: [], group: nil)

    let group: String?
    /// The group in upper case.
    let groupKey: String?
    let name: String
    let key: String
    let parameters: [Contact.Parameter]
    /// The values of `TYPE`, in lower case.
    let types: [String]
    let syntax: Syntax
    /// The facet of the properties of this name, if they have one of their own.
    let facet: Facet?
    /// Whether that is one of a gist, which has room for one value of it.
    let hasCommonFacet: Bool
    /// What its types say that it is for.
    let label: String?
    /// Whether some version has another property for the same.
    let hasOtherSpellings: Bool
    /// How many components the value must have, if that is fixed.
    let componentCount: Int

    init(_ name: String, parameters: [Contact.Parameter], group: String?) {
      let key = name.asciiUppercased
      self.key = key
      self.name = key.hasPrefix("X-") ? name : key
      self.parameters = parameters
      self.group = group
      groupKey = group?.asciiUppercased
      var types: [String] = []
      for parameter in parameters where parameter.name == "TYPE" {
        types += parameter.values.lazy.map(\.asciiLowercased)
      }
      self.types = types
      label = Contact.label(ofTypes: types, among: parameters)
      facet = Contact.facetOfProperty[key]
      hasCommonFacet = facet.map(Gist.commonFacets.contains) ?? false
      hasOtherSpellings = Contact.Property.respelledKeys.contains(key)
      componentCount =
        switch key {
        case "N": 5
        case "ADR": 7
        default: 0
        }
      func has(_ name: String, _ value: String) -> Bool {
        parameters.contains { $0.name == name && $0.values.contains { $0.asciiLowercased == value } }
      }
      // Japanese phones give the reading of a name as a sound, in the parts of a name.
      let isReadingOfName = key == "SOUND" && has("TYPE", "x-irmc-n")
      let usual = isReadingOfName ? .structured : Self.syntaxes[key] ?? .unknown
      if has("ENCODING", "b") {
        syntax = .binary
      } else if usual == .structured || usual == .list {
        syntax = usual
      } else if has("VALUE", "uri") || has("VALUE", "url") {
        syntax = .uri
      } else {
        // An extension's text may be a list or have components, which its escapes show.
        syntax = has("VALUE", "text") && !key.hasPrefix("X-") ? .text : usual
      }
    }

    /// Whether a comma parts items.
    var hasLists: Bool { syntax == .list || componentCount > 0 }
  }
}
