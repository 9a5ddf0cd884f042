@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// What a column holds, by its heading.
struct Heading {
  enum Meaning: Hashable {
    case latitude, longitude, position, wellKnownText
    /// A letter for the hemisphere of the latitude, or of the longitude.
    case northSouth, eastWest
    /// The minutes or the seconds of an angle whose degrees have a column of their own.
    case latitudeMinutes, latitudeSeconds, longitudeMinutes, longitudeSeconds
    case name, summary, link, symbol, folder, date, time
    case reading(Points.Reading)
    /// `track`, `route` or `polygon` in a row that is a point of one, and the number or the name that its rows share.
    case shape, shapeID
    case segment, pointName, shapeTime
    /// A logger's mark for a point of its track, or for a waypoint.
    case rowType
    case other
  }

  /// What stands before the name of a property that would otherwise be read as something else.
  static let propertyMark: String = "property:"
  /// What stands before the name of a property of a line's single points.
  static let pointMark: String = "point_"

  private static let words: [(Meaning, String)] = [
    (.latitude, "lat latitude y latitud breite breitengrad latitudens latitudee7 geolat ycoord pointy"),
    (
      .longitude,
      "lon lng long longitude x longitud lange laenge langengrad laengengrad longitudeew longitudee7 geolon xcoord pointx"
    ),
    (.position, "position coordinates coordinate coords location gps latlon latlng latlong lonlat lnglat longlat"),
    (.position, "koordinaten standort coordonnees coordenadas posicion ubicacion"),
    (.wellKnownText, "wkt geometry geom thegeom"), (.northSouth, "ns"), (.eastWest, "ew"),
    (.name, "name title titel bezeichnung nom titre nombre titulo waypointname cachename"),
    (.summary, "description desc notes note beschreibung notiz notizen descripcion notas"),
    (.link, "link url enlace lien"), (.symbol, "symbol sym icon symbole simbolo"),
    (.folder, "folder ordner dossier carpeta"), (.date, "date datum fecha"),
    (.time, "time timestamp datetime utc zeit uhrzeit zeitstempel heure hora"),
    (.reading(.elevation), "height hohe hoehe hauteur altitud elevacion altura"),
    (.reading(.heartRate), "puls herzfrequenz pouls pulso"), (.reading(.speed), "geschwindigkeit vitesse velocidad"),
    (.shape, "shape"), (.shapeID, "shapeid track trackid trackname trackfid"), (.segment, "segment tracksegid"),
    (.pointName, "pointname"), (.shapeTime, "shapetime"), (.rowType, "rowtype"),
  ]
  private static let meanings: [Substring: Meaning] = Dictionary(
    uniqueKeysWithValues: words.flatMap { meaning, list in list.split(separator: " ").map { ($0, meaning) } })
  /// Words that only say more of a heading, as in `GPS latitude` or `Latitude decimal`.
  private static let qualifiers: Set<Substring> = [
    "gps", "wgs", "84", "decimal", "dec", "dd", "deg", "degree", "degrees", "grad", "grados", "geo",
  ]
  private static let minuteWords: Set<Substring> = ["min", "mins", "minute", "minutes", "minuten", "minutos"]
  private static let secondWords: Set<Substring> = ["sec", "secs", "second", "seconds", "sek", "sekunden", "segundos"]
  /// How the header of a list of saved places starts in Google's export. Its positions are in its links.
  static let savedList: [Meaning] = [.name, .summary, .link]
  /// The units that may end a heading without brackets, under their words.
  private static let bareUnits: [[Substring]: String] = [
    ["m"]: "m", ["ft"]: "ft", ["kmh"]: "kmh", ["km", "h"]: "km/h", ["mph"]: "mph", ["mps"]: "mps", ["m", "s"]: "m/s",
  ]

  /// The words by which a heading says that its angles are all on one side, with that side's letter.
  private static let sides: [Substring: String] = [
    "n": "N", "north": "N", "nord": "N", "norte": "N", "s": "S", "south": "S", "sud": "S", "sur": "S",
    "e": "E", "east": "E", "ost": "E", "est": "E", "este": "E", "w": "W", "west": "W", "ouest": "W", "oeste": "W",
    "o": "O",
  ]

  let meaning: Meaning
  /// The letter of the side that all its angles are on, as in `Longitude (°W)`, unless that is the usual north or east.
  let side: String?
  /// Whether it says that its positions have the longitude first, as `Coordinates (lon/lat)` does.
  let hasLongitudeFirst: Bool
  /// The unit in brackets, or after the last underscore or blank, in lower case.
  let unit: String?
  /// What an angle's cells are multiplied by.
  let divisor: Double
  /// Whether it calls an axis X or Y, which may as well be in metres.
  let isCartesian: Bool

  init(_ text: String) {
    let heading = HeadingWords(text)
    var words = heading.finerWords
    var unit = heading.unit
    if heading.key.hasSuffix("mps"), Points.Reading(named: heading.key) == .speed { unit = "m/s" }
    for size in [2, 1] where words.count > size && words[0] != "distance" {
      guard let bare = Self.bareUnits[words.suffix(size)] else { continue }
      unit = bare
      words.removeLast(size)
      break
    }
    if words.count == 1 { words = Self.partingAxis(from: words[0]) }
    if words.count > 1 { words.removeAll(where: Self.qualifiers.contains) }
    var sideWords = heading.bracketedWords.filter { !Self.qualifiers.contains($0) }
    if words.count == 2, Self.sides[words[1]] != nil, [.latitude, .longitude].contains(Self.meanings[words[0]]) {
      sideWords = [words.removeLast()]
    }
    let letter = sideWords.count == 1 ? Self.sides[sideWords[0]] : nil
    side = letter == "N" || letter == "E" ? nil : letter
    let key = words.joined()
    self.unit = unit
    let whole = Self.meanings[key[...]] ?? Points.Reading(named: key).map(Meaning.reading)
    meaning = Self.partOfAngle(words, unit: unit) ?? whole ?? .other
    hasLongitudeFirst =
      meaning == .position && (words + heading.bracketedWords).compactMap(Self.firstAxis).first == .longitude
    divisor = key.hasSuffix("e7") ? 1e7 : 1
    isCartesian = ["x", "y", "xcoord", "ycoord", "pointx", "pointy"].contains(key)
  }

  /// The zone of a heading such as `Time (UTC+2)`.
  var zone: TimeZone? {
    guard let unit, unit.hasPrefix("utc") || unit.hasPrefix("gmt") else { return nil }
    let offset = unit.dropFirst("utc".count).filter { $0 != " " }
    guard let sign = offset.first else { return .gmt }
    let parts = offset.dropFirst().split(separator: ":").map { UInt8($0).map(Int.init) }
    guard sign == "+" || sign == "-", (1...2).contains(parts.count), let hours = parts[0],
      let minutes = parts.count == 2 ? parts[1] : 0, minutes < 60
    else { return nil }
    let seconds = (hours * 60 + minutes) * 60
    return TimeZone(secondsFromGMT: sign == "-" ? -seconds : seconds)
  }

  /// The axis that a word names, or the first of the two in `lonlat`.
  private static func firstAxis(in word: Substring) -> Meaning? {
    guard let meaning = meanings[word] else { return nil }
    if meaning == .position, word.hasSuffix("lat") { return .longitude }
    return meaning == .latitude || meaning == .longitude ? meaning : nil
  }

  /// The two words of a heading such as `latdeg` or `LongMinutes`.
  private static func partingAxis(from word: Substring) -> [Substring] {
    guard word.first == "l" else { return [word] }
    for axis in ["latitude", "lat", "longitude", "long", "lon", "lng"] where word.hasPrefix(axis) {
      let rest = word.dropFirst(axis.count)
      if [qualifiers, minuteWords, secondWords].contains(where: { $0.contains(rest) }) { return [axis[...], rest] }
    }
    return [word]
  }

  /// What `Lat Minutes` or `longitude (sec)` means.
  private static func partOfAngle(_ words: [Substring], unit: String?) -> Meaning? {
    guard words.count == (unit == nil ? 2 : 1), let part = unit?[...] ?? words.last else { return nil }
    switch meanings[words[0]] {
    case .latitude where minuteWords.contains(part): return .latitudeMinutes
    case .latitude where secondWords.contains(part): return .latitudeSeconds
    case .longitude where minuteWords.contains(part): return .longitudeMinutes
    case .longitude where secondWords.contains(part): return .longitudeSeconds
    default: return nil
    }
  }

  /// Headings in which a pair such as `stop_lat` and `stop_lon` is called plainly, if nothing else gives a position.
  static func namingAxes(_ texts: [String]) -> [String] {
    func columns(endingIn words: [Substring]) -> [(column: Int, start: String)] {
      texts.enumerated().compactMap { column, text in
        guard words.contains(where: { text.asciiLowercased.containsBytes(of: String($0)) }) else { return nil }
        let own = HeadingWords(text).finerWords
        guard own.count > 1, let last = own.last, words.contains(last), !text.hasPrefix(propertyMark) else {
          return nil
        }
        return (column, own.dropLast().joined())
      }
    }

    let norths = columns(endingIn: ["latitude", "lat"])
    guard norths.count == 1, case let easts = columns(endingIn: ["longitude", "long", "lon", "lng"]), easts.count == 1,
      norths[0].start == easts[0].start,
      !texts.contains(where: { [.latitude, .longitude, .position, .wellKnownText].contains(Heading($0).meaning) })
    else { return texts }
    var plain = texts
    plain[norths[0].column] = "latitude"
    plain[easts[0].column] = "longitude"
    return plain
  }

  /// How many of a row's cells are known headings, or 0 unless they settle where a row is.
  @Sendable static func score(_ cells: [String]) -> Int {
    let meanings = namingAxes(cells).map { Heading($0).meaning }
    let hasAxes = meanings.contains(.latitude) && meanings.contains(.longitude)
    let isSavedList = meanings.starts(with: savedList)
    guard hasAxes || meanings.contains(.position) || meanings.contains(.wellKnownText) || isSavedList else { return 0 }
    return meanings.count { $0 != .other }
  }
}
