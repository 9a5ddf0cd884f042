extension ContentType: Codable {
  /// Decodes an identifier, as ``TypeTree/system`` declares it, or the tree that `JSONDecoder(types:)` was given.
  ///
  /// A type that the tree lacks has no parents and no tags. It is still equal to the full one, and a resolver knows it.
  public init(from decoder: any Decoder) throws {
    let identifier = try String(from: decoder)
    let tree = CodingUserInfoKey.typeTree.flatMap { decoder.userInfo[$0] as? TypeTree } ?? .system
    self = tree.type(identifier: identifier) ?? ContentType(identifier)
  }

  /// Encodes the identifier.
  public func encode(to encoder: any Encoder) throws { try identifier.encode(to: encoder) }
}

extension CodingUserInfoKey {
  fileprivate static let typeTree: CodingUserInfoKey? = CodingUserInfoKey(rawValue: "dev.ferry.type-tree")
}

extension JSONDecoder {
  /// Makes a decoder that gives content types as `types` declares them, such as those of a resolver's plugins.
  public convenience init(types: TypeTree) {
    self.init()
    if let key = CodingUserInfoKey.typeTree { userInfo[key] = types }
  }
}
