@_spi(Plugins) import FerryKit

// The names under which calendars know the system's zones.
extension TimeZone {
  private static let regions: [String] = ["Europe", "America", "Asia", "Africa", "Australia", "Pacific", "Atlantic"]
  /// The names without a region that stand for one zone. `EST` and `IST` stand for several.
  private static let namesWithoutRegion: Set<String> = [
    "CET", "EET", "MET", "WET", "EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT",
  ]
  /// No zone of IANA's has more parts in its name than `America/Argentina/Salta`.
  private static let mostNameParts: Int = 3

  /// Finds a zone by IANA's name, which may have a prefix, by Windows' name, by its name in Outlook's list, or by an offset.
  init?(calendarName: String) {
    let name = calendarName.trimmed
    guard let zone = Self.ofIANA(name) ?? Self.ofWindows(name) ?? Self.ofOffset(name) ?? Self.ofList(name) else {
      return nil
    }
    self = zone
  }

  private static func ofIANA(_ name: String) -> TimeZone? {
    if namesWithoutRegion.contains(name) { return TimeZone(identifier: name) }
    let parts = name.split(separator: "/").suffix(mostNameParts)
    let tails = parts.count == 1 ? [name] : parts.indices.dropLast().map { parts[$0...].joined(separator: "/") }
    return tails.lazy.compactMap(TimeZone.init(spelled:)).first
  }

  private static func ofWindows(_ name: String) -> TimeZone? {
    let lower = name.asciiLowercased
    guard lower.containsBytes(of: windowsSuffix) || lower.hasPrefix("utc") || lower.hasPrefix("russia ") else {
      return nil
    }
    return windowsZones[lower.replacing(windowsSuffix, with: "")].flatMap(TimeZone.init(identifier:))
  }

  /// `UTC+02:00` or `GMT-0500`.
  private static func ofOffset(_ name: String) -> TimeZone? {
    guard name.startsIgnoringCase(with: "utc") || name.startsIgnoringCase(with: "gmt") else { return nil }
    return String(name.dropFirst("utc".count)).offsetInSeconds.flatMap(TimeZone.init(secondsFromGMT:))
  }

  /// `(UTC+07:00) Bangkok, Hanoi, Jakarta` or `(UTC-05:00) Eastern Time (US & Canada)`.
  private static func ofList(_ name: String) -> TimeZone? {
    guard name.hasPrefix("("), let (start, places) = name.parted(at: ")") else { return nil }
    if let (area, _) = places.parted(at: " Time (US") { return ofWindows(area.trimmed + windowsSuffix) }
    let stated = String(start.dropFirst("(UTC".count))
    guard let offset = stated.isEmpty ? 0 : stated.replacing(".", with: ":").offsetInSeconds else { return nil }
    let mostCities = 8
    let cities = places.split { ",/:".contains($0) }.prefix(mostCities).map { $0.trimmed.replacing(" ", with: "_") }
    let zones = cities.lazy.flatMap { city in regions.compactMap { TimeZone(identifier: "\($0)/\(city)") } }
    // The stated offset is that of the winter, and keeps one city from being taken for another of its name.
    let months = [1, 7].map {
      WallTime(CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: $0, 2024))).date(in: .gmt)
    }
    return zones.first { zone in months.map(zone.secondsFromGMT).min() == offset }
  }

  private static let windowsSuffix: String = " standard time"

  /// Windows' names in lower case and without that suffix, as the Unicode CLDR's `windowsZones.xml` maps them.
  private static let windowsZones: [String: String] = {
    let pairs = """
      AUS Central=Australia/Darwin;AUS Eastern=Australia/Sydney;Afghanistan=Asia/Kabul;Alaskan=America/Anchorage;
      Aleutian=America/Adak;Altai=Asia/Barnaul;Arab=Asia/Riyadh;Arabian=Asia/Dubai;Arabic=Asia/Baghdad;
      Argentina=America/Buenos_Aires;Astrakhan=Europe/Astrakhan;Atlantic=America/Halifax;
      Aus Central W.=Australia/Eucla;Azerbaijan=Asia/Baku;Azores=Atlantic/Azores;Bahia=America/Bahia;
      Bangladesh=Asia/Dhaka;Belarus=Europe/Minsk;Bougainville=Pacific/Bougainville;Canada Central=America/Regina;
      Cape Verde=Atlantic/Cape_Verde;Caucasus=Asia/Yerevan;Cen. Australia=Australia/Adelaide;
      Central America=America/Guatemala;Central Asia=Asia/Bishkek;Central Brazilian=America/Cuiaba;
      Central Europe=Europe/Budapest;Central European=Europe/Warsaw;Central Pacific=Pacific/Guadalcanal;
      Central=America/Chicago;Central (Mexico)=America/Mexico_City;Chatham Islands=Pacific/Chatham;
      China=Asia/Shanghai;Cuba=America/Havana;Dateline=Etc/GMT+12;E. Africa=Africa/Nairobi;
      E. Australia=Australia/Brisbane;E. Europe=Europe/Chisinau;E. South America=America/Sao_Paulo;
      Easter Island=Pacific/Easter;Eastern=America/New_York;Eastern (Mexico)=America/Cancun;Egypt=Africa/Cairo;
      Ekaterinburg=Asia/Yekaterinburg;FLE=Europe/Kiev;Fiji=Pacific/Fiji;GMT=Europe/London;GTB=Europe/Bucharest;
      Georgian=Asia/Tbilisi;Greenland=America/Godthab;Greenwich=Atlantic/Reykjavik;Haiti=America/Port-au-Prince;
      Hawaiian=Pacific/Honolulu;India=Asia/Calcutta;Iran=Asia/Tehran;Israel=Asia/Jerusalem;Jordan=Asia/Amman;
      Kaliningrad=Europe/Kaliningrad;Korea=Asia/Seoul;Libya=Africa/Tripoli;Line Islands=Pacific/Kiritimati;
      Lord Howe=Australia/Lord_Howe;Magadan=Asia/Magadan;Magallanes=America/Punta_Arenas;Marquesas=Pacific/Marquesas;
      Mauritius=Indian/Mauritius;Middle East=Asia/Beirut;Montevideo=America/Montevideo;Morocco=Africa/Casablanca;
      Mountain=America/Denver;Mountain (Mexico)=America/Mazatlan;Myanmar=Asia/Rangoon;
      N. Central Asia=Asia/Novosibirsk;Namibia=Africa/Windhoek;Nepal=Asia/Katmandu;New Zealand=Pacific/Auckland;
      Newfoundland=America/St_Johns;Norfolk=Pacific/Norfolk;North Asia East=Asia/Irkutsk;North Asia=Asia/Krasnoyarsk;
      North Korea=Asia/Pyongyang;Omsk=Asia/Omsk;Pacific SA=America/Santiago;Pacific=America/Los_Angeles;
      Pacific (Mexico)=America/Tijuana;Pakistan=Asia/Karachi;Paraguay=America/Asuncion;Qyzylorda=Asia/Qyzylorda;
      Romance=Europe/Paris;Russia Time Zone 10=Asia/Srednekolymsk;Russia Time Zone 11=Asia/Kamchatka;
      Russia Time Zone 3=Europe/Samara;Russian=Europe/Moscow;SA Eastern=America/Cayenne;SA Pacific=America/Bogota;
      SA Western=America/La_Paz;SE Asia=Asia/Bangkok;Saint Pierre=America/Miquelon;Sakhalin=Asia/Sakhalin;
      Samoa=Pacific/Apia;Sao Tome=Africa/Sao_Tome;Saratov=Europe/Saratov;Singapore=Asia/Singapore;
      South Africa=Africa/Johannesburg;South Sudan=Africa/Juba;Sri Lanka=Asia/Colombo;Sudan=Africa/Khartoum;
      Syria=Asia/Damascus;Taipei=Asia/Taipei;Tasmania=Australia/Hobart;Tocantins=America/Araguaina;Tokyo=Asia/Tokyo;
      Tomsk=Asia/Tomsk;Tonga=Pacific/Tongatapu;Transbaikal=Asia/Chita;Turkey=Europe/Istanbul;
      Turks And Caicos=America/Grand_Turk;US Eastern=America/Indianapolis;US Mountain=America/Phoenix;UTC=Etc/UTC;
      UTC+12=Etc/GMT-12;UTC+13=Etc/GMT-13;UTC-02=Etc/GMT+2;UTC-08=Etc/GMT+8;UTC-09=Etc/GMT+9;UTC-11=Etc/GMT+11;
      Ulaanbaatar=Asia/Ulaanbaatar;Venezuela=America/Caracas;Vladivostok=Asia/Vladivostok;Volgograd=Europe/Volgograd;
      W. Australia=Australia/Perth;W. Central Africa=Africa/Lagos;W. Europe=Europe/Berlin;W. Mongolia=Asia/Hovd;
      West Asia=Asia/Tashkent;West Bank=Asia/Hebron;West Pacific=Pacific/Port_Moresby;Yakutsk=Asia/Yakutsk;
      Yukon=America/Whitehorse;
      """
    let entries = pairs.split { $0 == ";" || $0 == "\n" }.compactMap { String($0).parted(at: "=") }
    return Dictionary(entries.map { ($0.before.asciiLowercased, $0.after) }) { first, _ in first }
  }()
}
