@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Geocache {
  /// Takes out the fields, also where its waypoint says them again.
  @_spi(Plugins) public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    let going = fields.filter(selection.removes)
    guard !going.isEmpty else { return true }
    let names = Set(going.map(\.name))
    for name in names.intersection(["name", "summary", "position", "link", "image"]) { _ = setField(name, to: nil) }
    if names.contains("children") || selection.removesPosition { children = [] }
    extensions = extensions.removingValues { name, _ in names.contains(name.local) }
    listing?.remove(names)
    if selection.removesPosition { listing?.postedCoordinate = nil }
    guard var point = origin else { return true }
    let own = point.extensions
    point.extensions = Markup()
    point.removeFields(selection)
    // The site's ids, such as the owner's, stand only in the listing's own element.
    let losesIDs = names.contains("owner") || listing?.rest.value?.contains(where: selection.removes) == true
    if losesIDs {
      for field in listing?.rest.value ?? [] where !selection.removes(field) {
        context.report(.dropped, field, "they may tell what was to go")
      }
      listing?.rest.value = nil
    }
    if !losesIDs { point.extensions = own }
    origin = point
    // From here on, the waypoint has nothing that the members lack.
    origin = waypoint
    return true
  }
}

extension Geocache.Listing {
  fileprivate mutating func remove(_ names: Set<String>) {
    if names.contains("code") { code = nil }
    if names.contains("owner") { owner = nil }
    if names.contains("placed-by") { placedBy = nil }
    if names.contains("type") { kind = nil }
    if names.contains("container") { container = nil }
    if names.contains("difficulty") { difficulty = nil }
    if names.contains("terrain") { terrain = nil }
    if names.contains("attribute") { attributes = [] }
    if names.contains("description") { description = nil }
    if names.contains("hint") { hint = nil }
    if names.contains("logs") { logs = [] }
    if names.contains("trackables") { trackables = [] }
    if names.contains("personal-note") { personalNote = nil }
    if names.contains("posted-position") { postedCoordinate = nil }
    if names.contains("hidden") { hidden = nil }
    if names.contains("country") { country = nil }
    if names.contains("state") { state = nil }
    if names.contains("status") { (isArchived, isAvailable) = (false, true) }
  }
}
