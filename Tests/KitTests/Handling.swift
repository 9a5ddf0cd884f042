@_exported import FerryKit
@_exported import TestSupport

/// Runs `body` as a reader of `bytes`, which it gets one at a time, and gives what it returns.
func reading<Value: Sendable>(
  _ bytes: some Sequence<UInt8>, limits: [Limit: Int] = [:],
  _ body: @escaping @Sendable (ByteSource, HandlerContext) throws -> Value
) async throws -> Loaded<Value> {
  let reader = Reader<Box<Value>>(.data, keeps: .everything) { try $2(Box(value: body($0, $1))) }
  let resolver = try Resolver(plugins: [
    AdHocPlugin {
      $0.add(reader.trickling(1))
      $0.add(Converter(keeps: .everything) { (box: Box<Value>) in box.value })
    }
  ])
  let item = ItemProvider(data: Data(bytes), type: .data)
  return try await resolver.load(Value.self, from: item, options: TransferOptions(limits: limits))
}

private struct Box<Value: Sendable>: Sendable {
  let value: Value
}

/// What `body` writes.
func writing(_ body: (ByteSink) throws -> Void) throws -> Data {
  var data = Data()
  let sink = ByteSink(push: { data += $0 })
  try body(sink)
  try sink.close()
  return data
}
