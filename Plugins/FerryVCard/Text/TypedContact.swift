import FerryKit

/// Contact details as lines of text, such as `Phone (work): +1 202 555 0100`, in both directions.
struct TypedContact {
  private static let phoneWords: [String: String] = [
    "phone": "", "tel": "", "t": "", "telephone": "", "telefon": "", "m": "cell", "mobil": "cell", "handy": "cell",
    "mobile": "cell", "cell": "cell", "fax": "fax", "home": "home",
    "work": "work", "p": "", "ph": "", "direct": "", "d": "", "o": "work", "office": "work", "mob": "cell", "c": "cell",
    "f": "fax", "tél": "", "teléfono": "", "móvil": "cell", "portable": "cell",
  ]
  private static let mailWords: Set<String> = ["e", "email", "e-mail", "mail", "w", "web"]
  /// What parts the details on one line of a signature.
  private static let dividers: String = "|¦•·∙‖\t"

  private(set) var contact: Contact = Contact()
  /// What stood between details on their line, and is none itself.
  private(set) var remarks: [String] = []

  static func hasDetails(_ line: String) -> Bool {
    var typed = TypedContact()
    return typed.take(line)
  }

  static func lines(of contact: Contact) -> [String] {
    func line(_ word: String, _ label: String?, _ value: String) -> String {
      "\(word)\(label.map { " (\($0))" } ?? ""): \(value)".lines.joined(separator: " ")
    }
    let organizations = contact.properties.filter { $0.key == "ORG" && !$0.isEmpty }.map {
      $0.components.compactMap { $0.joined(separator: ",").nonBlank }
    }
    let labels = contact.properties.filter { $0.key == "LABEL" || $0.key == "ADR" }.flatMap {
      $0.key == "ADR" ? $0["LABEL"] : [$0.text]
    }
    let addresses = contact.addresses.filter { !$0.value.description.isEmpty }
    let dates = [("Birthday", contact.birthday), ("Anniversary", contact.anniversary)].compactMap { word, day in
      day.map { line(word, nil, "\($0)") }
    }
    let sections: [[String]] = [
      organizations.map { line("Organization", nil, $0.joined(separator: ", ")) },
      contact.properties.filter { $0.key == "TITLE" && !$0.isEmpty }.map { line("Job title", nil, $0.text) },
      contact.phones.map { line("Phone", $0.label, $0.value) },
      contact.emails.map { line("Email", $0.label, $0.value) },
      addresses.map { line("Address", $0.label, $0.value.description) },
      addresses.isEmpty
        ? labels.compactMap(\.nonBlank).map { line("Address", nil, $0.lines.joined(separator: ", ")) } : [],
      contact.links.dropFirst().map { line("Web", $0.label, $0.value) }, dates,
      contact.dates.filter { $0.value != contact.anniversary }.map { line("Date", $0.label, "\($0.value)") },
    ]
    return sections.flatMap(\.self)
  }

  /// A card for each entry, if the text is a list in which each has a name and details, like a mail's recipients.
  static func people(in gist: Gist) -> [Contact]? {
    guard gist.coordinate == nil, gist.link == nil else { return nil }
    let entries = [gist.name, gist.summary].compactMap(\.self).flatMap {
      $0.replacing(">, ", with: ">\n").replacing(">; ", with: ">\n").lines
    }
    guard entries.count > 1 else { return nil }
    var people: [Contact] = []
    for entry in entries {
      var labelled = TypedContact()
      var typed = TypedContact()
      guard !labelled.take(entry), let name = typed.takeName(from: entry), !typed.contact.properties.isEmpty
      else { return nil }
      var person = Contact(named: name.printable)
      person.properties += typed.contact.properties
      person.note = typed.remarks.joined(separator: "\n").printable.nonBlank
      people.append(person)
    }
    return people
  }

  /// Takes a line that starts with a detail, and says whether it did.
  mutating func take(_ line: String) -> Bool {
    guard contact.properties.count < 500 else { return false }
    let pieces = Self.pieces(of: line)
    var trial = self
    if pieces.count > 1, trial.takeDetail(pieces[0]) {
      let rest = pieces.dropFirst().filter { !trial.takeDetail($0) }
      // A divider may also be part of one value, such as a company's name.
      if rest.count < pieces.count - 1 {
        self = trial
        remarks += rest
        return true
      }
    }
    return takeDetail(line)
  }

  /// Takes the details out of a line that starts with a name, and returns that.
  mutating func takeName(from line: String) -> String? {
    let pieces = Self.pieces(of: line)
    var trial = self
    let rest = pieces.filter { !trial.takeDetail($0) }
    guard pieces.count > 1, rest.count < pieces.count, let name = rest.first else {
      return takeDetails(from: line).nonBlank
    }
    self = trial
    remarks += rest.dropFirst()
    return takeDetails(from: name).nonBlank
  }

  /// The line in pieces, parted at dividers and before each further label, as in `T: 555 0100, M: 555 0101`.
  private static func pieces(of line: String) -> [String] {
    guard line.utf8.count <= 1000 else { return [line] }
    return line.split(whereSeparator: dividers.contains).flatMap { part in
      var pieces: [[Substring]] = [[]]
      for word in plain(String(part)).split(separator: " ") {
        let label = word.dropLast().lowercased()
        let isLabel = ":.".contains(word.last ?? " ") && (phoneWords[label] != nil || mailWords.contains(label))
        if isLabel, pieces[pieces.count - 1].joined().contains(where: { $0.isNumber || $0 == "@" }) {
          pieces.append([])
        }
        pieces[pieces.count - 1].append(word)
      }
      return pieces.compactMap { $0.droppingLast { "/-–".contains($0) }.joined(separator: " ").nonBlank }
    }
  }

  /// Takes text that holds nothing but details, and says whether it did.
  private mutating func takeDetail(_ text: String) -> Bool {
    let line = Self.plain(text)
    if line.asciiLowercased.hasPrefix("www.") || line.contains("://"), !line.contains(" ") {
      contact.links.append(Contact.Labeled(line))
      return true
    }
    let end = line.firstRange(of: "): ").map { line.index(after: $0.lowerBound) } ?? line.firstIndex(of: ":")
    if let end, let value = line[end...].dropFirst().trimmed.nonBlank, take(value, under: line[..<end]) { return true }
    var trial = self
    let rest = trial.takeDetails(from: line).asciiLowercased.filter(\.isLetter)
    guard trial.contact != contact,
      rest.isEmpty || Self.phoneWords[rest] != nil || Self.mailWords.contains(rest) || rest == "call"
    else { return false }
    if let label = Self.phoneWords[rest]?.nonBlank, trial.contact.phones.count > contact.phones.count {
      trial.contact.phones[trial.contact.phones.count - 1].label = label
    }
    self = trial
    return true
  }

  /// Takes the e-mail addresses and phone numbers out of a line, and returns the rest.
  private mutating func takeDetails(from line: String) -> String {
    guard line.utf8.count <= 1000 else { return line }
    var words: ArraySlice<Substring> = Self.plain(line).split(separator: " ")[...]
    var rest: [Substring] = []
    var found: Bool = false
    while let word = words.first {
      let run = words.prefix { $0.allSatisfy { "0123456789+-./(),;".contains($0) } && $0.contains(where: \.isNumber) }
      let phone = run.prefix(through: run.firstIndex { $0.last == "," || $0.last == ";" } ?? run.endIndex - 1)
      if Self.isEmail(Self.bare(word)) {
        contact.emails.append(Contact.Labeled(Self.bare(word)))
        words = words.dropFirst()
        found = true
      } else if Self.isPhone(Self.bare(phone.joined(separator: " "))) {
        contact.phones.append(Contact.Labeled(Self.bare(phone.joined(separator: " "))))
        words = words.dropFirst(phone.count)
        found = true
      } else {
        rest.append(words.removeFirst())
      }
    }
    return found
      ? Self.bare(rest.droppingLast { !$0.contains { $0.isLetter || $0.isNumber } }.joined(separator: " ")) : line
  }

  private mutating func take(_ value: String, under heading: Substring) -> Bool {
    let word = heading.prefix { $0 != "(" }.trimmed.asciiLowercased
    let label = heading.last == ")" ? heading.drop { $0 != "(" }.dropFirst().dropLast().nonBlank : nil
    if let implied = Self.phoneWords[word],
      !value.containsBytes(of: " / "), Self.isPhone(value) || (word == "phone" && value.contains(where: \.isNumber))
    {
      contact.phones.append(Contact.Labeled(value, label: label ?? implied.nonBlank))
      return true
    }
    switch word {
    case "email", "e-mail", "mail", "home", "work":
      guard Self.isEmail(value) else { return false }
      contact.emails.append(Contact.Labeled(value, label: label ?? Self.phoneWords[word]))
    case "organization", "organisation", "company": contact.properties.append(Contact.Property("ORG", text: value))
    case "job title": contact.properties.append(Contact.Property("TITLE", text: value))
    case "address": contact.addresses.append(Contact.Labeled(Contact.Address(street: value), label: label))
    case "web": contact.links.append(Contact.Labeled(value, label: label))
    case "w", "website":
      guard value.contains("."), !value.contains(" ") else { return false }
      contact.links.append(Contact.Labeled(value, label: label))
    case "birthday", "anniversary", "date":
      guard let day = Contact.Day(Contact.Property("BDAY", text: value)) else { return false }
      return take(day, under: word, label: label)
    default: return false
    }
    return true
  }

  /// A card has room for one birthday and one anniversary, so a second stays text.
  private mutating func take(_ day: Contact.Day, under word: String, label: String?) -> Bool {
    switch word {
    case "birthday" where contact.birthday == nil: contact.birthday = day
    case "anniversary" where contact.anniversary == nil: contact.anniversary = day
    case "date": contact.dates.append(Contact.Labeled(day, label: label))
    default: return false
    }
    return true
  }

  private static func bare(_ text: some StringProtocol) -> String {
    String(String(Array(text.drop { $0 == "<" }).droppingLast { ",;>.".contains($0) }).trimmingPrefix("mailto:"))
  }

  /// The line without the special spaces, hyphens and direction marks that copying from a web page brings.
  private static func plain(_ line: String) -> String {
    let scalars = line.unicodeScalars.lazy.filter { !$0.properties.isBidiControl }.map { scalar -> Unicode.Scalar in
      if scalar.properties.isWhitespace { return " " }
      return "‐‑‒".unicodeScalars.contains(scalar) ? "-" : scalar
    }
    return String(String.UnicodeScalarView(scalars))
  }

  private static func isEmail(_ text: String) -> Bool {
    let halves = text.split(separator: "@", omittingEmptySubsequences: false)
    return halves.count == 2 && !halves[0].isEmpty && halves[1].dropFirst().dropLast().contains(".")
      && !text.contains { " :/,".contains($0) }
  }

  /// Seven to fifteen digits, in groups that are not those of a date or a decimal.
  private static func isPhone(_ text: String) -> Bool {
    let groups = text.split { !$0.isNumber }.map(\.count)
    let isDate =
      [[4, 2, 2], [2, 2, 4], [1, 2, 4], [2, 1, 4]].contains(groups) || (groups.count == 2 && text.contains("."))
    let isYears = groups == [4, 4] && ["19", "20"].contains(where: text.hasPrefix)
    return (7...15).contains(groups.reduce(0, +)) && (text.hasPrefix("+") || !(isDate || isYears))
      && text.allSatisfy { "0123456789+-./() ".contains($0) }
  }
}
