extension PositionScanner {
  /// An RFC 5870 URI, Android's `geo:0,0?q=lat,lon(label)`, or a vCard's `GEO` line.
  func geoURI(at start: Int) -> (Match, Int)? {
    var first = start
    guard skip(["geo:geo:", "geo:"], &first), "+-0123456789".unicodeScalars.contains(self[first]) else { return nil }
    var (end, depth) = (first, 0)
    while end < text.count,
      depth > 0 || !text[end].properties.isWhitespace
        || (self[end - 1] == "," && "-0123456789".unicodeScalars.contains(self[end + 1]))
    {
      depth += text[end] == "(" ? 1 : text[end] == ")" ? -1 : 0
      if depth < 0 || text[end] == ">" { break }
      end += 1
    }
    while ".,;".unicodeScalars.contains(self[end - 1]) { end -= 1 }
    let uri = string(first..<end).replacing("\\,", with: ",").split(separator: "?", maxSplits: 1)
    var place = String(uri[0])
    var found = match(
      start..<end, .failure(TransferError(.malformed, "'\(string(start..<end).excerpt)' gives no position")))
    let fields = uri.dropFirst().flatMap { $0.split(separator: "&") }
    if let query = fields.first(where: { $0.hasPrefix("q=") }).map({ Self.decoded($0.dropFirst(2)) }) {
      let head = String(query.prefix { $0 != "(" })
      if head.split(separator: ",").count(where: { $0.trimmed.isDecimal }) == 2 {
        place = head
        found.label = query.dropFirst(head.count + 1).prefix(max(0, query.count - head.count - 2)).nonBlank
      } else {
        found.label = query.nonBlank
        // 0,0 only stands in for the place that is searched for.
        if place.split(separator: ",").allSatisfy({ $0.trimmed.decimalValue == 0 }) { return (found, end) }
      }
    }
    let pieces = place.split { $0 == "," || $0 == ";" }.map(\.trimmed)
    guard pieces.count >= 2 else { return (found, end) }
    let rest = pieces.dropFirst(2).filter { $0.asciiLowercased != "crs=wgs84" }
    let (latitude, longitude) = (pieces[0].decimalValue ?? .nan, pieces[1].decimalValue ?? .nan)
    if let system = rest.first(where: { $0.asciiLowercased.hasPrefix("crs=") }) {
      found.position = .failure(TransferError(.malformed, "the position is in '\(system.excerpt)', not WGS 84"))
    } else if let coordinate = Coordinate(latitude: latitude, longitude: longitude) {
      found.position = .success(coordinate)
      found.surplus = rest.map { $0.isDecimal ? "altitude \($0)" : $0 }.joined(separator: ", ").nonBlank
    } else {
      found.position = .failure(
        Coordinate.outOfRange(pieces[abs(latitude) <= 90 ? 1 : 0], isLatitude: !(abs(latitude) <= 90)))
    }
    return (found, end)
  }

  private static func decoded(_ query: Substring) -> String {
    let text = String(query.replacing("+", with: " "))
    return URLComponents(string: "?" + text.replacing(" ", with: "%20"))?.query ?? text
  }
}
