/// The keys that hold a value anywhere in a JSON text, each as a path such as `steps[].title`.
struct JSONKeys: Decodable {
  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  private(set) var paths: Set<String> = []

  init(from decoder: any Decoder) throws {
    if let object = try? decoder.container(keyedBy: Key.self) {
      for key in object.allKeys where try !object.decodeNil(forKey: key) {
        paths.insert("." + key.stringValue)
        paths.formUnion(try object.decode(Self.self, forKey: key).paths.map { "." + key.stringValue + $0 })
      }
    } else if var array = try? decoder.unkeyedContainer() {
      while !array.isAtEnd { paths.formUnion(try array.decode(Self.self).paths.map { "[]" + $0 }) }
    }
  }

  /// The keys of `data` that `record` would not write again, or none if it cannot say.
  static func missing(from record: some Decodable, of data: Data) -> [String] {
    guard let again = (record as? any Encodable).flatMap({ try? JSONEncoder().encode($0) }),
      let before = try? JSONDecoder().decode(Self.self, from: data),
      let after = try? JSONDecoder().decode(Self.self, from: again)
    else { return [] }
    return before.paths.subtracting(after.paths).sorted().map { String($0.dropFirst($0.hasPrefix(".") ? 1 : 0)) }
  }
}
