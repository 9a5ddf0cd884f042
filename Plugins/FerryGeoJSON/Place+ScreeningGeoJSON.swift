import FerryKit

extension Place {
  /// The place without the foreign members and bounding boxes of its feature, if a circle has been hidden in it.
  func screenedAsGeoJSON(_ context: HandlerContext) throws -> Place? {
    try screened(GeoJSON.Piece.self, context) { piece, asRead in
      switch piece {
      case .member(let member):
        // A collection's name is plain text, and its reference system is WGS 84.
        let isSeenInto = member.key == "crs" || member.value.string != nil
        guard isSeenInto, !hiddenAreas.areMentioned(in: [member.key, member.value.text]) else { return nil }
        return asRead
      case .feature(let value): return try Place(plainPartOf: value, hiding: hiddenAreas, as: GeoJSON.Piece.feature)
      case .root(let value): return try Place(plainPartOf: value, hiding: hiddenAreas, as: GeoJSON.Piece.root)
      }
    }
  }

  /// - Returns: `nil` if even the plain part has something that the place does not show.
  private init?(plainPartOf feature: JSONValue, hiding areas: [HiddenArea], as piece: (JSONValue) -> GeoJSON.Piece)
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
