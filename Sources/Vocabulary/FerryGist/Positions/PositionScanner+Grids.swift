import FerryBasics

// Positions in grids: UTM, MGRS and plus codes.
extension PositionScanner {
  /// A reference in one of the grids, with where it ends.
  func gridReference(at start: Int) -> (Match, Int)? {
    guard startsZone(start) || self[start + PlusCode.digitsBeforePlus] == "+" else { return nil }
    guard let (position, end) = plusCode(at: start) ?? transverseMercator(at: start), !isAlphanumeric(end) else {
      return nil
    }
    let found = match(start..<end, position)
    let marks = string(start..<end).drop(while: \.isNumber).filter { $0 != " " }.prefix(while: \.isLetter)
    if marks == "S" || marks == "SE" {
      found.doubt = "S was taken as the band north of the equator; for the southern hemisphere, give its band instead"
    }
    return (found, end)
  }

  /// Whether one or two digits and a capital stand here, as a zone and its band do.
  private func startsZone(_ start: Int) -> Bool {
    let end = start + digitCount(from: start)
    return (1...2).contains(end - start) && ("A"..."Z").contains(self[end] == " " ? self[end + 1] : self[end])
  }

  private func plusCode(at start: Int) -> (Result<Coordinate, TransferError>, end: Int)? {
    let plus = start + PlusCode.digitsBeforePlus
    guard self[plus] == "+", isAlphanumeric(plus - 1) else { return nil }
    let end = (start..<text.count).first { !isAlphanumeric($0) && text[$0] != "+" } ?? text.count
    return PlusCode.position(of: string(start..<end)).map { (.success($0), end) }
  }

  /// `32U 461344 5481745`, or `32U MV 61344 81745` with or without its blanks.
  private func transverseMercator(at start: Int) -> (Result<Coordinate, TransferError>, end: Int)? {
    var index = start
    func digits() -> String {
      _ = skip([" "], &index)
      let count = digitCount(from: index)
      index += count
      return string(index - count..<index)
    }
    func fraction() -> String {
      guard self[index] == ".", isDigit(index + 1) else { return "" }
      index += 1
      return "." + digits()
    }
    func letters() -> String {
      _ = skip([" "], &index)
      let count = (index..<index + 3).prefix { ("A"..."Z").contains(self[$0]) }.count
      index += count
      return string(index - count..<index)
    }

    guard startsZone(start), let zone = Int(digits()), (1...60).contains(zone) else { return nil }
    var marks = letters()
    if marks.count == 1 { marks += letters() }
    guard let band = marks.first, let grid = UTMZone(zone, band: band) else { return nil }
    var first = digits()
    if marks.count == 3 {
      var second = first.count <= 5 ? digits() : ""
      if second.isEmpty {
        second = String(first.suffix(first.count / 2))
        first = String(first.dropLast(second.count))
      }
      guard (3...5).contains(first.count), first.count == second.count else { return nil }
      return grid.position(inSquare: marks.dropFirst(), easting: first, northing: second).map {
        (checked($0, grid, start..<index), index)
      }
    }
    // The numbers may be labelled: `32U E 461344 N 5481745`, or `461344mE 5481745mN`.
    guard marks.dropFirst() == "" || marks.dropFirst() == "E" else { return nil }
    let eastFraction = fraction()
    _ = skip(["me", "e", " e"], &index)
    _ = skip([",", " n"], &index)
    let second = digits()
    let northFraction = fraction()
    _ = skip(["mn", "n"], &index)
    // Just north of the equator, a northing is short.
    let northingSizes = band == "N" ? 1...7 : 6...7
    guard (6...7).contains(first.count), northingSizes.contains(second.count), let east = Double(first + eastFraction),
      let north = Double(second + northFraction)
    else { return nil }
    return grid.position(easting: east, northing: north).map { (checked($0, grid, start..<index), index) }
  }

  /// People also write N or S for the hemisphere in the place of a band, and S is a northern one.
  private func checked(_ position: Coordinate, _ zone: UTMZone, _ range: Range<Int>) -> Result<
    Coordinate, TransferError
  > {
    if zone.band == "N" || zone.covers(position) { return .success(position) }
    let advice = zone.band == "S" ? "S is a band north of the equator, so give the band of a southern position" : nil
    return .failure(TransferError(.malformed, "'\(string(range).excerpt)' does not lie in its band", advice: advice))
  }
}
