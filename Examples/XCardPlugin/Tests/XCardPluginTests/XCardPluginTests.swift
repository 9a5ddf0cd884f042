import FerryStandard
import FerryTesting
import Testing
import XCardPlugin

struct XCardPluginTests {
  /// A line of vCard 4.0, and the same in xCard.
  static let twins: [(line: String, xml: String)] = [
    (
      "N:Lind;Mara;Jo,Ann;;",
      "<n><surname>Lind</surname><given>Mara</given><additional>Jo</additional><additional>Ann</additional><prefix/><suffix/></n>"
    ),
    (#"NOTE:a\, b & <c>"#, "<note><text>a, b &amp; &lt;c&gt;</text></note>"),
    ("ORG:Mill;Sales", "<org><text>Mill</text><text>Sales</text></org>"),
    (#"CATEGORIES:Choir,a\;b"#, "<categories><text>Choir</text><text>a;b</text></categories>"),
    (
      "TEL;PREF=1;TYPE=work,voice;VALUE=uri:tel:+1-555-0100",
      "<tel><parameters><pref><integer>1</integer></pref><type><text>work</text><text>voice</text></type></parameters><uri>tel:+1-555-0100</uri></tel>"
    ),
    ("GEO:geo:1.5,2.5", "<geo><uri>geo:1.5,2.5</uri></geo>"),
    ("BDAY:--0412", "<bday><date>--0412</date></bday>"),
    ("BDAY:T1020", "<bday><time>1020</time></bday>"),
    ("BDAY;VALUE=text:about 1900", "<bday><text>about 1900</text></bday>"),
    ("GENDER:F", "<gender><sex>F</sex></gender>"),
    (
      #"item1.x-pet;X-AGE=3:a\,b;c"#,
      #"<group name="item1"><x-pet><parameters><x-age><unknown>3</unknown></x-age></parameters><unknown>a\,b;c</unknown></x-pet></group>"#
    ),
    (#"XML:<a xmlns="urn:other">b</a>"#, #"<a xmlns="urn:other">b</a>"#),
  ]

  let resolver: Resolver

  init() throws { resolver = try Resolver(plugins: Resolver.standardPlugins + [XCardPlugin()]) }

  private func vCard(_ line: String) -> String { "BEGIN:VCARD\r\nVERSION:4.0\r\nFN:M\r\n\(line)\r\nEND:VCARD\r\n" }

  private func xCard(_ xml: String) -> String {
    #"<vcards xmlns="urn:ietf:params:xml:ns:vcard-4.0"><vcard><fn><text>M</text></fn>\#(xml)</vcard></vcards>"#
  }

  private func convert(_ text: String, to type: ContentType) async throws -> (text: String, report: TransferReport) {
    let result = try await resolver.data(from: resolver.item(data: Data(text.utf8)), as: type)
    return (String(decoding: result.value, as: UTF8.self), result.report)
  }

  @Test(arguments: twins)
  func reads(line: String, xml: String) async throws {
    let (text, report) = try await convert(xCard(xml), to: .vCard)
    #expect(text == vCard(line))
    #expect(report.isLossless)
  }

  @Test(arguments: twins)
  func writes(line: String, xml: String) async throws {
    let (text, report) = try await convert(vCard(line), to: .xCard)
    #expect(text.split(separator: "\n").dropFirst().map { $0.drop { $0 == " " } }.joined() == xCard(xml))
    #expect(report.isLossless)
  }

  @Test(arguments: [
    ("<note><b>x</b></note>", "<b> has no place there"), ("<note>x</note>", "'x' is in no value"),
    ("<!-- x -->", "'x' is in no value"), ("<note a='1'/>", "the attribute 'a' of <note>"),
  ])
  func reportsWhatHasNoMeaning(xml: String, detail: String) async throws {
    let report = try await convert(xCard(xml), to: .vCard).report
    #expect(report[.dropped, .contactOther]?.examples.map(\.detail) == [detail])
  }

  @Test func reportsANameThatXMLCannotSpell() async throws {
    let report = try await convert(vCard("X-messaging/aim:mara"), to: .xCard).report
    #expect(report.description.hasPrefix("dropped"))
  }

  @Test func keepsItsPromises() async throws {
    let file = Data(xCard(Self.twins.map(\.xml).joined()).utf8)
    let contact = try await resolver.load(Contact.self, from: resolver.item(data: file)).value
    #expect(XCardPlugin().check(samples: [contact, file]) == [])
  }
}
