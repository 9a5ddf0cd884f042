@_spi(Plugins) import FerryBasics

/// Open Location Codes, such as `8FVC9G8F+6X`. A short one needs a town's position, so only full ones are read.
enum PlusCode {
  static let digitsBeforePlus: Int = 8
  private static let alphabet: [Character] = Array("23456789CFGHJMPQRVWX")
  /// Up to here, digits alternate between latitude and longitude. Each further one picks from five rows of four.
  private static let pairedDigits: Int = 10

  /// The middle of the code's area.
  static func position(of code: String) -> Coordinate? {
    let marks = Array(code.asciiUppercased)
    guard (11...16).contains(marks.count), marks[digitsBeforePlus] == "+" else { return nil }
    let digits = marks.compactMap(alphabet.firstIndex)
    guard digits.count == marks.count - 1 else { return nil }
    var north = -90.0
    var east = -180.0
    var height = 400.0
    var width = 400.0
    for (place, digit) in digits.enumerated() {
      if place >= pairedDigits {
        height /= 5
        width /= 4
        north += Double(digit / 4) * height
        east += Double(digit % 4) * width
      } else if place.isMultiple(of: 2) {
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
