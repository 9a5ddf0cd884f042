@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryZipKit

extension Converter<GPX.Record, Geocache> {
  /// So many waypoints with names like codes, and no sign of a cache, are taken for no children.
  private static var mostMereCodes: Int { 1000 }

  /// Holds the waypoints back from the first that could be a cache or a child, since children may come in any file.
  static var fromGPX: Self {
    Converter(keeps: .everything.dropping(.image)) { context, emit in
      var held = HeldWaypoints()
      var waitsForCodes = true
      return RecordSink { record in
        guard case .waypoint(let point) = record else { return }
        if !held.isOfCaches && held.backlog.count >= mostMereCodes {
          try held.emitCaches(context, to: emit)
          held = HeldWaypoints()
          waitsForCodes = false
        }
        let isOfCache = point.hasListing || point.claimsToBeChild
        guard held.backlog.count > 0 || isOfCache || (waitsForCodes && ChildLinks.clue(in: point) != nil) else {
          return try emit(Geocache(point))
        }
        try held.append(record, from: context.location)
      } finish: {
        try held.emitCaches(context, to: emit)
      }
    }
    .combiningRecords
    .narrowing
    .declining("it is no waypoint") { if case .waypoint = $0 { false } else { true } }
  }
}

extension Converter<Geocache, GPX.Record> {
  /// A listing comes out as Garmin's devices need it: in GPX 1.0, as Groundspeak 1/0/1, with an id of its own.
  static var toGPX: Self {
    Converter(keeps: .everything.dropping(.image)) { context, emit in
      var ids = ListingIDs()
      return RecordSink { cache in
        var point = cache.waypoint
        if cache.listing != nil {
          if ids.isEmpty {
            var header = GPX.Header(version: .gpx10)
            header.insistsOnVersion = true
            try emit(.header(header))
          }
          point.extensions.nodes = point.extensions.nodes.map { node in
            guard let element = node.element, element.name.isListing else { return node }
            return .element(
              ids.identified(
                element.moved(from: element.name.namespace, to: Markup.Name.groundspeak), code: point.name, context))
          }
          if point.name == nil {
            point.name = cache.name
            context.report(.invented, .geocacheCode, "a waypoint needs a name, so the title stands for the code")
          }
        } else if !cache.children.isEmpty {
          context.report(.approximated, .geocacheChildren, "without a listing, they become waypoints of their own")
        }
        var children = cache.children.map { $0.waypoint(parent: cache.listing == nil ? nil : point.name) }
        for index in children.indices where children[index].latitude == nil {
          // One that came without the attributes goes back as it was.
          if let origin = cache.children[index].origin, origin.latitude == nil { continue }
          children[index].coordinate = Coordinate(latitude: 0, longitude: 0)
          context.report(
            .invented, .geocacheChildren, "a child without a position stands at 0, 0, as listing sites write it")
        }
        for point in [point] + children { try emit(.waypoint(point)) }
      }
    }
    .declining("it has no coordinate") {
      $0.coordinate == nil && ($0.origin == nil || $0.origin.map(Geocache.init)?.coordinate != nil)
    }
  }
}

/// Gives out ids, of which a device shows only one cache each.
private struct ListingIDs {
  private var used: Set<String> = []
  /// Above any id that a site has given out.
  private var next: Int = 1_000_000_000

  var isEmpty: Bool { used.isEmpty }

  mutating func identified(_ cache: Markup.Element, code: String?, _ context: HandlerContext) -> Markup.Element {
    let stated = cache[attribute: "id"]?.nonBlank
    if let stated, used.insert(stated).inserted { return cache }
    var id = code.flatMap(Self.number).map(String.init)
    if let stated {
      context.report(
        .approximated, .geocacheDetails, "another cache has the id \(stated.excerpt), so this one got a new one")
    } else if id == nil {
      context.report(.invented, .geocacheDetails, "a device needs an id")
    }
    while id.map({ !used.insert($0).inserted }) ?? true {
      id = String(next)
      next = next + 1
    }
    var copy = cache
    copy[attribute: "id"] = id
    return copy
  }

  /// A geocaching.com code spells its id: in hexadecimal up to GCFFFF, and then in base 31.
  private static func number(ofCode code: String) -> Int? {
    // What makes GCG000, the first code in base 31, follow GCFFFF.
    let base31Offset = 411_120
    let digits = code.dropFirst(2)
    guard code.hasPrefix("GC"), (1...6).contains(digits.count) else { return nil }
    if digits.count <= 4, let number = Int(digits, radix: 16) { return number }
    let values = digits.compactMap(Array("0123456789ABCDEFGHJKMNPQRTVWXYZ").firstIndex)
    let number = values.reduce(0) { $0 * 31 + $1 } - base31Offset
    return values.count == digits.count && number > 0xFFFF ? number : nil
  }
}
