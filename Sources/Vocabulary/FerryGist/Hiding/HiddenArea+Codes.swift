@_spi(Plugins) import FerryBasics

// Positions that a text gives without their degrees: in a grid, in a code, or behind a link.
extension HiddenArea {
  private static let longestGridReference: Int = 48
  private static let geohashDigits: [UInt8] = Array("0123456789bcdefghjkmnpqrstuvwxyz".utf8)
  private static let geohashLengths: ClosedRange<Int> = 5...12
  /// An encoded polyline has the characters from `?` to `~`, each for five bits and a sixth that says that more follow.
  private static let polylineCharacters: ClosedRange<UInt8> = UInt8.questionMark...UInt8(ascii: "~")
  private static let polylineStepsPerDegree: [Double] = [1e5, 1e6]

  /// Whether a text has a position in the area as UTM, MGRS, a plus code, a geohash or an encoded polyline.
  func hasCodedPosition(in text: String) -> Bool {
    let bytes = Array(text.utf8)
    let words = bytes.split { !$0.isASCIILetter && !$0.isASCIIDigit && $0 != .plus }
    return words.contains { isGridReference(startingWith: $0, in: bytes) || isShortPlusCode($0) || isGeohash($0) }
      || hasMetresOfOwnZone(among: words)
      || bytes.split { !Self.polylineCharacters.contains($0) }.contains(where: isPolyline)
  }

  private func isAtPosition(in text: String) -> Bool {
    PositionMention.firstTwo(in: text).contains { (try? $0.position.get()).map(contains) == true }
  }

  private func isGridReference(startingWith word: ArraySlice<UInt8>, in bytes: [UInt8]) -> Bool {
    let zone = word.prefix(while: \.isASCIIDigit)
    let band = bytes[zone.endIndex...].prefix(2).first { $0 != .space }
    let startsWithZone = (1...2).contains(zone.count) && band?.isASCIILetter == true
    guard startsWithZone || word.dropFirst(PlusCode.digitsBeforePlus).first == .plus else { return false }
    let reference = bytes[word.startIndex...].prefix(Self.longestGridReference).map { $0.isBlank ? .space : $0 }
    return isAtPosition(in: String(decoding: reference, as: UTF8.self).asciiUppercased)
  }

  /// An easting and a northing need no zone, if one knows roughly where they are.
  private func hasMetresOfOwnZone(among words: [ArraySlice<UInt8>]) -> Bool {
    let numbers = words.flatMap { $0.split { !$0.isASCIIDigit } }.filter { (6...7).contains($0.count) }
    guard numbers.count > 1 else { return false }
    let bands = Array("CDEFGHJKLMNPQRSTUVWX")
    let band = bands[min(max(Int((circle.centre.latitude + 80) / 8), 0), bands.count - 1)]
    let zone = min(Int((circle.centre.longitude + 180) / 6) + 1, 60)
    let texts = numbers.map { String(decoding: $0, as: UTF8.self) }
    return zip(texts, texts.dropFirst()).contains { one, other in
      isAtPosition(in: "\(zone)\(band) \(one) \(other)") || isAtPosition(in: "\(zone)\(band) \(other) \(one)")
    }
  }

  private func isShortPlusCode(_ word: ArraySlice<UInt8>) -> Bool {
    guard word.contains(.plus) else { return false }
    let code = String(decoding: word, as: UTF8.self)
    return PlusCode.positions(ofShortCode: code, near: circle.centre).contains(where: contains)
  }

  /// Each of its bits halves the longitudes or the latitudes, in turn.
  private func isGeohash(_ word: ArraySlice<UInt8>) -> Bool {
    guard Self.geohashLengths.contains(word.count) else { return false }
    var middle = SIMD2<Double>(0, 0)
    var reach = SIMD2<Double>(180, 90)
    var axis = 0
    for character in word {
      guard let digit = Self.geohashDigits.firstIndex(of: character.asciiLowercased) else { return false }
      for bit in (0..<5).reversed() {
        reach[axis] /= 2
        middle[axis] += digit >> bit & 1 == 1 ? reach[axis] : -reach[axis]
        axis = 1 - axis
      }
      // Most words are far off after their first letter.
      guard abs(middle.y - circle.centre.latitude) <= reach.y + self.reach else { return false }
    }
    return Coordinate(latitude: middle.y, longitude: middle.x).map(contains) ?? false
  }

  /// It has the steps from each point to the next, north and east in turn.
  private func isPolyline(_ run: ArraySlice<UInt8>) -> Bool {
    let (valueBits, moreFollows, mostBits) = (5, 0x20, 35)
    var point = SIMD2<Double>(0, 0)
    var axis = 0
    var number = 0
    var shift = 0
    for character in run {
      let bits = Int(character - Self.polylineCharacters.lowerBound)
      number |= (bits & ~moreFollows) << shift
      shift += valueBits
      guard shift <= mostBits else { return false }
      guard bits & moreFollows == 0 else { continue }
      // The lowest bit is the sign.
      point[axis] += Double(number & 1 == 1 ? ~(number >> 1) : number >> 1)
      number = 0
      shift = 0
      axis = 1 - axis
      guard axis == 0 else { continue }
      let positions = Self.polylineStepsPerDegree.compactMap {
        Coordinate(latitude: point.x / $0, longitude: point.y / $0)
      }
      if positions.contains(where: contains) { return true }
    }
    return false
  }
}
