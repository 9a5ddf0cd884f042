import Testing

struct XMLRepairTests {
  static func waypoint(_ name: String) -> String { gpx("<wpt lat=\"1\" lon=\"2\"><name>\(name)</name></wpt>") }

  /// Reads the bytes whole and a few at a time, which must agree.
  private func read(_ bytes: some Sequence<UInt8>) async throws -> (points: [GPX.Point], losses: [String]) {
    let item = try resolver.item(data: Data(bytes))
    let whole = try await document(item)
    for size in [1, 7] {
      let slow = try Resolver(plugins: [GPXPlugin(), AdHocPlugin { $0.add(GPX.Document.readers[0].trickling(size)) }])
      #expect(try await slow.load(GPX.Document.self, from: item).value == whole.value)
    }
    return (whole.value.waypoints, whole.report.losses.map { "\($0.kind) \($0.facet)" })
  }

  @Test(arguments: [
    ("AT&T & R&D;", "AT&T & R&D;"), ("caf&eacute;&nbsp;x", "café\u{A0}x"), ("&#xD83E;&#xDD89;&#X41;", "🦉A"),
    ("a&#1;b&#xD800;&#x110000;", "a\u{FFFD}b\u{FFFD}\u{FFFD}"), ("a\u{1B}b\u{FFFF}", "a\u{FFFD}b\u{FFFD}"),
    ("&#;&#x;", "&#;&#x;"),
    ("I <3 it", "I <3 it"), ("a<b", "a<b"), ("Ada <ada@example.org>", "Ada <ada@example.org>"),
    ("one<br>two &amp; </p>", "one<br>two & </p>"),
    ("a]]>b", "a]]>b"), ("<![CDATA[a\u{2}&amp;]]]]><![CDATA[>]]>", "a\u{FFFD}&amp;]]>"), ("a<!-- b -- c -->", "a"),
  ])
  func mendsText(written: String, meant: String) async throws {
    let (points, losses) = try await read(Self.waypoint(written).utf8)
    #expect(points.map(\.name) == [meant] && losses == ["repaired xml.text"])
  }

  @Test func mendsAttributes() async throws {
    let (points, losses) = try await read(gpx("<wpt lat='1' lon='2'><link href='?a=1&b=<2>&amp;#38;'/></wpt>").utf8)
    #expect(points[0].links.map(\.address) == ["?a=1&b=<2>&#38;"] && losses == ["repaired xml.text"])
  }

  @Test(arguments: ["\n", "\r\n", "\r"])
  func readsAnyLineEnd(end: String) async throws {
    let (points, losses) = try await read(Self.waypoint("a\(end)<![CDATA[b\(end)c]]>").utf8)
    #expect(points.map(\.name) == ["a\nb\nc"] && losses.isEmpty)
  }

  static func labelled(_ label: String, _ name: [UInt8]) -> [UInt8] {
    Array("<?xml version='1.0' encoding='\(label)'?>\(waypoint("#"))".utf8).replacing([35], with: name)
  }

  static func wide(_ label: String, mark: [UInt8], isBigEndian: Bool) -> [UInt8] {
    mark
      + String(decoding: labelled(label, Array("Mö🦉".utf8)), as: UTF8.self).utf16.flatMap { unit in
        withUnsafeBytes(of: isBigEndian ? unit.bigEndian : unit.littleEndian, Array.init)
      }
  }

  @Test(arguments: [
    (labelled("ISO-8859-1", [0x4D, 0xF6, 0x80]), "Mö€", false), (labelled("Shift_JIS", [0x95, 0x5C]), "表", false),
    (labelled("windows-1251", [0xC4, 0xE0]), "Да", false),
    ([0xEF, 0xBB, 0xBF] + labelled("utf-8", [0xC3, 0xB6]), "ö", false),
    (wide("UTF-16", mark: [0xFF, 0xFE], isBigEndian: false), "Mö🦉", false),
    (wide("UTF-16", mark: [], isBigEndian: true), "Mö🦉", false),
    (wide("UTF-8", mark: [0xFE, 0xFF], isBigEndian: true), "Mö🦉", true), (labelled("UTF-16", [0xC3, 0xB6]), "ö", true),
    (labelled("UTF-8", [0x4D, 0xF6, 0x20, 0xC3, 0xB6]), "Mö ö", true),
    (labelled("ISO-8859-1", [0xC3, 0xB6]), "ö", true),
    (labelled("no-such", [0xC3, 0xB6]), "ö", true),
    (labelled("UTF-8", [0xED, 0xA0, 0xBE, 0xED, 0xB6, 0x89]), "🦉", true),
  ])
  func trustsBytesOverLabels(bytes: [UInt8], name: String, isRepair: Bool) async throws {
    let (points, losses) = try await read(bytes)
    #expect(points.map(\.name) == [name] && losses == (isRepair ? ["repaired encoding"] : []))
  }

  @Test(arguments: [
    ("HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\n\r\n<?xml version='1.0'?>", ""),
    ("<br />\n<b>Warning</b>: x<br />\n", ""),
    ("\u{FEFF}\u{FEFF}", ""), ("", "\0\0\0"), ("", "\nn=\"2\"/></trkseg></trk></gpx>"), ("", "<script>ad()</script>"),
    ("", "<"),
  ])
  func ignoresJunkAroundTheDocument(before: String, after: String) async throws {
    let (points, losses) = try await read((before + Self.waypoint("a") + after).utf8)
    #expect(points.map(\.name) == ["a"] && losses == ["repaired xml.structure"])
  }

  @Test func losesNoRecordAfterTheDocumentSilently() async throws {
    #expect(
      try await read((Self.waypoint("a") + "<?xml version='1.0'?>" + Self.waypoint("b")).utf8).points.map(\.name) == [
        "a", "b",
      ])
    #expect(
      try await read((Self.waypoint("a") + "<wpt lat='1' lon='2'/>").utf8).losses.first == "dropped xml.structure")
  }

  @Test(arguments: [
    "<gpx version='1.1'><wpt lat='1' lon='2'><name>a</name></wpt></gpx>",
    "<gpx version='1.1' xmlns='https://www.topografix.com/GPX/1/1/'><wpt lat='1' lon='2'><name>a</name></wpt></gpx>",
    gpx("<wpt lat='1' lon='2' xmlns=''><name>a</name></wpt>"), gpx("<WPT LAT='1' LON='2'><Name>a</Name></WPT>"),
    gpx("<wpt lat='1' lon='2'><name>a</name><extensions><gpxtpx:hr>9</gpxtpx:hr></extensions></wpt>"),
    waypoint("a").replacing("\"1.1\"", with: "'7.7.5-play'"),
  ])
  func mendsNamespaces(text: String) async throws {
    let (points, losses) = try await read(text.utf8)
    #expect(points.map(\.name) == ["a"] && points[0].latitude == 1 && losses == ["repaired xml.namespace"])
    #expect(try await read(convert(item(text), to: .gpx).data).losses.isEmpty)
  }

  @Test(arguments: [
    ("ele", "1.234,5", "1234.5"), ("ele", "1,234.5", "1234.5"), ("ele", "1\u{A0}234", "1234"),
    ("ele", "−٤٧٫٦", "-47.6"),
    ("ele", "1.25e3", "1250"), ("ele", "1,5E-7", "0.00000015"),
    ("time", "2024-03-09 10:20:30+0200", "2024-03-09T10:20:30+02:00"),
    ("time", "2024-03-09T10.20.30,5Z", "2024-03-09T10:20:30.5Z"),
  ])
  func mendsLocalFormats(field: String, written: String, meant: String) async throws {
    let (points, losses) = try await read(gpx("<wpt lat='1' lon='2'><\(field)>\(written)</\(field)></wpt>").utf8)
    #expect(points[0].elevation?.description ?? points[0].time?.description == meant)
    #expect(losses == ["repaired gpx.values"])
  }

  @Test func expandsNoEntity() async throws {
    let doctype = "<!DOCTYPE gpx [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'><!ENTITY c SYSTEM 'file:///etc/passwd'>]>"
    #expect(try await read((doctype + Self.waypoint("&b;&c;")).utf8).points.map(\.name) == ["&b;&c;"])
  }

  @Test(arguments: [
    (
      "<gpx>\n<trk>\r<trkseg>\r\n<trkpt lat='1' lon='2'>\n",
      "trip.gpx:4: the file ends inside <trkpt>; it may be an unfinished download" + wayOut
    ),
    ("<gpx>\n<wpt la", "trip.gpx:2: the file ends inside <gpx>; it may be an unfinished download" + wayOut),
    (
      "<gpx>\n<wpt><name>a\n</wpt><wpt><name>b</name></wpt></gpx>",
      "trip.gpx:3: found </wpt> where <name> is still open" + wayOut
    ),
    ("<gpx>\n\n<wpt a='1' a='2'/></gpx>", "trip.gpx:3: the XML is ill-formed: Attribute a redefined" + wayOut),
    ("<?xml version='1.0'?>\n<map></map>", "trip.gpx:2: the file has no <gpx> element; it starts with <map>"),
    ("", "trip.gpx: the file is empty"),
  ])
  func saysWhatIsWrongAndWhere(text: String, message: String) async throws {
    #expect(await failure { try await convert(item(text, name: "trip.gpx"), to: .gpx) } == message)
  }

  @Test func refusesAFileCutAnywhere() async throws {
    let whole = Data(gpx("<!--c--><wpt lat='1' lon='2'><name><![CDATA[é]]>&amp;</name></wpt>").utf8)
    for count in 0..<whole.count {
      await #expect(throws: TransferError.self) {
        try await convert(ItemProvider(data: whole.prefix(count), type: .gpx), to: .gpx)
      }
    }
  }
}
