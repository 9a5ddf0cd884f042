@_spi(Plugins) import FerryBasics

extension PositionScanner {
  /// A `geo:` URI or a vCard's `GEO` line, with where it ends.
  func geoURI(at start: Int) -> (Match, Int)? {
    var first = start
    guard skip(["geo:geo:", "geo://", "geo:"], &first), "+-0123456789".unicodeScalars.contains(self[first]) else {
      return nil
    }
    let end = endOfURI(from: first)
    let uri = GeoURI(string(first..<end).replacing("\\,", with: ","))
    // A query reads the plus of a code as a blank.
    if uri.position == nil, let coded = uri.label.flatMap({ PlusCode.position(of: $0.replacing(" ", with: "+")) }) {
      return (match(start..<end, .success(coded)), end)
    }
    let found = match(start..<end, position(of: uri, spelled: string(start..<end)))
    found.label = uri.label
    if case .success = found.position {
      found.surplus = uri.details.map { $0.isDecimal ? "altitude \($0)" : $0 }.joined(separator: ", ").nonBlank
    }
    return (found, end)
  }

  /// A URI ends at a blank, unless that is inside a label's brackets or between a comma and a number.
  private func endOfURI(from start: Int) -> Int {
    var end = start
    var depth = 0
    while end < text.count {
      let partsNumbers = self[end - 1] == "," && "-0123456789".unicodeScalars.contains(self[end + 1])
      let startsLabel = self[end + 1] == "(" && text.last == ")" && string(start..<end).contains("q=")
      if text[end].properties.isWhitespace && depth == 0 && !partsNumbers && !startsLabel { break }
      if text[end] == "(" { depth += 1 }
      if text[end] == ")" { depth -= 1 }
      if depth < 0 || text[end] == ">" { break }
      end += 1
    }
    // What follows is the sentence's.
    while ".,;".unicodeScalars.contains(self[end - 1]) { end -= 1 }
    return end
  }

  private func position(of uri: GeoURI, spelled text: String) -> Result<Coordinate, TransferError> {
    guard let angles = uri.position else {
      return .failure(TransferError(.malformed, "'\(text.excerpt)' gives no position"))
    }
    if let system = uri.foreignSystem {
      return .failure(TransferError(.malformed, "the position is in '\(system.excerpt)', not WGS 84"))
    }
    return Coordinate.checked(latitude: angles.latitude, longitude: angles.longitude)
  }
}
