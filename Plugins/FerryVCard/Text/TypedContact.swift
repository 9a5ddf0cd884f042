@_spi(Plugins) import FerryKit

/// Contact details from lines of text, such as `Phone (work): +1 202 555 0100`.
struct TypedContact {
  private static let phoneWords: [String: String] = [
    "phone": "", "tel": "", "t": "", "telephone": "", "telefon": "", "m": "cell", "mobil": "cell", "handy": "cell",
    "mobile": "cell", "cell": "cell", "fax": "fax", "home": "home",
    "work": "work", "p": "", "ph": "", "direct": "", "d": "", "o": "work", "office": "work", "mob": "cell", "c": "cell",
    "f": "fax", "tél": "", "teléfono": "", "móvil": "cell", "portable": "cell",
  ]
  private static let mailWords: Set<String> = ["e", "email", "e-mail", "mail", "w", "web"]
  /// What parts the details on one line of a signature.
  private static var dividers: StaticString { "|¦•·∙‖\t" }

  private(set) var contact: Contact = Contact()
  /// What stood between details on their line, and is none itself.
  private(set) var remarks: [String] = []

  static func hasDetails(_ line: String) -> Bool {
    var typed = TypedContact()
    return typed.take(line)
  }

  /// A card for each entry, if the text is a list in which each has a name and details, like a mail's recipients.
  static func people(in gist: Gist) -> [Contact]? {
    guard gist.coordinate == nil, gist.link == nil else { return nil }
    let entries = [gist.name, gist.summary].compactMap(\.self).flatMap {
      $0.containsBytes(of: ">") ? $0.replacing(">, ", with: ">\n").replacing(">; ", with: ">\n").lines : $0.lines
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
    guard pieces.count > 1 else { return takeDetail(line) }
    var trial = self
    if trial.takeDetail(pieces[0]) {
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
    guard line.utf8.count <= 1000, mayHavePieces(line) else { return [line] }
    return line.unicodeScalars.split { $0.isOne(of: dividers) }.flatMap { part in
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

  /// Whether the line has a divider, or what could end a label after what could be a value.
  private static func mayHavePieces(_ line: String) -> Bool {
    var hasValue = false
    var endsLabel = false
    for scalar in line.unicodeScalars {
      if endsLabel && (scalar == " " || !scalar.isASCII) { return true }
      guard !("a"..."z").contains(scalar) else {
        endsLabel = false
        continue
      }
      if scalar.isOne(of: dividers) { return true }
      endsLabel = hasValue && scalar.isOne(of: ":.")
      hasValue = hasValue || scalar == "@" || ("0"..."9").contains(scalar)
    }
    return endsLabel
  }

  /// Takes text that holds nothing but details, and says whether it did.
  private mutating func takeDetail(_ text: String) -> Bool {
    let line = Self.plain(text)
    if line.startsIgnoringCase(with: "www.") || line.containsBytes(of: "://"), !line.containsBytes(of: " ") {
      add("URL", line)
      return true
    }
    let halves = line.parted(at: "): ").map { ($0.before + ")", $0.after) } ?? line.parted(at: ":")
    if let (heading, rest) = halves, let value = rest.trimmed.nonBlank, take(value, under: heading) { return true }
    guard Self.mayHoldDetails(line) else { return false }
    var trial = self
    let rest = trial.takeDetails(from: line).asciiLowercased.filter(\.isLetter)
    guard trial.contact.properties.count > contact.properties.count,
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
    guard line.utf8.count <= 1000, Self.mayHoldDetails(line) else { return line }
    var words: ArraySlice<Substring> = Self.plain(line).split(separator: " ")[...]
    var rest: [Substring] = []
    var found: Bool = false
    while let word = words.first {
      let run = words.prefix { $0.allSatisfy { "0123456789+-./(),;".contains($0) } && $0.contains(where: \.isNumber) }
      let phone = run.prefix(through: run.firstIndex { $0.last == "," || $0.last == ";" } ?? run.endIndex - 1)
      if Self.isEmail(Self.bare(word)) {
        add("EMAIL", Self.bare(word))
        words = words.dropFirst()
        found = true
      } else if Self.isPhone(Self.bare(phone.joined(separator: " "))) {
        add("TEL", Self.bare(phone.joined(separator: " ")))
        words = words.dropFirst(phone.count)
        found = true
      } else {
        rest.append(words.removeFirst())
      }
    }
    guard found else { return line }
    let kept = rest.droppingLast { word in !word.contains { $0.isLetter || $0.isNumber } }
    return Self.bare(kept.joined(separator: " "))
  }

  private static func mayHoldDetails(_ line: String) -> Bool {
    line.containsByte { $0.isASCIIDigit || $0 == UInt8(ascii: "@") }
  }

  private mutating func add(_ key: String, _ text: String, label: String? = nil) {
    contact.append(Contact.Property(key, text: text), label: label)
  }

  private mutating func take(_ value: String, under heading: String) -> Bool {
    let halves = heading.parted(at: "(")
    let word = (halves?.before ?? heading).trimmed.asciiLowercased
    let label = heading.utf8.last == UInt8(ascii: ")") ? halves?.after.dropLast().nonBlank : nil
    if let implied = Self.phoneWords[word], !value.containsBytes(of: " / "),
      word == "phone" ? value.contains(where: \.isNumber) : Self.isPhone(value)
    {
      add("TEL", value, label: label ?? implied.nonBlank)
      return true
    }
    switch word {
    case "email", "e-mail", "mail", "home", "work":
      guard Self.isEmail(value) else { return false }
      add("EMAIL", value, label: label ?? Self.phoneWords[word])
    case "organization", "organisation", "company": add("ORG", value)
    case "job title": add("TITLE", value)
    case "address": contact.append(Contact.Property("ADR", raw: ";;" + value.escaped + ";;;;"), label: label)
    case "web": add("URL", value, label: label)
    case "w", "website":
      guard value.contains("."), !value.contains(" ") else { return false }
      add("URL", value, label: label)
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
    let isOdd: (Unicode.Scalar) -> Bool = {
      ($0.isSpace && $0 != " ") || $0 == "\u{61C}" || ("\u{2000}"..."\u{206F}").contains($0)
    }
    guard line.containsByte(where: { $0 < .space || !$0.isASCII }), line.unicodeScalars.contains(where: isOdd) else {
      return line
    }
    let scalars = line.unicodeScalars.lazy.filter { !$0.properties.isBidiControl }.map { scalar -> Unicode.Scalar in
      if scalar.properties.isWhitespace { return " " }
      return "‐‑‒".unicodeScalars.contains(scalar) ? "-" : scalar
    }
    return String(String.UnicodeScalarView(scalars))
  }

  private static func isEmail(_ text: String) -> Bool {
    guard let (name, domain) = text.parted(at: "@"), !name.isEmpty, !domain.containsBytes(of: "@") else { return false }
    return domain.utf8.dropFirst().dropLast().contains(.period) && !text.containsByte { $0.isOne(of: " :/,") }
  }

  /// Seven to fifteen digits, in groups that are not those of a date or a decimal.
  private static func isPhone(_ text: String) -> Bool {
    guard !text.containsByte(where: { !$0.isASCIIDigit && !$0.isOne(of: "+-./() ") }) else { return false }
    let groups = Array(text.utf8).split { !$0.isASCIIDigit }.map(\.count)
    let isDate =
      [[4, 2, 2], [2, 2, 4], [1, 2, 4], [2, 1, 4]].contains(groups) || (groups.count == 2 && text.contains("."))
    let isYears = groups == [4, 4] && ["19", "20"].contains(where: text.hasPrefix)
    return (7...15).contains(groups.reduce(0, +)) && (text.hasPrefix("+") || !(isDate || isYears))
  }
}
