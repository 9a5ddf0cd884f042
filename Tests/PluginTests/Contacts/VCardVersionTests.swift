import Testing

struct VCardVersionTests {
  /// The same thing in vCard 2.1, 3.0 and 4.0, with `|` between lines. Each must become each of the others.
  static let table: [[String]] = [
    ["TEL;HOME;PREF:1", "TEL;TYPE=HOME;TYPE=pref:1", "TEL;TYPE=HOME;PREF=1:1"],
    ["GEO:1.50,-2.0", "GEO:1.50;-2.0", "GEO:geo:1.50,-2.0"],
    ["LOGO;ENCODING=BASE64;JPEG:AAEC", "LOGO;ENCODING=b;TYPE=JPEG:AAEC", "LOGO:data:image/jpeg;base64,AAEC"],
    ["KEY;ENCODING=BASE64:AAEC", "KEY;ENCODING=b:AAEC", "KEY:data:application/octet-stream;base64,AAEC"],
    [
      "PHOTO;VALUE=URL;GIF:http://a/b,c", "PHOTO;VALUE=uri;TYPE=GIF:http://a/b,c",
      "PHOTO;MEDIATYPE=image/gif:http://a/b,c",
    ],
    ["BDAY:19850412", "BDAY:1985-04-12", "BDAY:19850412"],
    ["BDAY:19850412T232050+0400", "BDAY:1985-04-12T23:20:50+04:00", "BDAY:19850412T232050+0400"],
    ["BDAY:--04-12", "BDAY;X-APPLE-OMIT-YEAR=1604:1604-04-12", "BDAY:--0412"],
    [
      "ADR;WORK:;;a;;;;|LABEL;WORK:a, b", "ADR;TYPE=WORK:;;a;;;;|LABEL;TYPE=WORK:a\\, b",
      "ADR;TYPE=WORK;LABEL=\"a, b\":;;a;;;;",
    ],
    ["LABEL:a", "LABEL:a", "ADR;LABEL=a:;;;;;;"],
    ["AGENT;VALUE=URL:cid:a", "AGENT;VALUE=uri:cid:a", "RELATED;TYPE=agent:cid:a"],
    ["X-ADDRESSBOOKSERVER-KIND:group", "X-ADDRESSBOOKSERVER-KIND:group", "KIND:group"],
    ["X-ABShowAs:COMPANY", "X-ABShowAs:COMPANY", "KIND:org"],
    ["X-MS-ANNIVERSARY:20110113", "X-ANNIVERSARY:2011-01-13", "ANNIVERSARY:20110113"],
    ["X-WAB-GENDER:1", "X-GENDER:Female", "GENDER:F"],
    ["TZ:-0500", "TZ:-05:00", "TZ;VALUE=utc-offset:-0500"],
    ["TEL;X-VCARD4-VALUE=uri:+1-2 x3", "TEL;X-VCARD4-VALUE=uri:+1-2 x3", "TEL;VALUE=uri:tel:+1-2;ext=3"],
    [
      "NICKNAME:a,b\\,c|NOTE:C:\\d; e, f", "NICKNAME:a,b\\,c|NOTE:C:\\\\d\\; e\\, f",
      "NICKNAME:a,b\\,c|NOTE:C:\\\\d\\; e\\, f",
    ],
  ]
  static let versions: [(name: String, type: ContentType)] = [("2.1", .vCard21), ("3.0", .vCard3), ("4.0", .vCard4)]

  private func run(_ lines: String, from: Int, to: Int, name: String = "N:n;;;;") async throws -> (
    lines: String, losses: [String]
  ) {
    let source = card(Self.versions[from].name, name, "FN:n", lines.replacing("|", with: "\r\n"))
    let (text, _, losses) = try await convert(item(source), to: Self.versions[to].type)
    return (text.cardLines.filter { $0 != "N:n;;;;" && $0 != "FN:n" }.joined(separator: "|"), losses)
  }

  @Test(arguments: table)
  func mapsInEveryDirection(row: [String]) async throws {
    for from in 0..<3 {
      for to in 0..<3 {
        let (lines, losses) = try await run(row[from], from: from, to: to)
        #expect(lines.lowercased() == row[to].lowercased() && losses.isEmpty, "\(from) to \(to)")
      }
    }
  }

  @Test(arguments: [
    (2, "RELATED;TYPE=spouse;VALUE=text:Jo", 0, "X-MS-SPOUSE:Jo", false),
    (
      2, "RELATED;TYPE=spouse;VALUE=text:Jo", 1, "item1.X-ABRELATEDNAMES;TYPE=spouse:Jo|item1.X-ABLabel:_$!<Spouse>!$_",
      false
    ),
    (0, "X-MS-SPOUSE:Jo", 2, "RELATED;VALUE=text;TYPE=spouse:Jo", false),
    (
      1, "a.X-ABRELATEDNAMES:Jo|a.X-ABLabel:_$!<Mother>!$_", 2,
      "a.RELATED;VALUE=text;TYPE=parent:Jo|a.X-ABLabel:_$!<Mother>!$_", false
    ),
    (1, "X-EVOLUTION-ANNIVERSARY:1980-03-22", 2, "X-EVOLUTION-ANNIVERSARY:1980-03-22|ANNIVERSARY:19800322", false),
    (1, "PHOTO:https://a/b", 0, "PHOTO;VALUE=URL:https://a/b", false),
    (1, "BDAY:1985-02-30", 2, "BDAY;VALUE=text:1985-02-30", true),
    (1, "BDAY:1604-04-12", 2, "BDAY:--0412", true), (2, "BDAY:1985", 1, "BDAY:1985", true),
    (1, "CLASS:PUBLIC", 2, "X-VCARD3-CLASS:PUBLIC", true), (2, "X-VCARD3-CLASS:PUBLIC", 1, "CLASS:PUBLIC", false),
    (2, "LANG;ALTID=1:fr", 1, "X-VCARD4-LANG;X-VCARD4-ALTID=1:fr", true),
    (2, "GEO:geo:1.5,2.5,70", 1, "GEO:1.5;2.5", true),
    (
      0, "AGENT:|BEGIN:VCARD|VERSION:2.1|FN:Jo|END:VCARD", 1, "AGENT:BEGIN:VCARD\\nVERSION:3.0\\nFN:Jo\\nEND:VCARD\\n",
      false
    ),
    (1, "AGENT:BEGIN:VCARD\\nFN:Jo\\nEND:VCARD", 0, "AGENT:|FN:Jo", false),
    (1, "AGENT:BEGIN:VCARD\\nFN:Jo\\nEND:VCARD", 2, "RELATED;VALUE=text;TYPE=agent:Jo|FN:Jo", true),
  ])
  func keepsOrReportsTheRest(from: Int, source: String, to: Int, expected: String, isReported: Bool) async throws {
    let (lines, losses) = try await run(source, from: from, to: to)
    #expect(lines == expected && losses.isEmpty != isReported)
  }

  @Test func movesTheSortKey() async throws {
    #expect(try await run("SOUND;X-IRMC-N:a;b;;;", from: 0, to: 2).lines == "N;SORT-AS=a,b:n;;;;")
    #expect(
      try await run("NOTE:x", from: 2, to: 1, name: "N;SORT-AS=\"a,b\":n;;;;").lines == "NOTE:x|SORT-STRING:a\\,b")
    #expect(try await run("SORT-STRING:a", from: 1, to: 0).lines == "SOUND;X-IRMC-N:a;;;;")
  }

  @Test func exchangesJCard() async throws {
    let source = card(
      "4.0", "FN:a\\, b", "N:c;d,e;;;", "g.TEL;PREF=1;TYPE=home,voice;VALUE=uri:tel:1", "BDAY:--0412",
      "REV:19951031T222710Z", "CATEGORIES:x,y", "X-A:1\\;2",
      "X-N;VALUE=integer:7")
    let json = try await convert(item(source), to: .jCard).text
    #expect(
      json == """
        ["vcard",[
          ["version",{},"text","4.0"],
          ["fn",{},"text","a, b"],
          ["n",{},"text",["c",["d","e"],"","",""]],
          ["tel",{"group":"g","pref":"1","type":["home","voice"]},"uri","tel:1"],
          ["bday",{},"date-and-or-time","--04-12"],
          ["rev",{},"timestamp","1995-10-31T22:27:10Z"],
          ["categories",{},"text","x","y"],
          ["x-a",{},"unknown","1\\\\;2"],
          ["x-n",{},"integer",7]
        ]]

        """)
    #expect(try await convert(item(json), to: .vCard).text == source)
    let several = try await convert(item(json), item("[7, \(json)]", name: "a.jcard"), to: .jCard)
    #expect(try await contacts(item(several.text)).value.count == 2 && several.losses == ["skipped record 1"])
  }
}
