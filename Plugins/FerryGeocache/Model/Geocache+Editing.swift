@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

// A row of a table comes back to the cache that it was made of.
extension Geocache {
  /// Takes the values that an excerpt has, and reports those that they replace.
  mutating func apply(_ edit: Geocache, _ context: HandlerContext) {
    let before = fields
    name = edit.name.nonBlank ?? name
    summary = edit.summary ?? summary
    if let solved = edit.coordinate, solved != coordinate {
      // The posted position marks the other as solved, so that this outlives the next listing.
      if listing?.postedCoordinate == nil { listing?.postedCoordinate = coordinate }
      coordinate = solved
    }
    link = edit.link ?? link
    if let edited = edit.listing { listing?.apply(edited) }
    if let point = edit.origin { applyWaypoint(point) }
    addExtensions(edit.extensions)
    applyChildren(edit.children)
    context.reportReplaced(before.filter { !keepsAsPosted($0) }, in: self, as: "replaced", by: "a later row")
  }

  /// Whether a field is a position that the cache has as its posted one.
  func keepsAsPosted(_ field: RecordField) -> Bool {
    field.facet == .coordinate && field.value == listing?.postedCoordinate?.fieldValue
  }

  private mutating func applyWaypoint(_ edit: GPX.Point) {
    var point = origin ?? GPX.Point()
    point.symbol = edit.symbol ?? point.symbol
    point.comment = edit.comment ?? point.comment
    if let elevation = edit.elevation, elevation.value != point.elevation?.value { point.elevation = elevation }
    if !isListed {
      point.type = edit.type ?? point.type
      point.source = edit.source ?? point.source
      if let time = edit.time, time.date != point.time?.date { point.time = time }
    }
    origin = point
  }

  /// Adds the user's own columns. Those that were made of the cache's extensions only say them again.
  private mutating func addExtensions(_ more: Markup) {
    var known: Set<String> = []
    extensions.forEachValue { known.insert($1.trimmed) }
    let news = more.nodes.filter { node in
      var isNew = false
      Markup([node]).forEachValue { isNew = isNew || !known.contains($1.trimmed) }
      return isNew
    }
    if !news.isEmpty { extensions = Markup(extensions.nodes + news) }
  }

  private mutating func applyChildren(_ edits: [Child]) {
    let places = Dictionary(zip(children.map(\.code?.asciiUppercased), 0...)) { first, _ in first }
    for edit in edits {
      guard let index = places[edit.code?.asciiUppercased] else {
        children.append(edit)
        continue
      }
      children[index].name = edit.name ?? children[index].name
      children[index].kind = edit.kind ?? children[index].kind
      children[index].coordinate = edit.coordinate ?? children[index].coordinate
      children[index].note = edit.note ?? children[index].note
    }
  }
}

extension Geocache.Listing {
  fileprivate mutating func apply(_ edit: Self) {
    owner = edit.owner ?? owner
    placedBy = edit.placedBy ?? placedBy
    kind = edit.kind ?? kind
    container = edit.container ?? container
    difficulty = edit.difficulty ?? difficulty
    terrain = edit.terrain ?? terrain
    country = edit.country ?? country
    state = edit.state ?? state
    hint = edit.hint ?? hint
    personalNote = edit.personalNote ?? personalNote
    postedCoordinate = edit.postedCoordinate ?? postedCoordinate
    if let day = edit.hidden, day.date != hidden?.date { hidden = day }
    // An empty cell cannot be told from a missing column, so only a status that says something counts.
    if edit.isArchived || !edit.isAvailable { (isArchived, isAvailable) = (edit.isArchived, edit.isAvailable) }
    // A table has only the words of HTML.
    let words = isDescriptionHTML ? description?.textOfHTML : description
    guard let text = edit.description, text.trimmed.lines != words?.trimmed.lines else { return }
    description = text
    isDescriptionHTML = edit.isDescriptionHTML
  }
}
