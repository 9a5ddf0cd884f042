import FerryBasics

extension Place {
  /// What a file had beyond the place that was made of it.
  final class Remainder: Hashable, Sendable {
    /// What the place's writer needs to write it as it was.
    let original: (any Sendable)?
    let fields: [RecordField]
    /// The place as it was read, or `nil` for a header.
    let unedited: Place?
    let revision: Revision
    /// Every step asks this, and a look at ``unedited`` would copy a whole place.
    let isOfHeader: Bool

    init(original: (any Sendable)?, fields: [RecordField], unedited: Place?, revision: Revision = Revision()) {
      self.original = original
      self.fields = fields
      self.unedited = unedited
      self.revision = revision
      isOfHeader = unedited == nil
    }

    static func == (left: Remainder, right: Remainder) -> Bool { left.fields == right.fields }

    func hash(into hasher: inout Hasher) { hasher.combine(fields) }
  }

  /// Makes a header: a piece of a file that is no place, such as a style or the start of a folder.
  ///
  /// - Parameters:
  ///   - original: What the format's own writer needs.
  ///   - fields: What any other format loses with it, under facets that only that writer keeps.
  public static func header(_ original: some Sendable, holding fields: [RecordField] = []) -> Place {
    var place = Place()
    place.remainder = Remainder(original: original, fields: fields, unedited: nil)
    return place
  }

  /// Remembers what the file had. A reader calls this last, since any later change counts as an edit.
  ///
  /// - Parameters:
  ///   - original: What the format's own writer needs. It may be left out if `mayArrive` denies the format's facets.
  ///   - fields: What the place itself does not hold, under facets that only that writer keeps.
  public mutating func remember(_ original: (any Sendable)?, holding fields: [RecordField]) {
    remainder = nil
    if original != nil { markOrigins() }
    if original != nil || !fields.isEmpty { remainder = Remainder(original: original, fields: fields, unedited: self) }
  }

  /// What a reader remembered, if it is of this type and the place has not been edited since.
  ///
  /// After ``hiding(_:)`` there is none, not even for a header, until the place has been ``screened(_:_:by:)``.
  public func original<Original>(_: Original.Type) -> Original? {
    guard let remainder, remainder.revision.hiddenAreas.isEmpty, let original = remainder.original as? Original else {
      return nil
    }
    var bare = self
    bare.remainder = nil
    return isHeader || bare == remainder.unedited ? original : nil
  }

  /// What a reader remembered, if it is of this type, with the place as it was read. It is `nil` for a header.
  ///
  /// A writer starts from that original, and replaces only what differs between the two places.
  public func source<Original>(_: Original.Type) -> (original: Original, place: Place)? {
    guard hiddenAreas.isEmpty, let original = remainder?.original as? Original, let unedited = remainder?.unedited
    else { return nil }
    return (original, unedited)
  }

  /// The same for one who screens what comes of the original, with no place for a header.
  public func unscreenedSource<Original>(_: Original.Type) -> (original: Original, place: Place?)? {
    (remainder?.original as? Original).map { ($0, remainder?.unedited) }
  }

  /// What a reader remembered, if it is of this type and the place has not been edited since.
  ///
  /// Otherwise the writer must write the place anew, and this reports what it holds under the writer's own `facets`.
  public func original<Original>(_ type: Original.Type, orDropping facets: [Facet], _ context: HandlerContext)
    -> Original?
  {
    guard let remainder else { return nil }
    if let original = original(type) { return original }
    for field in remainder.fields where facets.contains(field.facet) {
      context.report(.dropped, field, "the record was written anew")
    }
    return nil
  }

  /// Which of its parent's children it was when that was read.
  public var originalIndex: Int? { origin.value }

  /// The place without what its file had besides, as a writer compares it with what it has written.
  public var withoutRest: Place {
    var place = self
    place.remainder = nil
    return place
  }

  /// Numbers the points, the laps and the children, so that each can be found in the original after an edit.
  private mutating func markOrigins() {
    var pointCount = 0
    for index in shapes.indices where !shapes[index].runs.isEmpty {
      shapes[index].changeRuns { runs in
        for run in runs.indices {
          runs[run].origins.value = .consecutive(pointCount..<pointCount + runs[run].count)
          pointCount += runs[run].count
        }
      }
    }
    for index in laps.indices { laps[index].origin.value = index }
    for index in children.indices { children[index].origin.value = index }
  }
}

extension [RecordField] {
  /// Notes that a file has something which a ``Place`` cannot hold, once for each name. Reports call it by `title`.
  ///
  /// The field has no value of its own. A `RecordRest` keeps the values too, and cannot forget one.
  public mutating func note(_ name: String, _ facet: Facet, title: String) {
    if !contains(where: { $0.name == name }) { append(RecordField(name, facet, .text(title), title: title)) }
  }
}
