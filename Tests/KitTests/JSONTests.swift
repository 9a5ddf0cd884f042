@_spi(Plugins) import FerryKit
import Testing

struct JSONTests {
  private func value(_ text: String, limits: [Limit: Int] = [:]) async throws -> JSONValue {
    try await reading(text.utf8, limits: limits) { source, context in
      var json = try JSONReader(source, context)
      let value = try json.readValue()
      try json.finish()
      return value
    }.value
  }

  @Test(arguments: [
    (#" { "b" : 1.50, "a" : [ true, null, -0, 1E+3 ], "b" : {} } "#, #"{"b":1.50,"a":[true,null,-0,1E+3],"b":{}}"#),
    ("[12345678901234567890123]", "[12345678901234567890123]"),
    (#""\u00e9\ud83e\udd89\/\"\\\n\u0001""#, #""é🦉/\"\\\n\u0001""#),
    ("\u{FEFF}[]", "[]"),
  ])
  func rewritesWithoutChangingAnything(text: String, expected: String) async throws {
    let value = try await value(text)
    let output = try writing { sink in
      var json = JSONWriter(sink)
      try json.write(value)
    }
    #expect(output.text == expected + "\n")
  }

  @Test(arguments: [
    ("", "line 1: cannot read the JSON: it ends too soon"), ("[1,\n", "line 2: cannot read the JSON: it ends too soon"),
    ("[1,\n]", "line 2: cannot read the JSON: did not expect ']'"),
    ("{\"a\"\n1}", "line 2: cannot read the JSON: did not expect '1}'"),
    ("01", "line 1: cannot read the JSON: did not expect '01'"),
    ("1.", "line 1: cannot read the JSON: did not expect '1.'"),
    ("[]\n\n[", "line 3: cannot read the JSON: did not expect '['"),
    ("\"a\nb\"", "line 1: cannot read the JSON: the line ends inside a string"),
    (#""\x""#, #"line 1: cannot read the JSON: '\x' is no escape"#),
    (#""\ud83e!""#, #"line 1: cannot read the JSON: '\ud83e' is only half of a character"#),
  ])
  func saysWhatIsWrongAndWhere(text: String, message: String) async {
    #expect(await #expect(throws: TransferError.self) { try await value(text) }?.description == message)
  }

  @Test(arguments: [("[[[]]]", Limit.depth), ("\"abc\"", .valueSize), ("123", .valueSize)])
  func obeysTheLimits(text: String, limit: Limit) async {
    let error = await #expect(throws: TransferError.self) { try await value(text, limits: [limit: 2]) }
    #expect(error?.code == .limitExceeded)
  }

  @Test func streamsTheElementsOfAMember() async throws {
    let seen = try await reading("{\"n\":1,\"list\":[\n\"a\",\n\"b\"]}".utf8) { source, context in
      var json = try JSONReader(source, context)
      var seen: [String] = []
      guard try json.enterObject() else { return seen }
      while let key = try json.nextKey() {
        guard try json.enterArray() else {
          seen.append("\(key) \(try json.readValue() == .null)")
          continue
        }
        while try json.nextElement() { seen.append("\(json.line) \(try json.readValue().string ?? "")") }
      }
      return seen
    }
    #expect(seen.value == ["n false", "2 a", "3 b"])
  }

  @Test func writesAPieceAtATime() throws {
    let output = try writing { sink in
      var json = JSONWriter(sink)
      try json.startObject()
      #expect(throws: TransferError.self) { try json.write(.null) }
      try json.startArray(key: "a")
      try json.write(.null)
      json.breakLine(indent: 1)
      try json.write(.boolean(false))
      try json.end()
      try json.end()
    }
    #expect(output.text == "{\"a\":[null,\n false]}\n")
    #expect(JSONValue.Number(.nan) == nil)
  }
}
