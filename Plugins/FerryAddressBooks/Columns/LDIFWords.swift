@_spi(Plugins) import FerryKit

/// The words to which LDIF and directories give a meaning. All are in lower case.
enum LDIFWords {
  /// What stands before a heading that would otherwise be one of them.
  static let markOfOwn: String = "x-"

  /// The columns of the attributes that Ferry knows, under each of their names.
  static let columns: [String: Column] = Dictionary(
    uniqueKeysWithValues: zip(Vocabulary.attributes, Layout.ldif.columns).flatMap { attribute, column in
      attribute.key.split(separator: "/").map { ($0.asciiLowercased, column) }
    })

  /// Those that tell an importer what to do, or that give an entry its kind, its members or its rights.
  private static let directives: Set<String> = [
    "dn", "changetype", "control", "version", "add", "delete", "replace", "increment", "newrdn", "deleteoldrdn",
    "newsuperior", "include", "search", "result", "ref", "objectclass", "structuralobjectclass", "member",
    "uniquemember", "memberof", "memberuid", "memberurl", "aci", "acl", "olcaccess", "aliasedobjectname",
    "distinguishedname", "entrydn", "useraccountcontrol", "nsroledn",
  ]
  /// Those that Ferry reads in a way of their own.
  private static let specialAttributes: Set<String> = [
    "jpegphoto", "thumbnailphoto", "postaladdress", "homepostaladdress", "modifytimestamp",
  ]
  private static let secretEndings: [String] = [
    "password", "passwordhistory", "pwd", "pwdhistory", "principalkey", "pkcs12", "secret", "supplementalcredentials",
  ]

  /// Whether a column's heading must not become an attribute as it is.
  static func isTaken(_ heading: String) -> Bool {
    let name = String(heading.asciiLowercased.prefix { $0 != ";" })
    // With an option, as in `cn;lang-de`, a known attribute is read as one of its own.
    let isRead = columns[heading.asciiLowercased] != nil || specialAttributes.contains(heading.asciiLowercased)
    return isRead || directives.contains(name) || isSecret(name)
  }

  static func isSecret(_ attribute: String) -> Bool {
    var name = attribute.asciiLowercased
    if let options = name.utf8.firstIndex(of: .semicolon) { name = String(name[..<options]) }
    return secretEndings.contains { name.hasSuffix($0) } && !name.hasPrefix(markOfOwn)
  }
}

extension String {
  /// The text as a value in a distinguished name (RFC 4514).
  var escapedForDirectory: String {
    guard containsByte(where: { $0.isOne(of: ##",+"\<>;=#"##) }) || trimmed != self else { return self }
    var escaped = ""
    for (index, scalar) in unicodeScalars.enumerated() {
      if scalar.isOne(of: #",+"\<>;="#) || (index == 0 && scalar.isOne(of: "# ")) { escaped += "\\" }
      escaped.unicodeScalars.append(scalar)
    }
    return escaped.hasSuffix(" ") && count > 1 ? escaped.dropLast() + "\\ " : escaped
  }
}
