@_spi(Plugins) import FerryXMLKit
import Testing

/// What a reader does not take of its source is left over, with its path and its value.
struct ClaimTests {
  private static func rest(in rest: RecordRest) -> [String] {
    rest.takeFields().map { field in
      guard case .text(let text) = field.value else { return "\(field.name) (several)" }
      return "\(field.name)=\(text)"
    }
  }

  @Test func leavesWhatIsNotTakenOfXML() async throws {
    let xml = """
      <trees><tree id="7" kind="oak"><height>31</height><height>32</height><age>old</age><sum>x</sum>
      <bark colour="grey"><depth>2</depth></bark><!--felled--></tree></trees>
      """
    let loaded = try await reading(xml.utf8) { source, context in
      let rest = RecordRest(under: .summary)
      var xml = try XMLClaims(
        source, as: XMLFormat(root: "trees", textElements: [], recordElements: ["tree"]), rest: rest, context)
      var numbers: (id: Double?, height: Double?, age: Double?)
      while try xml.next() {
        xml.enter()
        while try xml.next() {
          xml.startPaths()
          numbers.id = xml.attribute("id", \.decimalValue)
          xml.enter()
          while try xml.next() {
            switch xml.name {
            case "height": try xml.take(into: &numbers.height, \.decimalValue)
            case "age": try xml.take(into: &numbers.age, \.decimalValue)
            case "sum": try xml.discard(because: "it is worked out anew")
            default: break
            }
          }
        }
      }
      return ["\([numbers.id, numbers.height, numbers.age].compactMap(\.self))"] + Self.rest(in: rest)
    }
    #expect(
      loaded.value == [
        "[7.0, 31.0]", "tree/@kind=oak", "tree/height=32", "tree/age=old", "tree/bark/@colour=grey",
        "tree/bark/depth=2", "xml-comment=felled",
      ])
  }

  @Test func leavesWhatIsNotTakenOfJSON() async throws {
    let json = #"{"name": "Oak", "age": "old", "size": {"height": 31, "girth": 4}, "tags": ["a", "b"], "x": null}"#
    let loaded = try await reading(json.utf8) { source, context in
      let rest = RecordRest(under: .summary)
      var reader = try JSONReader(source, context)
      var taken: [String?] = []
      rest.claim(try reader.readValue()) { tree in
        taken.append(tree.take("name", \.string))
        taken.append(tree.take("age") { $0.string?.decimalValue?.description })
        tree.enter("size") { $0.discard("height", because: "it is a test") }
      }
      return taken.compactMap(\.self) + Self.rest(in: rest)
    }
    #expect(loaded.value == ["Oak", "size/girth=4", "age=old", "tags (several)"])
  }

  @Test func leavesWhatIsNotTakenOfARow() {
    let rest = RecordRest(under: .summary)
    var row = RowClaims(["Oak", "tall", "", "beyond"])
    #expect(row.take(0) == "Oak")
    #expect(row.take(0) == nil)
    #expect(row.take(1, \.decimalValue) == nil)
    row.leave(in: rest, under: ["name", "height", "age"])
    #expect(Self.rest(in: rest) == ["height=tall", "column 4=beyond"])
  }

  @Test func leavesWhatIsNotTakenOfKeyedLines() {
    let rest = RecordRest(under: .summary)
    var lines = LineClaims([("CN", "Mara"), ("cn", "M. Lind"), ("shoe", "38")])
    #expect(lines.take("cn") { $0 } == "Mara")
    lines.leave(in: rest)
    #expect(Self.rest(in: rest) == ["cn=M. Lind", "shoe=38"])
  }
}
