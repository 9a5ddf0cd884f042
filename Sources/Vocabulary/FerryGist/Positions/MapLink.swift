@_spi(Plugins) import FerryBasics

/// A link to a place on Google Maps, Apple Maps or OpenStreetMap. It is only taken apart, and never fetched.
@_spi(Plugins) public struct MapLink: Sendable {
  /// Where its pin is or, without one, the middle of its view. It is `nil` if the link does not say, as a short one.
  public private(set) var position: Coordinate?
  /// What it calls the place.
  public private(set) var label: String?
  /// Whether it is about a place whose pin it does not give, so that the position may be off.
  public private(set) var isRough: Bool = false
  /// Whether only its server knows where it leads.
  public private(set) var isShort: Bool = false

  /// Takes a link apart, unless it is to no map.
  public init?(_ link: String) {
    let lowercased = link.asciiLowercased
    guard ["goo", "apple", "openstreetmap", "osm"].contains(where: lowercased.containsBytes),
      let parts = URLComponents(string: link), let host = parts.host?.asciiLowercased
    else { return nil }
    var query: [String: String] = [:]
    for item in URLComponents(string: "?" + (parts.percentEncodedQuery ?? "").replacing("+", with: "%20"))?.queryItems
      ?? []
    {
      query[item.name] = query[item.name] ?? item.value
    }
    let isGoogle =
      host.split(separator: ".").contains("google") && (host.hasPrefix("maps.") || parts.path.hasPrefix("/maps"))
    if host == "maps.app.goo.gl" || host == "maps.apple" || (host == "goo.gl" && parts.path.hasPrefix("/maps")) {
      isShort = true
    } else if isGoogle {
      readGoogle(path: parts.path, query)
    } else if host == "maps.apple.com" {
      take(["coordinate", "ll", "q", "daddr"], from: query)
      label = label ?? query["name"] ?? query["q"].flatMap { Self.position(in: $0) == nil ? $0 : nil }
    } else if ["openstreetmap.org", "osm.org"].contains(host.trimmingPrefix("www.")) {
      readOpenStreetMap(path: parts.path, fragment: parts.fragment ?? "", query)
    } else {
      return nil
    }
  }

  private mutating func readGoogle(path: String, _ query: [String: String]) {
    let steps = path.split(separator: "/").map { String($0.replacing("+", with: " ")) }
    let namedStep = steps.firstIndex { $0 == "place" || $0 == "search" }.map { $0 + 1 }
    let named = namedStep.flatMap { steps.dropFirst($0).first }
    // In a plus code, the plus is no blank.
    let code = namedStep.flatMap { path.split(separator: "/").dropFirst($0).first }.flatMap {
      Self.position(in: String($0))
    }
    // In the data of a place, !3d is the pin's latitude and !4d its longitude.
    let data = (steps.last { $0.hasPrefix("data=") } ?? query["data"] ?? "").split(separator: "!")
    if let index = data.indices.dropLast().last(where: { data[$0].hasPrefix("3d") && data[$0 + 1].hasPrefix("4d") }) {
      position = Self.position(in: "\(data[index].dropFirst(2)),\(data[index + 1].dropFirst(2))")
    }
    position = position ?? code ?? named.flatMap(Self.position)
    if let named, code == nil, Self.position(in: named) == nil, !named.hasPrefix("@"), !named.hasPrefix("data=") {
      label = named
    }
    take(["q", "query", "destination", "daddr"], from: query)
    guard position == nil else { return }
    let view = steps.first { $0.hasPrefix("@") }?.dropFirst().split(separator: ",").prefix(2).joined(separator: ",")
    position =
      [view, query["ll"], query["center"], query["viewpoint"]].lazy.compactMap { $0.flatMap(Self.position) }.first
    isRough = position != nil && (label != nil || query["q"] != nil || steps.contains("dir"))
  }

  private mutating func readOpenStreetMap(path: String, fragment: String, _ query: [String: String]) {
    isShort = path.hasPrefix("/go/")
    for (north, east) in [("mlat", "mlon"), ("lat", "lon")] where position == nil {
      position = Self.position(in: "\(query[north] ?? ""),\(query[east] ?? "")")
    }
    guard position == nil, fragment.hasPrefix("map=") else { return }
    position = Self.position(in: fragment.prefix { $0 != "&" }.split(separator: "/").dropFirst().joined(separator: ","))
    isRough = position != nil && path.count > 1
  }

  /// Takes the first of these parameters that is a position, which may follow `loc:` and have a label in brackets.
  private mutating func take(_ names: [String], from query: [String: String]) {
    for value in names.compactMap({ query[$0] }) where position == nil {
      let numbers = value.prefix { $0 != "(" }
      position = Self.position(in: String(numbers.trimmingPrefix("loc:")))
      guard position != nil, value.hasSuffix(")") else { continue }
      label = value.dropFirst(numbers.count + 1).dropLast().trimmed.nonBlank
    }
  }

  private static func position(in text: String) -> Coordinate? {
    // A link has no decimal commas, so `47,8` is a position.
    let plain = text.parted(at: ",").flatMap {
      Coordinate(latitude: $0.before.decimalValue ?? .nan, longitude: $0.after.decimalValue ?? .nan)
    }
    return plain ?? (try? Coordinate(parsing: text))
  }
}
