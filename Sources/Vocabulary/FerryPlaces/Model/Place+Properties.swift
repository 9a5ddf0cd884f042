@_spi(Plugins) import FerryKit

// For formats in which a place's members and its properties are all just named values.
extension Place {
  private static let folderSeparator: String = " / "

  /// The names under which files have each member, the likeliest first.
  static let synonyms: [String: [String]] = [
    "name": ["name", "title"], "description": ["description", "desc", "summary", "notes"], "link": ["link", "url"],
    "time": ["time", "timestamp", "date"], "symbol": ["symbol", "sym", "marker-symbol"], "folder": ["folder"],
    "elevation": ["elevation", "ele", "altitude", "alt"],
  ]

  /// Moves the properties that have the customary name of a member, such as `title` or `url`, into that if it is unset.
  ///
  /// Set the shapes first, so that a single point can take its elevation.
  @_spi(Plugins) public mutating func adoptProperties() {
    guard !properties.isEmpty else { return }
    var names = properties.map(\.name.asciiLowercased)
    func take<Value>(_ member: String, _ read: (String) -> Value?) -> Value? {
      for synonym in Self.synonyms[member] ?? [] {
        guard let index = names.firstIndex(of: synonym), let value = read(properties[index].text) else { continue }
        names.remove(at: index)
        properties.remove(at: index)
        return value
      }
      return nil
    }

    if name == nil { name = take("name", \.nonBlank) }
    if summary == nil { summary = take("description", \.nonBlank) }
    if link == nil { link = take("link", \.nonBlank) }
    if time == nil { time = take("time", Date.init(spelled:)) }
    if symbol == nil { symbol = take("symbol", \.nonBlank) }
    if folder.isEmpty { folder = take("folder", Self.folders) ?? [] }
    guard shapes.count == 1, case .point(let coordinate, nil) = shapes[0] else { return }
    shapes[0] = .point(coordinate, elevation: take("elevation", \.numberValue))
  }

  /// The members that are set and then the properties, under the names that `adoptProperties()` knows.
  @_spi(Plugins) public var namedValues: [Property] {
    members.compactMap { name, text in text.map { Property(name, $0) } } + properties
  }

  var members: [(name: String, text: String?)] {
    [
      ("name", name), ("description", summary), ("link", link), ("time", time.map(Timestamp.exactText)),
      ("symbol", symbol), ("folder", folderPath),
    ]
  }

  /// The names in a path of folders, as the `folder` among the `namedValues` spells it.
  @_spi(Plugins) public static func folders(inPath path: String) -> [String] {
    let parted = path.split(separator: folderSeparator).map(String.init)
    guard path.hasPrefix("[\""), let listed = try? JSONReader.decode([String].self, from: Data(path.utf8)) else {
      return parted
    }
    return isPlain(folders: listed) ? parted : listed
  }

  /// The names between slashes or, if one has such a slash itself, as a JSON array.
  @_spi(Plugins) public var folderPath: String? {
    guard !folder.isEmpty else { return nil }
    guard Self.isPlain(folders: folder) else { return JSONValue.array(folder.map(JSONValue.string)).description }
    return folder.joined(separator: Self.folderSeparator)
  }

  private static func isPlain(folders: [String]) -> Bool {
    guard folders.contains(where: { $0.containsBytes(of: "/") }) else { return true }
    return folders.joined(separator: folderSeparator).split(separator: folderSeparator).map(String.init) == folders
  }

  func index(ofProperty name: String) -> Int? {
    properties.firstIndex { $0.name.utf8.count == name.utf8.count && $0.name.asciiLowercased == name.asciiLowercased }
  }

  /// Removes a property, and gives its value.
  @_spi(Plugins) public mutating func takeProperty(_ name: String) -> String? {
    index(ofProperty: name).map { properties.remove(at: $0).text }
  }

  /// Adds a property, unless its text is blank.
  @_spi(Plugins) public mutating func addProperty(_ name: String, _ text: String?, isNumber: Bool = false) {
    guard let text, text.nonBlank != nil else { return }
    properties.append(Property(name, text, isLiteral: isNumber && JSONValue.Number(spelling: text) != nil))
  }
}
