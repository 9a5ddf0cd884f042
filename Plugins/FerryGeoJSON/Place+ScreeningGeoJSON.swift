import FerryKit

extension GeoJSON.Piece {
  /// What would be read of the piece without its foreign members and bounding boxes.
  func screened(asRead: Place, for areas: [HiddenArea]) throws -> Place? {
    switch self {
    case .member(let member):
      // A collection's name is plain text, and its reference system is WGS 84.
      let isSeenInto = member.key == "crs" || member.value.string != nil
      return isSeenInto && !areas.areMentioned(in: [member.key, member.value.text]) ? asRead : nil
    case .feature(let value): return try Place(plainPartOf: value, hiding: areas, as: GeoJSON.Piece.feature)
    case .root(let value): return try Place(plainPartOf: value, hiding: areas, as: GeoJSON.Piece.root)
    }
  }
}

extension Place {
  /// - Returns: `nil` if even the plain part has something that the place does not show.
  fileprivate init?(plainPartOf feature: JSONValue, hiding areas: [HiddenArea], as piece: (JSONValue) -> GeoJSON.Piece)
    throws
  {
    let plain = feature.withoutForeignMembers.withoutKeys(mentioning: areas)
    try self.init(feature: plain)
    guard !facets.contains(.geoJSONMembers) else { return nil }
    remember(piece(plain), holding: [])
  }
}

extension JSONValue {
  /// A member without a value is in no place, but its key is written.
  fileprivate func withoutKeys(mentioning areas: [HiddenArea]) -> JSONValue {
    guard let members else { return self }
    let harmless = members.filter { !areas.areMentioned(in: [$0.key]) }
    return .object(harmless.map { Member($0.key, $0.value.withoutKeys(mentioning: areas)) })
  }

  fileprivate var withoutForeignMembers: JSONValue {
    guard let members else { return elements.map { .array($0.map(\.withoutForeignMembers)) } ?? self }
    return .object(
      members.compactMap { member in
        switch member.key {
        case "type", "id", "properties", "coordinates": member
        case "geometry", "geometries": Member(member.key, member.value.withoutForeignMembers)
        default: nil
        }
      })
  }
}
