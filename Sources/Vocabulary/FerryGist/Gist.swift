@_exported import Ferry
import FerryBasics

/// The little that most records have, at which plugins that do not know each other can meet.
///
/// One converter to `Gist` makes a record writable in every format that has one from it. It is a floor, not a
/// universal model: a richer direct route outranks it.
public struct Gist: Hashable, Sendable, FacetedRecord {
  /// What the thing is called.
  public var name: String?
  /// Free text about it.
  public var summary: String?
  /// Where it is.
  public var coordinate: Coordinate?
  /// A URL that belongs to it.
  public var link: URL?
  /// Its picture, in a format such as PNG or JPEG.
  public var image: Data?

  /// Makes a gist.
  public init(
    name: String? = nil, summary: String? = nil, coordinate: Coordinate? = nil, link: URL? = nil, image: Data? = nil
  ) {
    self.name = name
    self.summary = summary
    self.coordinate = coordinate
    self.link = link
    self.image = image
  }

  /// A facet for each property.
  public static let possibleFacets: Set<Facet> = [.name, .summary, .coordinate, .link, .image]

  /// The facets of the properties that are set.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(minimumCapacity: Self.possibleFacets.count)
    if name != nil { facets.insert(.name) }
    if summary != nil { facets.insert(.summary) }
    if coordinate != nil { facets.insert(.coordinate) }
    if link != nil { facets.insert(.link) }
    if image != nil { facets.insert(.image) }
    return facets
  }

  /// `name`, `summary`, `position`, `link` and `image`, which other records call the same.
  public var fields: [RecordField] {
    var fields: [RecordField] = []
    fields.add("name", .name, text: name)
    fields.add("summary", .summary, text: summary)
    fields.add("position", .coordinate, coordinate?.fieldValue)
    fields.add("link", .link, text: link?.absoluteString)
    fields.add("image", .image, image.map { .bytes($0) })
    return fields
  }

  /// The name.
  public var recordName: String? { name }

  /// The name and the position as one text, by which a waypoint is known again in another format.
  @_spi(Plugins) public var waypointKey: String { "\(name?.trimmed ?? "")\n\(coordinate?.description ?? "")" }
}

extension Gist: EditableRecord {
  /// Sets or removes `name`, `summary`, `position`, `link` or `image`.
  public mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
    switch (name, value) {
    case ("name", .text), ("name", nil): self.name = value?.text
    case ("summary", .text), ("summary", nil): summary = value?.text
    case ("position", .position), ("position", nil): coordinate = value.flatMap(Coordinate.init)
    case ("link", .text(let text)):
      guard let url = URL(string: text) else { return false }
      link = url
    case ("link", nil): link = nil
    case ("image", .bytes(let data)): image = data
    case ("image", nil): image = nil
    default: return false
    }
    return true
  }
}

extension HandlerContext {
  /// A text without the blanks at its ends, reporting if it had any. A blank text is none.
  @_spi(Plugins) public func trimming(_ text: String?, of facet: Facet) -> String? {
    guard let trimmed = text?.trimmed.nonBlank else { return nil }
    if trimmed.utf8.count != text?.utf8.count { report(.approximated, facet, "trimmed the blanks at its ends") }
    return trimmed
  }

  /// A file's spelling of a link as a URL, reporting if that changes it or is impossible.
  public func link(from text: String?) -> URL? {
    guard let text = text?.trimmed.nonBlank else { return nil }
    guard let url = URL(string: text) else {
      report(.dropped, .link, "'\(text.excerpt)' is not a URL")
      return nil
    }
    if url.absoluteString != text { report(.approximated, .link, "'\(text.excerpt)' had to be escaped") }
    return url
  }
}
