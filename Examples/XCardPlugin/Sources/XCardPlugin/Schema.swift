import FerryXMLKit

/// What RFC 6350 and RFC 6351 say of properties and parameters. All names are in lower case, as xCard has them.
enum Schema {
  static let namespace: String = "urn:ietf:params:xml:ns:vcard-4.0"
  static let format: XMLFormat = XMLFormat(root: "vcards", textElements: ["text"], recordElements: ["vcard"])

  /// The elements for the components of each structured property.
  static let components: [String: [String]] = [
    "n": ["surname", "given", "additional", "prefix", "suffix"],
    "adr": ["pobox", "ext", "street", "locality", "region", "code", "country"],
    "gender": ["sex", "identity"],
    "clientpidmap": ["sourceid", "uri"],
  ]

  static let valueTypes: Set<String> = [
    "text", "uri", "date", "time", "date-time", "timestamp", "boolean", "integer", "float", "utc-offset",
    "language-tag", "unknown",
  ]

  /// The standard parameters with their types, in the order in which the schema wants them.
  static let parameters: KeyValuePairs<String, String> = [
    "language": "language-tag", "altid": "text", "pid": "text", "pref": "integer", "type": "text", "mediatype": "text",
    "calscale": "text", "sort-as": "text", "geo": "uri", "tz": "text", "label": "text",
  ]

  /// What vCard calls a value that xCard has as a `date`, a `time` or a `date-time`.
  static let anyDate: String = "date-and-or-time"

  /// The type of a property's value where no `VALUE` parameter says otherwise.
  static func defaultType(of property: String) -> String {
    switch property {
    case "kind", "fn", "nickname", "tel", "email", "tz", "title", "role", "org", "categories", "note", "prodid", "xml":
      "text"
    case "source", "photo", "impp", "geo", "logo", "member", "related", "sound", "uid", "url", "key", "fburl",
      "caladruri", "caluri":
      "uri"
    case "bday", "anniversary": anyDate
    case "rev": "timestamp"
    case "lang": "language-tag"
    default: "unknown"
    }
  }
}
