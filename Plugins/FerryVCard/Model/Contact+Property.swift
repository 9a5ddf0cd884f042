@_spi(Plugins) import FerryKit

extension Contact {
  /// One parameter of a property.
  public struct Parameter: Hashable, Sendable {
    /// The name in upper case. A bare vCard 2.1 parameter gets the name that it stands for.
    public let name: String
    /// The values, without quotes or escapes.
    public var values: [String]
    /// Whether this `TYPE` came in Samsung's `X-CUSTOM(…)`, as it goes back in vCard 2.1.
    var isSamsungLabel: Bool = false

    /// Makes a parameter.
    public init(_ name: String, _ values: [String]) {
      self.name = name.asciiUppercased
      self.values = values
    }
  }

  /// One line of a card, after unfolding, quoted-printable and charsets.
  public struct Property: Hashable, Sendable {
    /// The group, which ties properties together as in `item1.TEL` and `item1.X-ABLabel`.
    public var group: String? {
      get { head.group }
      set { head = Head(name, parameters: parameters, group: newValue) }
    }
    /// The name. A standard one is in upper case, and an `X-` name keeps its spelling.
    public var name: String { head.name }
    /// The parameters, in order.
    public var parameters: [Parameter] {
      get { head.parameters }
      set { if newValue != parameters { head = Head(name, parameters: newValue, group: group) } }
    }

    private(set) var head: Head
    /// The name in upper case.
    @_spi(Plugins) public var key: String { head.key }
    /// Properties with the same one have the same group, name and parameters, for as long as one of them exists.
    @_spi(Plugins) public var headID: ObjectIdentifier { ObjectIdentifier(head) }
    /// The value with the backslash escapes of vCard 3.0, whatever the card's version.
    var raw: String { didSet { isSpelledAs21 = false } }
    /// Whether ``raw`` is just as a vCard 2.1 file had it. Programs disagree on what its backslashes mean there, so a
    /// rewrite leaves them alone.
    var isSpelledAs21: Bool = false
    /// The card inside a vCard 2.1 `AGENT`, or inside the card itself if the name is `VCARD`. At most one.
    var nested: [Contact] = []

    /// Makes a property with a text value.
    public init(_ name: String, parameters: [Parameter] = [], group: String? = nil, text: String) {
      self.init(name, parameters: parameters, group: group, raw: text.escaped)
    }

    init(_ name: String, parameters: [Parameter] = [], group: String? = nil, raw: String) {
      self.init(head: Head(name, parameters: parameters, group: group), raw: raw)
    }

    init(head: Head, raw: String) {
      self.head = head
      self.raw = raw
    }

    /// The value as one text, without escapes.
    public var text: String {
      get {
        let isEncodedText = isBinary && !Self.media.contains(key)
        return (isEncodedText ? data.flatMap { Charset.utf8.decode(Array($0)) } : nil) ?? raw.unescaped
      }
      set {
        raw = newValue.escaped
        nested = []
        if isBinary { self["ENCODING"] = [] }
      }
    }

    /// The value as it stands in a line of vCard 3.0 or 4.0, which is all that is known of an unknown property.
    public var escapedValue: String {
      get { raw }
      set { raw = newValue.replacing("\r\n", with: "\\n").replacing("\n", with: "\\n").replacing("\r", with: "\\n") }
    }

    /// The value as components, which semicolons part, of items, which commas part.
    public var components: [[String]] {
      get { raw.split(unescaped: .semicolon).map(\.unescapedItems) }
      set { raw = newValue.map { $0.map(\.escaped).joined(separator: ",") }.joined(separator: ";") }
    }

    /// The values of all parameters with this name. Setting none removes them.
    public subscript(parameter: String) -> [String] {
      get {
        guard !parameters.isEmpty else { return [] }
        let name = parameter.asciiUppercased
        return parameters.reduce(into: []) { if $1.name == name { $0 = $0.isEmpty ? $1.values : $0 + $1.values } }
      }
      set {
        let name = parameter.asciiUppercased
        let index = parameters.firstIndex { $0.name == name } ?? parameters.count
        guard index < parameters.count || !newValue.isEmpty else { return }
        var parameters = parameters
        defer { self.parameters = parameters }
        parameters.removeAll { $0.name == name }
        if !newValue.isEmpty { parameters.insert(Parameter(name, newValue), at: index) }
      }
    }

    /// Whether the two say the same, however their values are escaped or padded.
    public static func == (left: Property, right: Property) -> Bool {
      guard left.key == right.key, left.group == right.group || left.groupKey == right.groupKey,
        left.parameters == right.parameters,
        left.nested == right.nested
      else { return false }
      let meaning: (Property) -> [[String]] = {
        [.structured, .list].contains($0.syntax) ? $0.components.droppingLast { $0 == [""] } : [[$0.raw.unescaped]]
      }
      return left.raw == right.raw || meaning(left) == meaning(right)
    }

    /// Hashes the name, and the value without its escapes and its empty last components.
    public func hash(into hasher: inout Hasher) {
      var value = raw.unescaped
      while value.utf8.last == .semicolon { value.unicodeScalars.removeLast() }
      hasher.combine(key)
      hasher.combine(value)
    }

    func renamed(_ name: String) -> Property {
      var copy = Property(name, parameters: parameters, group: group, raw: raw)
      copy.nested = nested
      return copy
    }
  }
}

extension Contact.Property {
  static let media: Set<String> = ["PHOTO", "LOGO", "SOUND", "KEY"]

  var syntax: Syntax {
    // Only its value shows whether a position is spelled as vCard 4.0 does.
    if head.syntax == .unknown, key == "GEO", raw.startsIgnoringCase(with: "geo:") { return .uri }
    return head.syntax
  }

  /// Whether some version defines the name.
  var isStandard: Bool { Head.syntaxes[key] != nil || ["VERSION", "BDAY", "GEO", "UID", "REV", "TZ"].contains(key) }

  var isBinary: Bool { head.syntax == .binary }
  /// Whether it says nothing.
  @_spi(Plugins) public var isEmpty: Bool {
    !raw.containsByte { $0 != .semicolon } && nested.isEmpty && (key != "ADR" || self["LABEL"].isEmpty)
  }
  var groupKey: String? { head.groupKey }
  /// Whether it only describes another property of its group.
  var isCompanion: Bool { key == "X-ABLABEL" || key == "X-ABADR" }
  var items: [String] { raw.unescapedItems }

  /// The components, each with its items as one text.
  @_spi(Plugins) public var joinedComponents: [String] { raw.split(unescaped: .semicolon).map(\.unescaped) }

  /// The `VALUE` parameter in lower case, with vCard 2.1's `URL` as `uri`.
  var valueType: String? {
    get { self["VALUE"].first.map { $0.asciiLowercased == "url" ? "uri" : $0.asciiLowercased } }
    set { self["VALUE"] = newValue.map { [$0] } ?? [] }
  }

  /// The values of `TYPE`, in lower case.
  @_spi(Plugins) public var types: [String] { head.types }
  func hasType(_ type: String) -> Bool { types.contains(type) }

  mutating func addType(_ type: String) {
    if !hasType(type.asciiLowercased) { parameters.append(Contact.Parameter("TYPE", [type])) }
  }

  mutating func removeTypes(where condition: (String) -> Bool) {
    guard types.contains(where: condition) else { return }
    var parameters = parameters
    defer { self.parameters = parameters }
    for index in parameters.indices where parameters[index].name == "TYPE" {
      parameters[index].values.removeAll { condition($0.asciiLowercased) }
    }
    parameters.removeAll { $0.name == "TYPE" && $0.values.isEmpty }
  }

  /// Sets components, leaving a list of items as it is while it still reads the same, and any further components.
  mutating func setComponents(_ values: [String], joinedBy separator: String) {
    guard !raw.isEmpty else {
      raw = values.map(\.escaped).joined(separator: ";")
      return
    }
    let old = components
    let new = values.enumerated().map { index, value in
      let readsTheSame = index < old.count && old[index].joined(separator: separator) == value
      return readsTheSame ? old[index] : [value]
    }
    components = new + old.dropFirst(values.count)
  }

  /// The fields of an Android row of this kind.
  func androidRow(_ kind: String) -> [String]? {
    guard key == "X-ANDROID-CUSTOM", raw.hasPrefix("vnd.android.cursor.item/\(kind);") else { return nil }
    return raw.split(unescaped: .semicolon).dropFirst().map(\.unescaped)
  }
}
