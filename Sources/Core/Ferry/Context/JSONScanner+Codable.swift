import FerryBasics

extension JSONScanner {
  /// Decodes a value. An error says which key is at fault or, if the text is ill-formed, which line.
  package static func decode<Value: Decodable>(_ type: Value.Type, from data: Data, format: String) throws -> Value {
    do {
      return try JSONDecoder().decode(type, from: data)
    } catch let error as DecodingError {
      // `JSONDecoder` gives the line only on Apple's platforms.
      var scanner = try JSONScanner(data, format: format)
      while try scanner.next() != nil {}
      throw TransferError(error, reading: format)
    }
  }

  /// The keys that hold a value anywhere in a text, each as a path such as `steps[].title`.
  static func keyPaths(in data: Data) throws -> Set<String> {
    var scanner = try JSONScanner(data, format: "JSON")
    var paths: Set<String> = []
    // The path of each open array or object, and that of the value that comes next.
    var open: [String] = []
    var next = ""
    var isUnderKey = false
    while let token = try scanner.next() {
      if isUnderKey && token != .null { paths.insert(String(next.trimmingPrefix("."))) }
      isUnderKey = false
      switch token {
      case .key(let key):
        next = (open.last ?? "") + "." + key
        isUnderKey = true
        continue
      case .startArray, .startObject: open.append(next)
      case .endArray, .endObject: open.removeLast()
      case .string, .number, .boolean, .null: break
      }
      next = (open.last ?? "") + "[]"
    }
    return paths
  }

  /// A scanner of a text that is already in memory, and that `JSONDecoder` has put its own limits on.
  private init(_ data: Data, format: String) throws {
    let options = TransferOptions(limits: [.depth: .max, .valueSize: .max])
    try self.init(ByteSource(data), format: format, HandlerContext(alone: options))
  }
}
