@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit
import Testing

struct XMLTests {
  static let format: XMLFormat = XMLFormat(root: "Tree_List", textElements: ["name"], recordElements: ["tree"])

  @Test func readsAnElementAtATime() async throws {
    let text =
      "<Tree_List xmlns='urn:t'>\n<!--c--><tree id=' 7 '/>stray\n<name>A & B</name><name><b>C</b></name></Tree_List>"
    let loaded = try await reading(text.utf8) { source, context in
      var xml = try XMLReader(source, as: Self.format, context)
      var seen: [String] = []
      guard try xml.nextElement(passing: { _ in }) else { return seen }
      seen.append(xml.rootNamespace)
      while try xml.nextElement(passing: { seen.append("\($0)") }) {
        seen += (0..<xml.attributeCount).map { xml.attributeValue(at: $0, trimmed: true) }
        seen.append("\(xml.line) \(xml.name.local) \(try xml.readPlainText() ?? "tree of " + xml.readElement().text)")
      }
      return seen
    }
    #expect(
      loaded.value == [
        "urn:t", #"comment("c")"#, "7", "2 tree tree of ", #"text("stray\n")"#, "3 name A & B", "3 name tree of C",
      ])
    #expect(loaded.report.brief == ["repaired xml.text 1"])
  }

  @Test func refusesToReadAnElementTwice() async {
    let error = await #expect(throws: TransferError.self) {
      try await reading("<Tree_List/>".utf8) { source, context in
        var xml = try XMLReader(source, as: Self.format, context)
        _ = try xml.nextElement { _ in }
        return try [xml.readElement(), xml.readElement()]
      }
    }
    #expect(error?.message == "an XML element was read twice")
  }

  @Test(
    arguments: [
      ("<?xml version='1.0'?><!-- <a> --><t:tree_list v = \"1\" xmlns:t='urn:t'>", ["v": "1", "xmlns:t": "urn:t"]),
      ("<Tree_List>", [:]), ("<other><Tree_List>", nil), ("", nil),
    ] as [(String, [String: String]?)])
  func detectsByTheRoot(text: String, attributes: [String: String]?) {
    #expect(Self.format.rootAttributes(in: Detector.Sample(Data(text.utf8))) == attributes)
  }

  @Test func writesEscapesAndReportsWhatItReplaces() async throws {
    let loaded = try await reading([]) { _, context in
      try writing { sink in
        var xml = XMLWriter(namespace: "urn:t")
        try xml.startDocument(root: "trees", attributes: ["v": "\"1\""])
        xml.leaf("name", "<\u{1}&")
        try xml.write([.element(Markup.Element(Markup.Name("a", namespace: "urn:o", prefix: "o")))])
        xml.endDocument(root: "trees")
        try xml.flush(to: sink, context)
      }.text.lines
    }
    #expect(
      loaded.value.dropFirst() == [
        #"<trees v="&quot;1&quot;" xmlns="urn:t">"#, "  <name>&lt;\u{FFFD}&amp;</name>", #"  <o:a xmlns:o="urn:o"/>"#,
        "</trees>", "",
      ])
    #expect(loaded.report.brief == ["approximated xml.text 1"])
  }

  private static let mixedMarkup: Markup = Markup([
    .text("top"), .comment("remark"),
    .element(
      Markup.Element(
        "outer", attributes: [Markup.Attribute(Markup.Name(declaring: "o"), "urn:o"), Markup.Attribute("id", "7")],
        children: [.element(Markup.Element("flag")), .element(Markup.Element("hr", text: "90")), .text("tail")])),
  ])

  @Test func listsTheValuesOfMarkup() {
    var values: [String] = []
    Self.mixedMarkup.forEachValue { values.append("\($0.local)=\($1)") }
    #expect(values == ["=top", "id=7", "flag=", "hr=90", "outer=tail"])
  }

  @Test(arguments: [
    (["a", "b", "c", "d", "e", "f", "too many"], ["a", "d", "", "e", "f"]),
    (["a\0 and more than fits in place", "b"], ["a\u{1} and more than fits in place", "", "", "", ""]),
  ])
  func replacesTheValuesOfMarkup(texts: [String], expected: [String]) {
    var values: [String] = []
    Self.mixedMarkup.replacingValues(with: texts).forEachValue { values.append($1) }
    #expect(values == expected)
  }
}
