@_spi(Plugins) import FerryBasics

/// A spreadsheet's dates, which are counts of days without a zone.
@_spi(Plugins) public enum SerialDate {
  /// The year from which the days are counted.
  public enum Epoch: Sendable {
    case of1900, of1904
  }

  /// A day of a spreadsheet is always this long.
  public static let secondsPerDay: Double = 86_400
  /// 1 March 1900. The day before it in a workbook, 29 February, never existed.
  public static let firstSoundDay: Double = 61

  private static let unixEpoch: Double = 25_569
  private static let daysFrom1900To1904: Double = 1462
  /// The day after 31 December 9999.
  private static let end: Double = 2_958_466

  /// The instant that a count stands for, to the millisecond, if it stands for one.
  public static func date(of serial: Double, since epoch: Epoch) -> Date? {
    var days = epoch == .of1904 ? serial + daysFrom1900To1904 : serial
    guard serial >= 0, days < end, days.rounded(.down) != firstSoundDay - 1 else { return nil }
    if days < firstSoundDay { days += 1 }
    return Date(timeIntervalSince1970: ((days - unixEpoch) * secondsPerDay * 1000).rounded() / 1000)
  }

  /// The count of an instant, since 1900.
  public static func serial(of date: Date) -> Double { date.timeIntervalSince1970 / secondsPerDay + unixEpoch }
}
