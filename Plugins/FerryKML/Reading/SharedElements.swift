import FerryKit
@_spi(Plugins) import FerryXMLKit

/// The styles and schemas that a file has had so far, which placemarks refer to by their ids.
final class SharedElements {
  /// Those that one placemark uses.
  struct Selection: Sendable {
    var elements: [Markup.Element] = []
    /// How they make it look.
    var style: PlacemarkStyle?
  }

  static let names: Set<String> = ["Style", "StyleMap", "CascadingStyle", "Schema"]

  private var elements: [String: Markup.Element] = [:]
  private var selections: [String: Selection] = [:]
  /// What each that no placemark has used yet holds, with its position in the file.
  private var unused: [String: (rank: Int, fields: [RecordField])] = [:]

  var unusedFields: [RecordField] { unused.values.sorted { $0.rank < $1.rank }.flatMap(\.fields) }

  /// - Returns: `false` if nothing can refer to the element.
  @discardableResult
  func add(_ element: Markup.Element, holding fields: [RecordField]) -> Bool {
    guard let id = element[local: "id"], elements[id] == nil else {
      return false
    }
    elements[id] = element
    unused[id] = (elements.count, fields)
    if !selections.isEmpty { selections = [:] }
    return true
  }

  /// What the addresses in a placemark's `styleUrl` and `schemaUrl` lead to.
  func selection(for addresses: [String]) -> Selection {
    let found = addresses.map { selection(at: $0, followsMap: true) }
    guard found.count > 1 else { return found.first ?? Selection() }
    return Selection(elements: found.flatMap(\.elements).withoutRepeats, style: found.lazy.compactMap(\.style).first)
  }

  private func selection(at address: String, followsMap: Bool) -> Selection {
    // Some programs leave out the `#`.
    let id = String(address.trimmed.trimmingPrefix("#"))
    if let known = selections[id] { return known }
    guard let element = elements[id], followsMap || element.name.local != "StyleMap" else { return Selection() }
    var selection = Selection(elements: [element], style: Self.style(in: element))
    for pair in element.elements where pair.name.local == "Pair" {
      let target = pair.child("styleUrl").map { self.selection(at: $0.text, followsMap: false) } ?? Selection()
      selection.elements += target.elements.filter { !selection.elements.contains($0) }
      if pair.child("key")?.text.trimmed == "normal" { selection.style = Self.style(in: pair) ?? target.style }
    }
    unused[id] = nil
    selections[id] = selection
    return selection
  }

  private static func style(in element: Markup.Element) -> PlacemarkStyle? {
    (element.name.local == "Style" ? element : element.child("Style")).map(PlacemarkStyle.init)
  }
}
