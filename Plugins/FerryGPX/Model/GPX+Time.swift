import FerryGist

extension GPX {
  /// A time as the file spells it, so that it keeps its precision and its zone, or its lack of one.
  public struct Time: Hashable, Sendable, CustomStringConvertible {
    /// The spelling.
    public let description: String

    /// Makes a time of this spelling.
    public init(spelling: String) { description = spelling }

    /// Makes a time in UTC, rounded to a millisecond.
    public init(_ date: Date) {
      let milliseconds = (date.timeIntervalSince1970 * 1000).rounded()
      let seconds = (milliseconds / 1000).rounded(.down)
      let fraction = Int(exactly: milliseconds - seconds * 1000) ?? 0
      let whole = Date(timeIntervalSince1970: seconds).formatted(.iso8601)
      description = fraction == 0 ? whole : "\(whole.dropLast()).\(fraction.padded(to: 3))Z"
    }

    /// The instant, or `nil` if the spelling is no time. One without a zone is taken as UTC, as GPX prescribes.
    public var date: Date? { parsed?.date }

    /// Whether the spelling says which zone it is in.
    public var hasZone: Bool { parsed?.hasZone ?? false }

    /// Foundation's parsers take 2 to 21 times as long as all the rest of reading a track point.
    private var parsed: (date: Date, hasZone: Bool)? {
      let bytes = Array(description.utf8)
      func number(_ start: Int, _ count: Int, after separator: Character?, in range: ClosedRange<Int>) -> Int? {
        guard start + count <= bytes.count, separator == nil || bytes[start - 1] == separator?.asciiValue,
          bytes[start..<start + count].allSatisfy({ $0 &- 48 < 10 })
        else { return nil }
        let value = bytes[start..<start + count].reduce(0) { $0 * 10 + Int($1 - 48) }
        return range.contains(value) ? value : nil
      }
      guard let year = number(0, 4, after: nil, in: 0...9999), let month = number(5, 2, after: "-", in: 1...12),
        let day = number(8, 2, after: "-", in: 1...(Self.days(year, month + 1) - Self.days(year, month))),
        let hour = number(11, 2, after: "T", in: 0...24), let minute = number(14, 2, after: ":", in: 0...59),
        let second = number(17, 2, after: ":", in: 0...60)
      else { return nil }
      let zone = bytes.dropFirst(19).first == 46 ? bytes[20...].firstIndex { $0 &- 48 >= 10 } ?? bytes.count : 19
      var offset = 0
      if bytes.count == zone + 6, bytes[zone] == 43 || bytes[zone] == 45 {
        guard let hours = number(zone + 1, 2, after: nil, in: 0...14),
          let minutes = number(zone + 4, 2, after: ":", in: 0...59)
        else { return nil }
        offset = (hours * 3600 + minutes * 60) * (bytes[zone] == 45 ? -1 : 1)
      } else if bytes.count != zone && bytes[zone...] != [90] {
        return nil
      }
      let seconds = (Self.days(year, month) + day - 1) * 86400 + hour * 3600 + minute * 60 + second - offset
      let fraction = Double("0" + String(decoding: bytes[19..<zone], as: UTF8.self)) ?? 0
      return (Date(timeIntervalSince1970: Double(seconds) + fraction), bytes.count > zone)
    }

    /// Days from 1970 to the first of a month, counted in years that start in March so that the leap day comes last.
    private static func days(_ year: Int, _ month: Int) -> Int {
      let (years, months) = (year + 400 - (month < 3 ? 1 : 0), (month + 9) % 12)
      return years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 865_565
    }

    /// The same instant as GPX spells it, if a space, the digits or the form of the zone keep this from being read.
    var mended: Time? {
      var bytes = Array(description.withASCIIDigits.asciiUppercased.utf8)
      guard bytes.count >= 19 else { return nil }
      if bytes[10] == 32 { bytes[10] = 84 }
      if bytes[13] == 46 && bytes[16] == 46 { (bytes[13], bytes[16]) = (58, 58) }
      if bytes.count > 19 && bytes[19] == 44 { bytes[19] = 46 }
      bytes.removeAll { $0 == 32 }
      if let sign = bytes.indices.dropFirst(19).first(where: { bytes[$0] == 43 || bytes[$0] == 45 }) {
        if bytes.count == sign + 3 {
          bytes += ":00".utf8
        } else if bytes.count == sign + 5 {
          bytes.insert(58, at: sign + 3)
        }
      }
      let time = Time(spelling: String(decoding: bytes, as: UTF8.self))
      return time != self && time.date != nil ? time : nil
    }
  }
}
