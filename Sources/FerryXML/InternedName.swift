/// A name that is made once for a document, so that it is compared by number and written without encoding.
package final class InternedName: Sendable {
  package let name: Markup.Name
  /// Counts from 0 within one parse.
  package let number: Int
  /// The prefix, a colon and the local name.
  let spelling: [UInt8]
  let isValid: Bool

  init(_ name: Markup.Name, number: Int) {
    self.name = name
    self.number = number
    let parts = [name.namespace?.isEmpty == false ? name.prefix : nil, name.local].compactMap(\.self)
    spelling = Array(parts.joined(separator: ":").utf8)
    isValid = parts.allSatisfy {
      $0.utf8.first?.startsName == true && $0.utf8.allSatisfy { $0.continuesName && $0 != 58 }
    }
  }
}

extension UInt8 {
  /// Space, tab or a line end.
  @inline(__always) package var isBlank: Bool { self == 32 || self == 10 || self == 9 || self == 13 }
  @inline(__always) var startsName: Bool { (self | 32) &- 97 < 26 || self == 95 || self >= 0x80 }
  @inline(__always) var continuesName: Bool { startsName || (self &- 45 < 14 && self != 47) }
}
