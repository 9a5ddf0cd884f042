@_spi(Plugins) import FerryXMLKit

extension Markup.Element {
  /// An element of a placemark that was read as a property.
  struct ValueSlot {
    /// The positions among their parents' children of it and of the elements around it, the outermost first.
    let path: [Int]
    let name: String
    let text: String
  }

  /// The values of a placemark that have been read as properties, in their order.
  func valueSlots(at path: [Int] = []) -> [ValueSlot] {
    children.enumerated().flatMap { index, node -> [ValueSlot] in
      guard let child = node.element else { return [] }
      let own = path + [index]
      let isData = name.local.hasSuffix("Data")
      switch child.name.local {
      case "ExtendedData", "SchemaData", "TimeSpan": return child.valueSlots(at: own)
      case "Data":
        let text = child.child("value")?.text ?? ""
        return [ValueSlot(path: own, name: child[attribute: "name"] ?? "Data", text: text)]
      case let local where isData:
        return [ValueSlot(path: own, name: child[attribute: "name"] ?? local, text: child.text)]
      case "address", "phoneNumber", "begin", "end":
        return [ValueSlot(path: own, name: child.name.local, text: child.text.trimmed)]
      default: return []
      }
    }
  }

  /// Puts what `change` makes of an inner element in its place. `nil` removes it.
  mutating func replaceNode(at path: ArraySlice<Int>, with change: (Markup.Element) -> Markup.Element?) {
    guard let index = path.first, var child = children[index].element else { return }
    guard path.count > 1 else {
      return children.replaceSubrange(index...index, with: change(child).map { [.element($0)] } ?? [])
    }
    child.replaceNode(at: path.dropFirst(), with: change)
    children[index] = .element(child)
  }
}
