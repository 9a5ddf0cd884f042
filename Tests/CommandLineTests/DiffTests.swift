@_spi(Plugins) import FerryKit
import FerryStandard
import TestSupport
import Testing

/// `diff` sees what a value belongs to, and says how much differs.
struct DiffTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func diff(_ old: String, _ new: String, as suffix: String, _ flags: String = "") async throws -> (
    status: Int32, text: String
  ) {
    _ = try scratch.write(old, to: "old.\(suffix)")
    _ = try scratch.write(new, to: "new.\(suffix)")
    let run = await ferry("diff @old.\(suffix) @new.\(suffix) \(flags)")
    return (run.status, run.output + run.error)
  }

  private static func card(_ lines: String...) -> String {
    (["BEGIN:VCARD", "VERSION:3.0", "FN:Ann"] + lines + ["END:VCARD", ""]).joined(separator: "\r\n")
  }

  private static func gpx(_ body: String) -> String {
    #"<gpx version="1.1" creator="x" xmlns="http://www.topografix.com/GPX/1/1">\#(body)</gpx>"#
  }

  private static func point(_ step: Int, north: Double = 0, timed: Bool = true, _ more: String = "") -> String {
    let time = Timestamp.text(of: Date(timeIntervalSince1970: 1_714_550_400 + Double(step)))
    let position = #"lat="\#((47 + Double(step) / 10_000 + north).decimalText)" lon="11""#
    return "<trkpt \(position)>\(timed ? "<time>\(time)</time>" : "")\(more)</trkpt>"
  }

  private static func track(_ segments: [String]...) -> String {
    gpx("<trk><name>A</name>\(segments.map { "<trkseg>\($0.joined())</trkseg>" }.joined())</trk>")
  }

  @Test(arguments: [
    (
      card("TEL;TYPE=home:555 1", "TEL;TYPE=work:555 2"), card("TEL;TYPE=work:555 1", "TEL;TYPE=home:555 2"), "vcf",
      "'home' has moved from '555 1' to '555 2'"
    ),
    (
      card("a.X-ABRELATEDNAMES:Eve", "a.X-ABLabel:_$!<Mother>!$_"),
      card("a.X-ABRELATEDNAMES:Eve", "a.X-ABLabel:_$!<Spouse>!$_"), "vcf", "became 'spouse'"
    ),
    (card("X-SOCIALPROFILE;TYPE=twitter:ann"), card("X-SOCIALPROFILE;TYPE=flickr:ann"), "vcf", "became 'flickr'"),
    (card("NOTE;LANGUAGE=de:Gift"), card("NOTE;LANGUAGE=en:Gift"), "vcf", "'de' became 'en'"),
    (
      track([point(0, "<name>N</name>"), point(1)]), track([point(0), point(1, "<name>N</name>")]), "gpx",
      "names of points: missing"
    ),
    (
      track([point(0), point(1, timed: false)]), track([point(0, timed: false), point(1)]), "gpx", "times: missing"
    ),
    (
      track([point(0), point(1)], [point(2)]), track([point(0)], [point(1), point(2)]), "gpx",
      "which segment a point is in: changed at 1 of 3 points"
    ),
    (
      "dn: ou=A\nobjectClass: organizationalUnit\nou: A\n\ndn: cn=Ann\nobjectClass: person\ncn: Ann\n",
      "dn: ou=B\nobjectClass: organizationalUnit\nou: B\n\ndn: cn=Ann\nobjectClass: person\ncn: Ann\n", "ldif", "'ou=A'"
    ),
    (
      "dn: cn=Ann\nobjectClass: person\ncn: Ann\nuserPassword: one\n",
      "dn: cn=Ann\nobjectClass: person\ncn: Ann\nuserPassword: two\n", "ldif", "passwords: changed"
    ),
    (
      "dn: cn=Team\nobjectClass: groupOfNames\ncn: Team\nmember: cn=Ann,mail=club@example.org\n",
      "dn: cn=Team\nobjectClass: groupOfNames\ncn: Team\nmember: cn=Bob,mail=club@example.org\n", "ldif", "cn=Bob"
    ),
    (
      "name,lat,lon,id\nA,1,2,0.12345678901234567891\n", "name,lat,lon,id\nA,1,2,0.12345678901234567892\n", "csv",
      "'id'"
    ),
    ("name,lat,lon,at\nA,1,2,1714550400000\n", "name,lat,lon,at\nA,1,2,1714550400001\n", "csv", "'at'"),
    ("Club 2023\nName,Phone\nAnn,555\n", "Club 2024\nName,Phone\nAnn,555\n", "csv", "'Club 2023' became 'Club 2024'"),
  ])
  func seesStructure(old: String, new: String, suffix: String, words: String) async throws {
    let (status, text) = try await diff(old, new, as: suffix)
    #expect(status == 3)
    #expect(text.contains(words), "\(text)")
    #expect(try await diff(old, old, as: suffix).status == 0)
  }

  @Test(arguments: [true, false])
  func pairsPointsAroundAMissingOne(timed: Bool) async throws {
    let old = Self.track((0..<200).map { Self.point($0, timed: timed) })
    let kept = (0..<200).filter { $0 != 20 && !(120..<160).contains($0) }
    let new = Self.track(kept.map { Self.point($0, north: $0 == 90 ? 0.5 : 0.000_000_3, timed: timed) })
    let text = try await diff(old, new, as: "gpx").text
    #expect(text.contains("paths: up to 56 km apart, at 159 points (the most at point 91"), "\(text)")
    #expect(text.contains("paths: missing at 41 of 200 points"), "\(text)")
    let near = try await diff(old, new, as: "gpx", "--within 1m --ignore points.time --json").text
    let details = near.filter { !$0.isWhitespace }
    #expect(details.contains(#"{"count":41,"field":"points","kind":"missing"}"#), "\(near)")
    #expect(details.contains(#"{"count":1,"field":"points","kind":"changed","largest":55597."#), "\(near)")
    #expect(!details.contains("points.time"))
  }

  @Test func floatingPointNoiseIsNoDifference() async throws {
    let old = Self.track([Self.point(0, "<ele>1234.56</ele>")])
    #expect(try await diff(old, old.replacing("1234.56", with: "1234.56005859375"), as: "gpx").status == 0)
    #expect(try await diff(old, old.replacing("1234.56", with: "1234.57"), as: "gpx").status == 3)
  }

  @Test func saysOnceWhatManyShare() async throws {
    func table(_ last: String) -> String {
      "name,lat,lon\n" + (1...30).map { "P\($0),\($0)\($0 == 7 ? last : ""),2\n" }.joined()
    }
    let new = table(".1").replacing(",2\n", with: ",2.000001\n") + (1...9).map { "Q\($0),50,\($0)\n" }.joined()
    let text = try await diff(table(""), new, as: "csv").text
    #expect(
      text.lines.prefix(3) == [
        "positions: up to 11 km apart in 30 waypoints, the most in 'P7' (@old.csv:8; @new.csv:8)",
        "9 waypoints were added: 'Q1' (@new.csv:32), 'Q2' (@new.csv:33), 'Q3' (@new.csv:34) and 6 more",
        "30 changed, 9 added (-v lists them all)",
      ], "\(text)")
    #expect(try await diff(table(""), new, as: "csv", "-v").text.contains("'P30' differs"))
  }

  @Test func aSourceThatWasNotReadIsADifference() async throws {
    try FileManager.default.createDirectory(at: scratch["books"], withIntermediateDirectories: true)
    _ = try scratch.write(Self.card(), to: "books/a.vcf")
    _ = try scratch.write("Wer,Wo\nBo,Ulm\nCy,Rom\n", to: "books/b.csv")
    _ = try scratch.write(Self.card(), to: "all.vcf")
    let run = await ferry("diff @books @all.vcf")
    #expect(run.status == 3)
    #expect(run.output.contains("@books/b.csv: not compared"), "\(run.output)")
  }

  @Test(arguments: 0..<40)
  func findsEachExchangeAndMove(seed: Int) async throws {
    var random = SeededGenerator(seed: seed)
    var extras = (0..<12).map { Bool.random(using: &random) ? "<ele>\($0)</ele>" : "" } + ["<ele>99</ele>", ""]
    var labels = ["home", "work", "cell", "fax"].shuffled(using: &random)
    func line() -> String { Self.track(extras.enumerated().map { Self.point($0, timed: seed.isMultiple(of: 2), $1) }) }
    func card() -> String {
      Self.card(labels.enumerated().map { "TEL;TYPE=\($1):555 \($0)" }.joined(separator: "\r\n"))
    }
    let old = (line(), card())
    let from = extras.indices.filter { !extras[$0].isEmpty }.shuffled(using: &random)[0]
    extras.swapAt(from, (from + Int.random(in: 1..<extras.count, using: &random)) % extras.count)
    labels.swapAt(0, Int.random(in: 1..<labels.count, using: &random))
    #expect(try await diff(old.0, line(), as: "gpx").status == 3)
    #expect(try await diff(old.1, card(), as: "vcf").status == 3)
  }

  private struct Recipe: CodableRecord {
    var steps: [String]
    var tags: Set<String> = ["a", "b", "c", "d"]
    var price: Decimal = 1
  }

  @Test func theOrderOfAnArrayAndEachDigitCount() throws {
    let old = Recipe(steps: ["mix", "bake"])
    #expect(RecordComparison([old], with: [Recipe(steps: ["mix", "bake"])]).isSame)
    let turned = RecordComparison([old], with: [Recipe(steps: ["bake", "mix"])])
    #expect(turned.description.contains("'mix' has moved from place 1 to place 2"))
    let prices = try ["1.00000000000000000001", "1.00000000000000000002"].map { try #require(Decimal(string: $0)) }
    #expect(
      !RecordComparison([Recipe(steps: [], price: prices[0])], with: [Recipe(steps: [], price: prices[1])]).isSame)
  }
}
