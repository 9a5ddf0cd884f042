extension Reader where Record: Decodable {
  /// A reader of one record from JSON, which keeps everything that the type can hold.
  ///
  /// If the type is also `Encodable`, keys that it would not write again are reported.
  public static func json(_ type: ContentType = .json) -> Reader {
    Reader(type, keeps: .everything) { source, context, emit in
      let data = try source.readAll(context)
      let record: Record
      do {
        record = try JSONDecoder().decode(Record.self, from: data)
      } catch let error as DecodingError {
        throw TransferError(error, reading: "JSON", json: data)
      }
      let missing = JSONKeys.missing(from: record, of: data)
      if !missing.isEmpty {
        context.report(
          .dropped, .unknown, "\(RecordType(Record.self).name) has no '\(missing.joined(separator: "', '").excerpt)'")
      }
      try emit(record)
    }
  }
}

extension Writer where Record: Encodable {
  /// A writer of one record as JSON with sorted keys, which keeps everything.
  public static func json(_ type: ContentType = .json) -> Writer {
    Writer(type, keeps: .everything) { record in
      let encoder = JSONEncoder()
      encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
      return try encoder.encode(record)
    }
  }
}

extension TransferError {
  /// A decoding error that says which key is at fault or, if `json` is ill-formed, which line.
  package init(_ error: DecodingError, reading format: String, json: Data? = nil) {
    if let (detail, line) = json.flatMap(JSONSyntax.fault) {
      self.init(.malformed, "cannot read the \(format): \(detail)", line: line)
      return
    }
    let path: ([any CodingKey]) -> String = { keys in
      let steps = keys.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }.joined()
      return keys.isEmpty ? "the top level" : "'\(steps.drop { $0 == "." })'"
    }
    let problem: String =
      switch error {
      case .keyNotFound(let key, let context): "\(path(context.codingPath + [key])) is missing"
      case .valueNotFound(_, let context): "\(path(context.codingPath)) is null"
      case .typeMismatch(let type, let context): "\(path(context.codingPath)) is not \(Self.kind(of: "\(type)"))"
      case .dataCorrupted(let context):
        (context.codingPath.isEmpty ? "" : "\(path(context.codingPath)): ")
          + (context.underlyingError.map { "\($0)" } ?? context.debugDescription)
      @unknown default: "\(error)"
      }
    self.init(.malformed, "cannot read the \(format): \(problem)")
  }

  private static func kind(of type: String) -> String {
    let kinds = [
      "String": "a string", "Array": "an array", "Dictionary": "an object", "Bool": "true or false",
      "Int": "a whole number", "Double": "a number",
    ]
    return kinds[String(type.prefix { $0 != "<" })] ?? "of the type \(type)"
  }
}
