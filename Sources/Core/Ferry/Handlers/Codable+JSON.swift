import FerryBasics

extension Reader where Record: Decodable {
  /// A reader of one record from JSON, which keeps everything that the type can hold.
  ///
  /// If the type is also `Encodable`, keys that it would not write again are reported.
  public static func json(_ type: ContentType = .json) -> Reader {
    Reader(type, keeps: .everything) { source, context, emit in
      let data = try source.readAll(context)
      let record = try JSONScanner.decode(Record.self, from: data, format: "JSON")
      let missing = keys(of: data, missingFrom: record)
      if !missing.isEmpty {
        context.report(
          .dropped, .unknown, "\(RecordType(Record.self).name) has no '\(missing.joined(separator: "', '").excerpt)'")
      }
      try emit(record)
    }
  }

  /// The keys of `data` that `record` would not write again, or none if it cannot say.
  private static func keys(of data: Data, missingFrom record: Record) -> [String] {
    guard let encodable = record as? any Encodable, let written = try? JSONEncoder().encode(encodable),
      let before = try? JSONScanner.keyPaths(in: data), let after = try? JSONScanner.keyPaths(in: written)
    else { return [] }
    return before.subtracting(after).sorted()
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
