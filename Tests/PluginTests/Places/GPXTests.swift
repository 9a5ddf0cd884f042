import Testing

struct GPXTests {
  static let point: String = """
    <ele>1.50</ele><time>2020-01-02T03:04:05.60+01:00</time><magvar>2</magvar><geoidheight>3</geoidheight><name>n</name>\
    <cmt>c</cmt><desc>d</desc><src>s</src><link href="https://example.org/?a&amp;b"><text>t</text><type>text/html</type></link>\
    <sym>y</sym><type>k</type><fix>3d</fix><sat>4</sat><hdop>5</hdop><vdop>6</vdop><pdop>7</pdop>\
    <ageofdgpsdata>8</ageofdgpsdata><dgpsid>9</dgpsid><extensions><x:a>1</x:a></extensions>
    """
  static let path: String = """
    <name>n</name><cmt>c</cmt><desc>d</desc><src>s</src><link href="a"/><link href="b"/><number>1</number><type>k</type>\
    <extensions><x:b x:c="2"/></extensions>
    """
  static let everything: String = """
    <metadata><name>n</name><desc>d</desc><author><name>Ada</name><email id="ada2" domain="example.org"/><link href="h"/></author>\
    <copyright author="Ada"><year>2020</year><license>l</license></copyright><link href="m"/><time>2020-01-01T00:00:00Z</time>\
    <keywords>k</keywords><bounds minlat="1" minlon="2" maxlat="3" maxlon="4"/><extensions><x:m/></extensions></metadata>\
    <wpt lat="1.000" lon="2">\(point)</wpt><rte>\(path)<rtept lat="1" lon="2">\(point)</rtept></rte>\
    <trk>\(path)<trkseg><trkpt lat="1" lon="2">\(point)</trkpt><extensions><x:s/></extensions></trkseg></trk>\
    <extensions><x:z/></extensions>
    """

  @Test func modelsAllOfGPX11() async throws {
    let file = try await document(item(gpx(Self.everything, root: " xmlns:x=\"urn:x\""))).value
    let metadata = file.header.metadata
    let point = file.tracks[0].segments[0].points[0]
    #expect(metadata.author == GPX.Person(name: "Ada", email: "ada2@example.org", link: GPX.Link("h")))
    #expect(
      metadata.copyright == GPX.Copyright(author: "Ada", year: "2020", license: "l")
        && metadata.bounds?.maximumLongitude == 4)
    #expect(
      [point.name, point.comment, point.description, point.source, point.symbol, point.type] == [
        "n", "c", "d", "s", "y", "k",
      ])
    #expect(
      [
        point.magneticVariation, point.geoidHeight, point.satellites, point.horizontalDilution, point.verticalDilution,
        point.positionDilution, point.differentialAge, point.differentialStation,
      ] == [2, 3, 4, 5, 6, 7, 8, 9])
    #expect(
      point.links == [GPX.Link("https://example.org/?a&b", text: "t", mimeType: "text/html")]
        && point.fix == .threeDimensional)
    #expect(point.extensions.elements == [Markup.Element(Markup.Name("a", namespace: "urn:x"), text: "1")])
    #expect(file.routes[0].number == 1 && file.routes[0].points == [point])
    #expect(try await convert(ItemProvider(file), to: .gpx).text.body == Self.everything)
  }

  @Test func writesAnEditedDocument() async throws {
    var file = try await document(item(gpx("<wpt lat='1' lon='2'><!--a--><name xml:lang='de'>Alt</name></wpt>"))).value
    file.waypoints[0].name = "Neu <&>"
    file.waypoints[0].time = GPX.Time(Date(timeIntervalSince1970: 86400.25))
    file.routes = [GPX.Route(name: "r", points: [GPX.Point(Coordinate(latitude: 0.00001, longitude: 180))])]
    file.routes[0].extensions = Markup([
      .element(Markup.Element(Markup.Name("c", namespace: "urn:c", prefix: "c"), text: "red"))
    ])
    #expect(
      try await convert(ItemProvider(file), to: .gpx).text.body == """
        <wpt lat="1" lon="2"><time>1970-01-02T00:00:00.250Z</time><name xml:lang="de">Neu &lt;&amp;&gt;</name><!--a--></wpt>\
        <rte><name>r</name><extensions><c:c xmlns:c="urn:c">red</c:c></extensions><rtept lat="0.00001" lon="-180.0"/></rte>
        """)
  }

  @Test(arguments: [
    ("1.1", "<wpt lat=\"91\" lon=\"abc\"><ele>high</ele><time>noon</time><fix>rtk</fix></wpt>"),
    ("1.1", "<wpt lat=\"40.18894976936280727386474609375\" lon=\"180\"/>"),
    (
      "1.1",
      "<!--a--><trk><trkseg><trkpt lat=\"1\" lon=\"2\"/><!--b--><?c d?><trkpt lat=\"1\" lon=\"2\"/><!--e--></trkseg></trk><!--f-->"
    ),
    ("1.1", "<wpt lat=\"1\" lon=\"2\" id=\"7\"><name>a</name><desc>x <b>y</b> <i>z</i></desc><name>b</name></wpt>"),
    (
      "1.1",
      "<wpt lat=\"1\" lon=\"2\"><speed>3</speed><extensions><power>9</power><a xmlns=\"\">t<b/> </a></extensions></wpt>"
    ),
    (
      "1.1",
      "<wpt lat=\"1\" lon=\"2\"><extensions><p:a xmlns:p=\"urn:1\"/></extensions></wpt><wpt lat=\"1\" lon=\"2\"><extensions><p:a xmlns:p=\"urn:2\"/></extensions></wpt>"
    ),
    (
      "1.0",
      "<author>Ada</author><email>ada2@example.org</email><url>u</url><urlname>n</urlname><wpt lat=\"1\" lon=\"180\"><own>1</own></wpt>"
    ),
    (
      "1.0",
      "<metadata><copyright author=\"A\"/></metadata><trk><link href=\"a\"/><link href=\"b\"/><type>run</type></trk>"
    ),
  ])
  func rewritesOdditiesAsTheyAre(version: String, body: String) async throws {
    let (text, _, losses) = try await convert(item(gpx(body, version: version)), to: .gpx)
    #expect(text.body == body && text.contains("<gpx version=\"\(version)\" creator=\"test\""))
    #expect(losses.isEmpty)
  }

  @Test(arguments: [
    ("<speed>1</speed>", GPX.Version.gpx10), ("<link href='a'/>", .gpx11), ("<url>a</url>", .gpx10), ("", .gpx11),
  ])
  func takesAVersionFromTheElements(child: String, version: GPX.Version) async throws {
    let source = try item(
      "<gpx><wpt lat='1' lon='2'/><trk><trkseg><trkpt lat='1' lon='2'>\(child)</trkpt></trkseg></trk></gpx>")
    let (text, _, losses) = try await convert(source, to: .gpx)
    #expect(try await document(item(text)).value.header.version == version)
    #expect(losses == ["repaired xml.namespace 1"])
  }

  @Test func saysWhatGPX10CannotHold() async throws {
    let (text, _, losses) = try await convert(item(gpx(Self.everything, root: " xmlns:x=\"urn:x\"")), to: .gpx10)
    #expect(text.body.hasPrefix("<name>n</name><desc>d</desc><author>Ada</author><url>m</url><time>"))
    #expect(text.body.contains("<url>a</url><number>1</number><x:b x:c=\"2\"/><rtept"))
    #expect(
      losses == [
        "dropped gpx.extensions 1", "dropped gpx.link-details 3", "dropped gpx.metadata 1", "dropped gpx.type 2",
        "approximated gpx.extensions 1",
      ])
  }

  @Test func carriesCourseAndSpeedThroughGPX11() async throws {
    let body = "<trk><trkseg><trkpt lat=\"1\" lon=\"2\"><course>90</course><speed>1.5</speed></trkpt></trkseg></trk>"
    let there = try await convert(item(gpx(body, version: "1.0")), to: .gpx11)
    #expect(there.text.body.contains("<gpxtpx:speed>1.5</gpxtpx:speed><gpxtpx:course>90</gpxtpx:course>"))
    #expect(there.losses == ["approximated gpx.measurements 1"])
    #expect(try await convert(item(there.text), to: .gpx10).text.body == body)
  }

  @Test func takesApplesCourseAndSpeedIntoGPX10() async throws {
    let source = gpx(
      "<trk><trkseg><trkpt lat='1' lon='2'><extensions><speed>3</speed><course>4</course></extensions></trkpt></trkseg></trk>"
    )
    #expect(
      try await convert(item(source), to: .gpx10).text.body.contains(
        "lon=\"2\"><course>4</course><speed>3</speed></trkpt>"))
  }

  @Test func respellsWhatOnlyGPX10Allows() async throws {
    let (text, _, losses) = try await convert(
      item(gpx("<wpt lat='1' lon='180.0'><magvar>360</magvar></wpt>", version: "1.0")), to: .gpx11)
    #expect(text.body == "<wpt lat=\"1\" lon=\"-180\"><magvar>0</magvar></wpt>")
    #expect(losses == ["approximated coordinate 1", "approximated gpx.measurements 1"])
  }

  @Test func mergesInTheSchemasOrder() async throws {
    let first = gpx(
      "<name>A</name><bounds minlat='1' minlon='1' maxlat='2' maxlon='2'/><trk><p:a/></trk>", version: "1.0",
      root: " xmlns:p='urn:1'")
    let second = gpx(
      "<metadata><name>B</name></metadata><rte><extensions><p:a/></extensions></rte>", root: " xmlns:p='urn:2'")
    let (text, _, losses) = try await convert(item(first), item(second), item("Oak 5.5, -6.5"), to: .gpx)
    #expect(
      text.body == """
        <metadata><name>A</name><bounds minlat="1" minlon="-6.5" maxlat="5.5" maxlon="2"/></metadata>\
        <wpt lat="5.5" lon="-6.5"><name>Oak</name></wpt><rte><extensions><p:a xmlns:p="urn:2"/></extensions></rte>\
        <trk><extensions><p:a/></extensions></trk>
        """)
    #expect(losses == ["dropped gpx.metadata 1"])
  }

  @Test func replacesAndReportsCharactersThatXMLForbids() async throws {
    let (text, _, losses) = try await convert(
      ItemProvider(Gist(name: "a\u{1}\r</name>", coordinate: Coordinate(latitude: 1, longitude: 2))), to: .gpx)
    #expect(text.contains("<name>a\u{FFFD}&#13;&lt;/name&gt;</name>") && losses == ["approximated xml.text 1"])
  }

  @Test func countsNoHeaderAsARecord() async throws {
    let source = try item(gpx("<metadata><name>Trip</name></metadata><wpt lat='1' lon='2'><name>Oak</name></wpt>"))
    let loaded = try await resolver.load(Gist.self, from: source)
    #expect(
      loaded.value.name == "Oak" && loaded.report.recordsRead == 1 && loaded.report.brief == ["dropped gpx.metadata 1"])
  }

  @Test func countsOnlyTheHeartRatesThatWereMeasured() async throws {
    let points = ["120", "121", "0", "", "122", "0.0", "123"].map { rate in
      "<trkpt lat='1' lon='2'><extensions><x:hr>\(rate)</x:hr></extensions></trkpt>"
    }
    let source = try item(gpx("<trk><trkseg>\(points.joined())</trkseg></trk>", root: " xmlns:x='urn:x'"))
    let track = try await document(source).value.tracks[0]
    let rates = try #require(GPX.Record.track(track).fields.first { $0.name == "points.heart-rate" })
    let count: Int? = if case .series(let series) = rates.value { series.count } else { nil }
    #expect(count == 4)
  }

  @Test func goesStraightFromReaderToWriter() {
    let route = resolver.routes(from: .gpx10, to: .gpx).first
    #expect(route?.description == "dev.ferry.gpx-1.0 -> GPX.Record -> com.topografix.gpx" && route?.mayLose == [])
    #expect(resolver.canLoad(.plainText, from: ItemProvider(data: Data(), type: ContentType("net.osmand.gpx"))))
  }

  @Test(
    arguments: [
      ("1234-12-12T08:00:00Z", -23_196_038_400), ("2000-02-29T24:00:00-01:30", 951_874_200),
      ("2023-02-29T00:00:00Z", nil), ("2024-01-01", nil),
    ] as [(String, Double?)])
  func readsInstants(spelling: String, seconds: Double?) {
    #expect(GPX.Time(spelling: spelling).date?.timeIntervalSince1970 == seconds)
  }
}
