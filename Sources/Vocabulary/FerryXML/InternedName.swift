@_spi(Plugins) import FerryBasics

/// A name that is made once for a document, and is written without encoding.
package final class InternedName: Sendable {
  package let name: Markup.Name
  /// The prefix, a colon and the local name.
  package let spelling: [UInt8]
  package let isValid: Bool

  package init(_ name: Markup.Name) {
    self.name = name
    let parts = [name.namespace?.isEmpty == false ? name.prefix : nil, name.local].compactMap(\.self)
    spelling = Array(parts.joined(separator: ":").utf8)
    isValid = parts.allSatisfy { part in
      part.utf8.first?.startsName == true && part.utf8.allSatisfy { $0.continuesName && $0 != .colon }
    }
  }
}

extension UInt8 {
  /// Whether a name in XML can start with this byte.
  @_spi(Plugins) @inlinable public var startsName: Bool { isASCIILetter || self == .underscore || !isASCII }

  /// Whether it can stand further on in one.
  @_spi(Plugins) @inlinable public var continuesName: Bool {
    startsName || isASCIIDigit || self == .hyphen || self == .period || self == .colon
  }
}
