@_exported import Ferry
import FerryBasics

/// The little that most records have, at which plugins that do not know each other can meet.
///
/// One converter to `Gist` makes a record writable in every format that has one from it. It is a floor, not a
/// universal model: a richer direct route outranks it.
public struct Gist: Hashable, Sendable, FacetedRecord {
  /// When something was or will be.
  public enum Time: Hashable, Sendable {
    /// A whole day, in no zone.
    case day(CalendarDay)
    /// An instant, with the end if it lasts.
    case instant(Date, until: Date? = nil)
  }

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
  /// When it takes place.
  public var time: Time?

  /// Makes a gist.
  public init(
    name: String? = nil, summary: String? = nil, coordinate: Coordinate? = nil, link: URL? = nil, image: Data? = nil,
    time: Time? = nil
  ) {
    self.name = name
    self.summary = summary
    self.coordinate = coordinate
    self.link = link
    self.image = image
    self.time = time
  }

  /// A facet for each property.
  public static let possibleFacets: Set<Facet> = commonFacets.union([.time])

  /// All but the time, which most records have no room for.
  @_spi(Plugins) public static let commonFacets: Set<Facet> = [.name, .summary, .coordinate, .link, .image]

  /// The facets of the properties that are set.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(minimumCapacity: Self.possibleFacets.count)
    if name != nil { facets.insert(.name) }
    if summary != nil { facets.insert(.summary) }
    if coordinate != nil { facets.insert(.coordinate) }
    if link != nil { facets.insert(.link) }
    if image != nil { facets.insert(.image) }
    if time != nil { facets.insert(.time) }
    return facets
  }

  /// `name`, `summary`, `position`, `link`, `image`, `time` and `end`, which other records call the same.
  public var fields: [RecordField] {
    var fields: [RecordField] = []
    fields.add("name", .name, text: name)
    fields.add("summary", .summary, text: summary)
    fields.add("position", .coordinate, coordinate?.fieldValue)
    fields.add("link", .link, text: link?.absoluteString)
    fields.add("image", .image, image.map { .bytes($0) })
    switch time {
    case .day(let day): fields.append(RecordField("time", .time, .text(day.description)).ofSort(.time))
    case .instant(let start, let end):
      fields.add("time", .time, .time(start))
      fields.add("end", .time, end.map { .time($0) }, title: "ends")
    case nil: break
    }
    return fields
  }

  /// The name.
  public var recordName: String? { name }

  /// The name and the position as one text, by which a waypoint is known again in another format.
  @_spi(Plugins) public var waypointKey: String { "\(name?.trimmed ?? "")\n\(coordinate?.description ?? "")" }
}

extension Facet {
  /// When something was or will be. Reports have known it by GPX's name since before other formats had it.
  public static let time: Facet = Facet("gpx.time", title: "times")
}

@_spi(Plugins) extension Gist: EditableRecord {
  /// Sets or removes `name`, `summary`, `position`, `link`, `image`, `time` or `end`.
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
    case ("time", .time(let start)): time = .instant(start)
    case ("time", nil): time = nil
    case ("end", nil): if case .instant(let start, _) = time { time = .instant(start) }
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
  @_spi(Plugins) public func link(from text: String?) -> URL? {
    guard let text = text?.trimmed.nonBlank else { return nil }
    guard let url = URL(string: text) else {
      report(.dropped, .link, "'\(text.excerpt)' is not a URL")
      return nil
    }
    if url.absoluteString != text { report(.approximated, .link, "'\(text.excerpt)' had to be escaped") }
    return url
  }
}
