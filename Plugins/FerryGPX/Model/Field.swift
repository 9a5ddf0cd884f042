/// GPX's own elements. Those up to `dgpsid` stand in the order in which a point has them.
enum Field: UInt8, CaseIterable, Comparable {
  case ele, time, course, speed, magvar, geoidheight, name, cmt, desc, src, url, urlname, link, number, sym, type
  case fix, sat, hdop, vdop, pdop, ageofdgpsdata, dgpsid
  case extensions, wpt, rte, rtept, trk, trkseg, trkpt
  case metadata, author, email, copyright, keywords, bounds, text, year, license

  private static let byName: [String: Field] = Dictionary(uniqueKeysWithValues: allCases.map { ("\($0.tag)", $0) })

  init?(named name: String) {
    guard let field = Self.byName[name] else { return nil }
    self = field
  }

  static func < (left: Field, right: Field) -> Bool { left.rawValue < right.rawValue }

  /// Whether the blanks around its value are part of that, as they are not for a number, a time or a fix.
  var isFreeText: Bool { kind == .text }

  var tag: StaticString { Self.tags[Int(rawValue)] }

  private static let tags: [StaticString] = [
    "ele", "time", "course", "speed", "magvar", "geoidheight", "name", "cmt", "desc", "src", "url", "urlname", "link",
    "number", "sym", "type", "fix", "sat", "hdop", "vdop", "pdop", "ageofdgpsdata", "dgpsid", "extensions", "wpt",
    "rte",
    "rtept", "trk", "trkseg", "trkpt", "metadata", "author", "email", "copyright", "keywords", "bounds", "text", "year",
    "license",
  ]
}
