@_spi(Plugins) import FerryBasics

extension String {
  /// Hosts of maps and of shortened links that have no "map" in their names.
  private static let mapHosts: [String] = [
    "w3w.co", "what3words.com", "geohash.org", "plus.codes", "osm.org", "goo.gl", "g.co", "g.page", "waze.com",
    "here.com", "her.is", "osmand.net", "ge0.me", "2gis.com", "2gis.ru", "earth.google.com", "binged.it", "bit.ly",
    "tinyurl.com", "t.co", "strava.com", "strava.app.link", "komoot.com", "komoot.de", "ridewithgps.com",
    "connect.garmin.com",
  ]
  /// Icons and licences, which many files link to.
  private static let harmlessPaths: [String] = ["mapfiles/", "images/", "copyright"]
  /// No word, and no token in a link, is as long as a picture in base64.
  private static let longestPlainRun: Int = 256
  /// A point as well-known binary has so many hexadecimal digits.
  private static let shortestBinaryGeometry: Int = 42

  /// Whether it has what could be any position: a link to a map that Ferry cannot read, three words, or encoded bytes.
  var mayHoldUnreadablePosition: Bool {
    if containsBytes(of: ";base64,") || base64Runs.contains(where: Self.isEncodedBytes) { return true }
    guard containsBytes(of: "/") else { return false }
    let words = utf8.split { $0.isBlank || $0.isOne(of: "\"'<>()[]") }
    return words.contains { String(decoding: $0, as: UTF8.self).isUnreadableAddress }
  }

  private static func isEncodedBytes(_ run: ArraySlice<UInt8>) -> Bool {
    let startsAsGeometry = ["010", "00000000", "0020"].contains { run.starts(with: $0.utf8) }
    let isGeometry =
      run.count >= shortestBinaryGeometry && startsAsGeometry && run.allSatisfy { $0.hexDigitValue != nil }
    return isGeometry || run.count > longestPlainRun
  }

  private var isUnreadableAddress: Bool {
    if hasPrefix("///") { return split(separator: ".").count == 3 }
    let address = parted(at: "://")?.after ?? self
    guard let (host, path) = address.asciiLowercased.parted(at: "/"), host.contains("."), !path.isEmpty,
      !Self.harmlessPaths.contains(where: path.hasPrefix)
    else { return false }
    if let link = MapLink("https://" + address) { return link.position == nil || link.isRough }
    let isMapHost = Self.mapHosts.contains { host == $0 || host.hasSuffix("." + $0) }
    return isMapHost || host.containsBytes(of: "map") || path.hasPrefix("map")
  }
}
