import FerryStandard
import TestSupport
import Testing

/// A table's own cells and headings settle how its values are read.
struct TableSpellingTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func convert(_ table: String, to format: String = "gpx", _ flags: String = "") async throws -> (
    said: String, text: String
  ) {
    let name = table.hasPrefix("dn:") ? "in.ldif" : "in.csv"
    _ = try scratch.write(table, to: name)
    let run = await ferry("convert @\(name) -o @out.\(format) --verify -v \(flags)")
    #expect(run.status == 0, "\(run.error)")
    return (run.error, try scratch.read("out.\(format)"))
  }

  @Test(arguments: [
    ("name,lat,lon,elevation (ft)\nA,36.5,-118.25,\"14,505\"\n", "<ele>4421.124</ele>"),
    ("name;lat;lon;Höhe\nA;47,421;10,985;2.962\n", "<ele>2962</ele>"),
    ("name;lat;lon;Höhe\nA;47,421;10,985;2,962\n", "<ele>2.962</ele>"),
    ("name;lat;lon;Höhe\nA;47,4;10,9;2.962\nB;47,5;11,0;3.5\n", "<ele>2.962</ele>"),
    ("name,lat,lon,elevation\nA,47,11,2.962\n", "<ele>2.962</ele>"),
    ("name,lat,lon,time\nA,1,2,03/05/2024 9:00\nB,1,2,13/05/2024 9:00\n", "<time>2024-05-03T09:00:00Z</time>"),
    ("name,lat,lon,time\nA,1,2,03/05/2024 9:00\nB,1,2,5/13/2024 9:00\n", "<time>2024-03-05T09:00:00Z</time>"),
    ("name,lat,lon,time\nA,1,2,May 3 2024 9:00\nB,1,2,13/05/2024 9:00\n", "<time>2024-05-03T09:00:00Z</time>"),
    ("name,lat,N/S,lon,E/W,time\nA,1,N,2,E,13.05.2024 9:00\n", "<time>2024-05-13T09:00:00Z</time>"),
    ("name,lat,lon,time(ms),datetime(utc)\nA,1,2,334100,2024-05-04 08:00:00\n", "<time>2024-05-04T08:00:00Z</time>"),
    ("name,stop_lat,stop_lon\nA,1.5,2.5\n", #"lat="1.5" lon="2.5""#),
    ("name,decimalLatitude,decimalLongitude\nA,1.5,2.5\n", #"lat="1.5" lon="2.5""#),
    ("name,stop_lat,stop_lon,lat,lon\nA,7,8,1.5,2.5\n", #"lat="1.5" lon="2.5""#),
    ("name,Lat Degrees,Lat Minutes,Long Degrees,Long Minutes\nA,35,7.5,-0,30\n", #"lat="35.125" lon="-0.5""#),
    (
      "name,lat_deg,lat_min,lat_sec,lat_dir,lon_deg,lon_min,lon_sec,lon_dir\nA,35,7,30,S,106,15,0,W\n",
      #"lat="-35.125" lon="-106.25""#
    ),
    ("name,latdeg,latmin,lngdeg,lngmin\nA,41,45,-111,15\n", #"lat="41.75" lon="-111.25""#),
    ("name,lat,lon,lat_min,lon_min\nA,1.5,2.5,1,2\n", #"lat="1.5" lon="2.5""#),
  ])
  func aValueArrives(table: String, mark: String) async throws {
    let text = try await convert(table).text
    #expect(text.contains(mark), "\(text)")
  }

  @Test(arguments: [
    ("name;lat;lon;elevation\nA;47;11;2,962\n", "<ele>", "'2,962' may have thousands or decimals"),
    ("name,lat,lon,time\nA,1,2,13/05/2024 25:00 PM\n", "<time>", "25:00 PM' is no time"),
    ("name,lat,lon,time\nA,1,2,13/05/2024 9:75\n", "<time>", "9:75' is no time"),
  ])
  func whatNothingSettlesStaysText(table: String, mark: String, words: String) async throws {
    let (said, text) = try await convert(table)
    #expect(!text.contains(mark))
    #expect(said.contains(words), "\(said)")
  }

  @Test func anEditKeepsTheSpelling() async throws {
    let text = try await convert("name;lat;lon;Höhe\nA;47,4;10,9;2.962\n", to: "csv", "--edit name=B").text
    #expect(text.hasSuffix("B;47,4;10,9;2.962\r\n"), "\(text)")
  }

  @Test(arguments: [
    ("name,workphone\nAnn,555 0102\n", "TEL;TYPE=work:555 0102"),
    ("Имя,Email\nОльга,olga@example.org\n", ":olga@example.org"),
    ("Name,Phone\nAnn,07700 900003 / 07700 900013\n", "TEL:07700 900003\r\nTEL:07700 900013"),
    ("Name,Phone\nAnn,033203 / 123456\n", "TEL:033203 / 123456"),
    ("Name,E-mail\nAnn,n/a\n", "X-COLUMN=E-mail (text):n/a"),
    ("dn: cn=Choir\nobjectClass: groupOfNames\ncn: Choir\nmember: mail=a\\2Bb@example.org\n", "mailto:a+b@example.org"),
    ("dn: cn=Ann\ncn: Ann\nobjectGUID:: nxyB5AdaTUGyDY0z8MESfg==\n", ":nxyB5AdaTUGyDY0z8MESfg=="),
  ])
  func aContactArrives(table: String, mark: String) async throws {
    let text = try await convert(table, to: "vcf").text
    #expect(text.contains(mark), "\(text)")
  }

  @Test func aNameIsNoRowOfSums() async throws {
    let text = try await convert("name,phone,email\nAnn,555 0100,\nSuma,,\n", to: "vcf").text
    #expect(text.contains("FN:Suma"))
  }

  @Test(arguments: [
    ("name,lat,lon\nA,４７．５,－８．２５\n", "gpx", #"lat="47.5" lon="-8.25""#),
    ("name,lat,lon\nA,(33.9),8.25-\n", "gpx", #"lat="-33.9" lon="-8.25""#),
    ("name,lat,lon,elevation\nA,1.5,2.5,\"(1,234)\"\n", "gpx", "<ele>-1234</ele>"),
    ("name,lat,lon,elevation\nA,1.5,2.5,\"−1,234\"\n", "gpx", "<ele>-1234</ele>"),
    ("name,lat,lon,time\nA,1,2,45376.6041666667\nB,1,2,45377.5\n", "gpx", "<time>2024-03-26T12:00:00Z</time>"),
    ("Name,Phone,Birthday\nAda,555 0100,30766\nBo,555 0101,1990-11-02\n", "vcf", "BDAY:1984-03-25"),
    ("Title;Start;Location\nMatch;45741,6041666667;Home\n", "ics", "DTSTART:20250325T143000"),
    ("Title,Date,Location\n Match ,2025-03-25,Home\n", "ics", "SUMMARY:Match\r\n"),
  ])
  func readsWhatACellFormatHasDisguised(_ table: String, format: String, expected: String) async throws {
    #expect(try await convert(table, to: format).text.contains(expected))
  }

  @Test(arguments: [
    ("name,lat,lon,time\nA,1,2,45376.5\n", "gpx", "<time>"),
    ("Name,Phone,Birthday\nAda,555 0100,30766\nBo,555 0101,250384\n", "vcf", "BDAY:"),
  ])
  func takesNoOtherNumberForACountOfDays(_ table: String, format: String, unexpected: String) async throws {
    #expect(try await !convert(table, to: format).text.contains(unexpected))
  }

  @Test func saysHowItHasReadADisguisedValue() async throws {
    #expect(try await convert("name,lat,lon\nA,(33.9),8\n").said.contains("'(33.9)' was read as -33.9"))
  }

  @Test(arguments: ["```csv\nName,Phone\nAda,555 0100\n```\n", "Name,Phone\n-,-\nAda,555 0100\n"])
  func makesNoContactOfAFenceOrOfDashes(_ table: String) async throws {
    #expect(try await convert(table, to: "vcf").text.ranges(of: "BEGIN:VCARD").count == 1)
  }

  @Test(arguments: ["Gru\u{308}n  kohl", "Grün\u{A0}kohl"])
  func anEventsIDIsTheSameHoweverItsTitleIsEncoded(_ title: String) async throws {
    func identifier(of title: String) async throws -> Substring? {
      let text = try await convert("Title,Date,Location\n\(title),2025-03-25,Hall\n", to: "ics").text
      return text.split(separator: "\r\n").first { $0.hasPrefix("UID:") }
    }
    let expected = try #require(await identifier(of: "Grün kohl"))
    #expect(try await identifier(of: title) == expected)
  }

  @Test(arguments: [
    ("name,lat,lon,time\nA,1,2,\"Fri, May 3rd, 2024 2:30 pm\"\n", "gpx", "", "2024-05-03T14:30:00Z"),
    ("name,lat,lon,date,time\nA,1,2,3.5.2024,14h30\n", "gpx", "", "2024-05-03T14:30:00Z"),
    ("name,lat,lon,date,time\nA,1,2,3.5.2024,9am\n", "gpx", "--option zone=europe/berlin", "2024-05-03T07:00:00Z"),
    ("name,lat,lon,time\nA,1,2,2024-01-03 09:00:00\n", "gpx", "--option zone=Asia/Tokyo", "2024-01-03T00:00:00Z"),
    ("name,lat,lon,time\nA,1,2,2024-01-03T09:00:00Z\n", "gpx", "--option zone=Asia/Tokyo", "2024-01-03T09:00:00Z"),
    ("name;lat;lon;elevation\nA;47;11;2,962\n", "gpx", "--option csv.decimals=point", "<ele>2962</ele>"),
    ("Name,Phone,Birthday\nAnn,555,\"Friday, 3rd of May 1974\"\n", "vcf", "", "BDAY:1974-05-03"),
    ("Name,WorkPhone\nAnn,555 0102\n", "vcf", "", "TEL;TYPE=work:555 0102"),
  ])
  func aTypedValueArrives(table: String, format: String, flags: String, mark: String) async throws {
    let text = try await convert(table, to: format, flags).text
    #expect(text.contains(mark), "\(text)")
  }

  @Test(arguments: [
    ("Name,Phone,Birthday\nA,5,03/05/1974\n", "B,5,\n", "C,5,13/05/1974\n", "vcf", "BDAY:1974-05-03"),
    ("name,lat,lon,time\nA,1,2,03/05/2024 9:00\n", "B,1,2,\n", "C,1,2,5/13/2024 9:00\n", "gpx", "2024-03-05T09"),
    ("name;lat;lon;ele\nA;1;2;2,962\n", "B;1;2;5\n", "C;1;2;3,5\n", "gpx", "<ele>2.962</ele>"),
  ])
  func evidenceCountsFarDown(start: String, filler: String, end: String, format: String, mark: String) async throws {
    _ = try scratch.write(start + String(repeating: filler, count: 30_000) + end, to: "in.csv")
    let run = await ferry("convert @in.csv -o @out.\(format) --report @report.json")
    #expect(run.status == 0, "\(run.error)")
    #expect(try scratch.read("out.\(format)").prefix(1000).contains(mark))
    #expect(try scratch.read("report.json").contains("30002"))
  }

  @Test func farSummitsWithoutTimesAreWaypoints() async throws {
    let said = try await convert("Peak,Lat,Lon,Time\nWhitney,36.578,-118.292,\nRainier,46.852,-121.760,\n").said
    #expect(said.contains("2 waypoints"), "\(said)")
  }

  @Test func theMembersOfAGroupShareOneField() async throws {
    let members = (1...3).map { "MEMBER:mailto:member\($0)@example.org\r\n" }.joined()
    _ = try scratch.write(
      "BEGIN:VCARD\r\nVERSION:4.0\r\nKIND:group\r\nFN:Club\r\n\(members)END:VCARD\r\n", to: "in.vcf")
    let run = await ferry("convert @in.vcf --to google-csv -o @out.csv --verify")
    #expect(run.status == 0, "\(run.error)")
    #expect(try scratch.read("out.csv").contains("member1@example.org ::: mailto:member2"))
    #expect(await ferry("convert @out.csv --to vcf4 -o @back.vcf").status == 0)
    #expect(try scratch.read("back.vcf").contains(members))
  }

  @Test func aWorkbookCountsItsRowsThereAndBack() async throws {
    _ = try scratch.write("a,b\n1,2\n\n3,4\n", to: "in.csv")
    for command in ["convert @in.csv -o @out.xlsx", "convert @out.xlsx -o @back.csv"] {
      #expect(await ferry(command + " --dry-run").error.contains("read 2 rows and would write 2 rows"))
      #expect(await ferry(command).status == 0)
    }
  }
}
