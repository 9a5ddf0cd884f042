import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Markup.Name {
  static let groundspeak: String = "http://www.groundspeak.com/cache/1/0/1"

  /// Any version of Groundspeak's `cache`, or Geocaching Australia's.
  var isListing: Bool {
    local == "cache"
      && ["groundspeak.com/cache/", "geocaching.com.au/geocache/"].contains { namespace?.containsBytes(of: $0) == true }
  }

  var isGSAK: Bool { local == "wptExtension" && namespace?.containsBytes(of: "gsak.net/xmlv1/") == true }
}

extension Markup.Element {
  static var emptyListing: Self {
    Self(Markup.Name("cache", namespace: Markup.Name.groundspeak, prefix: "groundspeak"))
  }
  static var emptyGSAK: Self {
    Self(Markup.Name("wptExtension", namespace: "http://www.gsak.net/xmlv1/6", prefix: "gsak"))
  }

  /// The text of a child, unless that is blank.
  func field(_ local: String) -> String? { child(local)?.text.trimmed.nonBlank }

  func flag(_ attribute: Markup.Name) -> Bool? {
    ["true": true, "1": true, "false": false, "0": false][self[attribute: attribute]?.asciiLowercased ?? ""]
  }

  /// An empty element of the same namespace.
  func sibling(_ local: String) -> Markup.Element {
    Markup.Element(Markup.Name(local, namespace: name.namespace, prefix: name.prefix))
  }

  /// Changes a child, which is first put where `order` has it if it is missing.
  mutating func edit(_ local: String, order: [String], _ change: (inout Markup.Element) -> Void) {
    let later = order.drop { $0 != local }
    let existing = children.firstIndex { $0.element?.name.local == local }
    let index =
      existing ?? children.firstIndex { $0.element.map { later.contains($0.name.local) } ?? false } ?? children.count
    var element = existing.flatMap { children[$0].element } ?? sibling(local)
    change(&element)
    children.replaceSubrange(index..<index + (existing == nil ? 0 : 1), with: [.element(element)])
  }

  /// Sets a child's text, or removes the child, if the value has changed. Otherwise its spelling stays.
  mutating func update<Value: Equatable>(
    _ local: String, from old: Value?, to new: Value?, order: [String], _ spell: (Value) -> String = { "\($0)" }
  ) {
    guard old != new else { return }
    guard let new else { return children.removeAll { $0.element?.name.local == local } }
    edit(local, order: order) { $0.text = spell(new) }
  }

  /// The element with its own namespace, wherever that occurs, exchanged for another.
  func moved(from old: String?, to namespace: String) -> Markup.Element {
    var copy = self
    if name.namespace == old { copy.name.namespace = namespace }
    copy.attributes.removeAll { $0.name.isDeclaration && $0.value == old }
    copy.children = children.map { $0.element.map { .element($0.moved(from: old, to: namespace)) } ?? $0 }
    return copy
  }
}

extension GPX.Point {
  var hasListing: Bool { extensions.topNames.contains(where: \.isListing) }

  /// The code of the cache that an extension names as this waypoint's.
  var statedParent: String? {
    let names: (Markup.Name) -> Bool = { $0.isGSAK || $0.local == "cachebox-extension" }
    guard extensions.topNames.contains(where: names) else { return nil }
    return extensions.elements.lazy.filter { names($0.name) }.compactMap { $0.field("Parent") }.first
  }

  /// Whether the waypoint says that it belongs to a cache.
  var claimsToBeChild: Bool { !hasListing && (type?.hasPrefix("Waypoint|") == true || statedParent != nil) }

  /// Sites write 0, 0 for a stage whose position must be worked out.
  var childCoordinate: Coordinate? { coordinate == Coordinate(latitude: 0, longitude: 0) ? nil : coordinate }
}
