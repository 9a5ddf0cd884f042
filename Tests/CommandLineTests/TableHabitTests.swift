import FerryStandard
import TestSupport
import Testing

/// What people say in a heading, or leave unsaid in a cell, changes no value.
struct TableHabitTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func convert(_ table: String, to format: String) async throws -> (said: String, text: String) {
    _ = try scratch.write(table, to: "in.csv")
    let run = await ferry("convert @in.csv -o @out.\(format) --verify -v")
    return (run.error, (try? scratch.read("out.\(format)")) ?? "")
  }

  @Test(arguments: [
    ("Name,Latitude (S),Longitude (W)\nCusco,13.53,71.97\n", #"lat="-13.53" lon="-71.97""#),
    ("Name,Lat,Lon (°W)\nCork,51.9,8.47\n", #"lat="51.9" lon="-8.47""#),
    ("Name,Lat N,Long West\nCork,51.9,-8.47\n", #"lat="51.9" lon="-8.47""#),
    ("Name,Lat (N),Lon (E)\nLima,-12,-77\n", #"lat="-12.0" lon="-77.0""#),
    ("Name,Lat (S),Lon (W)\nCusco,13° 30',71° 30'\n", #"lat="-13.5" lon="-71.5""#),
    ("Name,Coordinates (lon/lat)\nParis,\"2.35, 48.85\"\n", #"lat="48.85" lon="2.35""#),
    ("Name,LngLat\nSeattle,\"[-122.3,47.6]\"\n", #"lat="47.6" lon="-122.3""#),
    ("Name,Coordinates (lat/lon)\nParis,\"48.85, 2.35\"\n", #"lat="48.85" lon="2.35""#),
    ("Summit,Lat,Lon\nBen Nevis,56.8,-5\nSnowdon,53,-4\n", "<name>Ben Nevis</name>"),
    ("Site,Lat,Lon\nFord,56.8,-5\nFord,53,-4\n", "<name>Ford</name>"),
    ("stop_id,stop_name,stop_lat,stop_lon\n1,Market,1.5,2.5\n2,Quay,1.6,2.5\n", "<name>Market</name>"),
    ("Device name,Time,Lat,Lon\nA,2024-05-01T06:00:00Z,1,2\nA,2024-05-01T06:00:09Z,1,2.0001\n", "<trkpt "),
    ("Name,Lat,Lon,Height\nSnowdon,53,-4,3560'\n", "<ele>1085.088</ele>"),
    ("Name,Lat,Lon,Time (UTC+2)\nA,1,2,2024-05-01 12:00\n", "<time>2024-05-01T10:00:00Z</time>"),
    ("Name,Lat,Lon,Time (MM/DD/YYYY)\nA,1,2,03/05/2024 12:00\n", "<time>2024-03-05T12:00:00Z</time>"),
  ])
  func aPlaceArrives(_ table: String, mark: String) async throws {
    let result = try await convert(table, to: "gpx")
    #expect(result.text.contains(mark), "\(result)")
  }

  @Test(arguments: [
    ("Date,Event,Duration\n2027-03-13,Film,2\n", "DESCRIPTION:Duration: 2"),
    ("Date,Time,Event,Duration\n2027-03-14,20:00,Film,1.5\n", "DTEND:20270314T213000"),
    ("Date,Time,Event,Duration\n2027-03-14,20:00,Talk,10\n2027-03-14,21:00,Film,90\n", "DTEND:20270314T201000"),
    ("Date,Time,Event,Duration (min)\n2027-03-14,20:00,Talk,5\n", "DTEND:20270314T200500"),
    ("Title,Date,Start,End,Venue,12345,a,b,c,d,e,f\nQuiz,2027-03-14,20:00,21:00,Pub,x\n", "DTSTART:20270314T200000"),
    ("Event,Start,End\nChoir,3/15/2027 7:00 PM,9:00\n", "DTEND:20270315T210000"),
    ("Event,Date (DD/MM/YYYY),Venue\nQuiz,03/05/2027,Pub\n", "DTSTART;VALUE=DATE:20270503"),
  ])
  func anEventArrives(_ table: String, mark: String) async throws {
    let result = try await convert(table, to: "ics")
    #expect(result.text.contains(mark), "\(result)")
  }

  @Test(arguments: [
    ("Vorname,Nachname,Straße,Nr.,Ort\nAda,Lind,Hauptstr.,12a,Bonn\n", "ADR:;;Hauptstr. 12a;Bonn;"),
    ("First name,Surname,House number,Street\nAda,Lind,12,Mill Rd\n", "ADR:;;12 Mill Rd;"),
    ("Nr.,Straße,Vorname,Nachname\n1,Hauptstr.,Ada,Lind\n", "ADR:;;Hauptstr.;"),
    ("Nombre,Apellido 1,Apellido 2,Teléfono\nAna,García,López,555 0100\n", "N:García López;Ana;"),
    ("Prénom,Nom,CP,Ville\nLéa,Roy,75001,Paris\n", "ADR:;;;Paris;;75001;"),
    ("Title,Name,Phone\nMrs,Jane Doe,555 0100\n", "N:;Jane Doe;;Mrs;"),
    ("Name,E-mail,Phone\nBob Ray,Bob Ray <bob@example.org>,555 0100\n", "EMAIL;TYPE=INTERNET:bob@example.org\r\n"),
    ("Name,Phone,Birthday\nAda,555 0100,25 December\n", ":1604-12-25"),
    ("Name,Phone,Birthday\nAda,555 0100,25.12.\n", ":1604-12-25"),
  ])
  func aContactArrives(_ table: String, mark: String) async throws {
    let result = try await convert(table, to: "vcf")
    #expect(result.text.contains(mark), "\(result)")
  }

  @Test func aSecondListGivesNobodyAnothersNumber() async throws {
    let result = try await convert("Name,Phone,,Name,Phone\nAnn Lee,555 0100,,Bob Ray,555 0101\n", to: "vcf")
    #expect(result.text.ranges(of: "TEL:").count == 1)
    #expect(result.said.contains("a second list starts in column 4"))
  }

  @Test(arguments: [
    ("Nombre;Latitud;Longitud\nMadrid;40,4168 N;3,7038 O\n", "geojson", "'O' is east in German"),
    ("Nombre;Latitud;Longitud (O)\nMadrid;40,4168;3,7038\n", "geojson", "'O' is east in German"),
    ("Date,Time,Event,Duration\n2027-03-14,20:00,Film,2\n", "ics", "'2' was taken as hours"),
    ("Date,Time,Event\n2027-03-14,7.30,Dinner\n2027-03-15,9pm,Film\n", "ics", "'7.30' has no am or pm"),
    ("Event,Date,Venue\nQuiz,20.03.,Pub\n", "ics", "'20.03.' has no year"),
    ("Event,Start,Venue\nQuiz,3/16/2027 6pm EST,Pub\n", "ics", "has a zone by its abbreviation"),
    ("Name,Phone,Birthday\nAda,555 0100,03/05\n", "vcf", "may have the day or the month first"),
    ("Name,Phone,E-mail\n", "vcf", "a table has a header, and no rows below it"),
  ])
  func theMessageNamesTheCause(_ table: String, format: String, words: String) async throws {
    let result = try await convert(table, to: format)
    #expect(result.said.contains(words), "\(result.said)")
  }

  /// Some databases export a line break in a cell as a vertical tab, which vCard and iCalendar forbid.
  @Test(arguments: [
    ("Name,Email,Notes\nAnn Li,ann@example.org,Bring\u{B}cake\n", "vcf", "NOTE:Bring cake"),
    ("Name,Email\nAnn\u{1B}Li,ann@example.org\n", "vcf", "FN:Ann Li"),
    ("Subject,Start Date,Description\nFair,2025-03-25,Bring\u{B}cake\n", "ics", "DESCRIPTION:Bring cake"),
  ])
  func aControlCharacterBecomesASpace(_ table: String, format: String, line: String) async throws {
    let result = try await convert(table, to: format)
    #expect(result.text.contains(line) && result.said.contains("became spaces"), "\(result.said)")
  }

  @Test(arguments: ["Geb.-Datum", "Geb.", "Born", "Fecha nacimiento"])
  func aBirthdayArrives(under heading: String) async throws {
    let result = try await convert("Name;Email;\(heading)\nAnn Li;ann@example.org;25.03.1980\n", to: "vcf")
    #expect(result.text.contains("BDAY:1980-03-25"), "\(result.text)")
  }

  @Test(arguments: ["Feet", "Top(ft)", "top_ft"])
  func aReplacedHeadingKeepsItsUnit(_ heading: String) async throws {
    try scratch.write("Name,Lat,Lon,\(heading)\nSnowdon,53,-4,3560\n", to: "in.csv")
    #expect(await ferry("convert @in.csv --option csv.columns=\(heading):elevation -o @out.gpx").status == 0)
    #expect(try scratch.read("out.gpx").contains("<ele>1085.088</ele>"))
  }

  @Test(arguments: ["-;25.03.1980", "ann@example.org;3.4.75"])
  func aCellThatWasKeptAsTextLeavesItsTableInShape(_ cells: String) async throws {
    try scratch.write("Name;Handy;E-Mail;Geburtstag\nAnn Li;0151 55522;\(cells)\n", to: "in.csv")
    #expect(await ferry("convert @in.csv --edit keep=name,phone -o @out.csv").status == 0)
    #expect(try scratch.read("out.csv").hasSuffix("Name;Handy\r\nAnn Li;0151 55522\r\n"))
  }
}
