@_spi(Plugins) import FerryBasics

/// Open Location Codes, such as `8FVC9G8F+6X`. A short one leaves out the first pairs of digits.
enum PlusCode {
  static let digitsBeforePlus: Int = 8
  private static let alphabet: [Character] = Array("23456789CFGHJMPQRVWX")
  /// Up to here, digits alternate between latitude and longitude. Each further one picks from five rows of four.
  private static let pairedDigits: Int = 10

  /// The degrees for which each of the first pairs of digits stands.
  private static let degreesOfPairs: [Double] = [20, 1, 0.05]

  /// What a short code would mean in the square that has a position, and in the eight around that.
  static func positions(ofShortCode code: String, near centre: Coordinate) -> [Coordinate] {
    let missingCount = digitsBeforePlus - code.prefix { $0 != "+" }.count
    guard missingCount > 0, missingCount < digitsBeforePlus, missingCount.isMultiple(of: 2) else { return [] }
    let sizes = degreesOfPairs.prefix(missingCount / 2)
    let steps = [-1, 0, 1].map { $0 * sizes[sizes.count - 1] }
    return steps.flatMap { northward in
      steps.compactMap { eastward in
        let north = max(centre.latitude + 90 + northward, 0)
        let east = (centre.longitude + 180 + eastward + 360).truncatingRemainder(dividingBy: 360)
        let digits = sizes.flatMap { [Int(north / $0), Int(east / $0)] }
        return position(of: String(digits.map { alphabet[$0 % alphabet.count] }) + code)
      }
    }
  }

  /// The middle of a full code's area.
  static func position(of code: String) -> Coordinate? {
    let marks = Array(code.asciiUppercased)
    guard (11...16).contains(marks.count), marks[digitsBeforePlus] == "+" else { return nil }
    let digits = marks.compactMap(alphabet.firstIndex)
    guard digits.count == marks.count - 1 else { return nil }
    var north = -90.0
    var east = -180.0
    var height = 400.0
    var width = 400.0
    for (index, digit) in digits.enumerated() {
      if index >= pairedDigits {
        height /= 5
        width /= 4
        north += Double(digit / 4) * height
        east += Double(digit % 4) * width
      } else if index.isMultiple(of: 2) {
        height /= 20
        north += Double(digit) * height
      } else {
        width /= 20
        east += Double(digit) * width
      }
    }
    return Coordinate(
      latitude: ((north + height / 2) * 1e8).rounded() / 1e8, longitude: ((east + width / 2) * 1e8).rounded() / 1e8)
  }
}
