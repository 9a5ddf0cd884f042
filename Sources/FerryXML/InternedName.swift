/// A name that is made once for a document, and is written without encoding.
final class InternedName: Sendable {
  let name: Markup.Name
  /// The prefix, a colon and the local name.
  let spelling: [UInt8]
  let isValid: Bool

  init(_ name: Markup.Name) {
    self.name = name
    let parts = [name.namespace?.isEmpty == false ? name.prefix : nil, name.local].compactMap(\.self)
    spelling = Array(parts.joined(separator: ":").utf8)
    isValid = parts.allSatisfy {
      $0.utf8.first?.startsName == true && $0.utf8.allSatisfy { $0.continuesName && $0 != 58 }
    }
  }
}
