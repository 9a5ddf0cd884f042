#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A `geo:` URI: that of RFC 5870, Android's `geo:0,0?q=47.6,-122.3(Label)`, or the value of a vCard's `GEO`.
///
/// Its numbers stay as they are spelled, so that they keep every digit. They may be out of range, or no numbers at all.
public struct GeoURI: Hashable, Sendable {
  /// The two angles in degrees, or `nil` if the URI only searches for its ``label``.
  public var position: (latitude: String, longitude: String)? {
    angles.count == 2 ? (angles[0], angles[1]) : nil
  }
  /// The altitude and the parameters, such as `u=35`, in order. WGS 84 is the default, so `crs=wgs84` is left out.
  @_spi(Plugins) public private(set) var details: [String] = []
  /// What an Android URI calls the place, or searches for.
  public private(set) var label: String?

  private var angles: [String] = []

  /// The parameter that names a reference system other than WGS 84, if there is one.
  @_spi(Plugins) public var foreignSystem: String? { details.first { $0.asciiLowercased.hasPrefix("crs=") } }

  /// Takes a URI apart. The scheme may be missing, and a semicolon may stand for the comma, as in vCard 3.0.
  public init(_ text: String) {
    let scheme = "geo:"
    var rest = text[...]
    if text.asciiLowercased.hasPrefix(scheme) { rest = rest.dropFirst(scheme.count) }
    var body = String(rest.drop { $0 == "/" })
    for (escape, mark) in ["%28": "(", "%29": ")", "%2C": ",", "%2c": ","] { body.replace(escape, with: mark) }
    // Apps put the label after the position, after the query, or after the zoom.
    if let start = body.firstIndex(of: "("), let end = body.lastIndex(of: ")"), start < end {
      label = Self.decoded(body[start..<end].dropFirst()).nonBlank
      body.removeSubrange(start...end)
    }
    let fields = body.split(omittingEmptySubsequences: false) { $0 == "?" || $0 == "&" }
    var place = String(fields[0])
    if let field = fields.dropFirst().first(where: { $0.hasPrefix("q=") }) {
      let query = Self.decoded(field.dropFirst("q=".count))
      // The position may follow `loc:`, or a label and `@`.
      let start = query.lastIndex { $0 == "@" || $0 == ":" }.map(query.index(after:)) ?? query.startIndex
      let numbers = query[start...].split(separator: ",")
      if (2...3).contains(numbers.count), numbers.allSatisfy(\.trimmed.isDecimal) {
        place = String(query[start...])
        if query[..<start].last == "@" { label = label ?? query[..<start].dropLast().nonBlank }
      } else {
        label = [query.trimmed.nonBlank, label.map { "(\($0))" }].compactMap(\.self).joined(separator: " ").nonBlank
        // 0,0 only stands in for the place that is searched for.
        if place.split(separator: ",").allSatisfy({ $0.trimmed.decimalValue == 0 }) { return }
      }
    }
    let pieces = place.split { $0 == "," || $0 == ";" }.map(\.trimmed)
    angles = Array(pieces.prefix(2))
    details = pieces.dropFirst(2).filter { $0.asciiLowercased != "crs=wgs84" }
  }

  private static func decoded(_ query: Substring) -> String {
    let text = String(query.replacing("+", with: " "))
    return URLComponents(string: "?" + text.replacing(" ", with: "%20"))?.query ?? text
  }
}
