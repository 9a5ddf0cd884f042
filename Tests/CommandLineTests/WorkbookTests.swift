import FerryKit
import FerryStandard
import FerryWorkbooks
@_spi(Plugins) import FerryZipKit
import TestSupport
import Testing

struct WorkbookTests: ToolSuite {
  private struct Sheet {
    var name: String = "List"
    var state: String = "visible"
    var columns: String = ""
    let rows: String
    var afterRows: String = ""
  }

  private struct Fee: Codable, CodableRecord, Equatable {
    var item: String
    var amount: Double
    var code: String
  }

  private struct User: Codable, CodableRecord {
    var name: String
    var email: String
  }

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: [
    ("General", "43718.0", "43718"), ("General", "4.47700900123E11", "'447700900123"), ("General", "0001", "'0001"),
    ("0.00", "47.1234567", "47.1234567"), ("0.00", "12.5", "12.50"), ("0%", "0.15", "0.15"), ("#,##0", "1200", "1200"),
    ("00000", "6083", "'06083"), (#"00000\-0000"#, "60831234", "'06083-1234"), (#"\+0"#, "4917155", "'+4917155"),
    (#"[&lt;=9999999]###\-####;\(###\)\ ###\-####"#, "2025550101", "(202) 555-0101"),
    ("dd/mm/yy", "44197", "2021-01-01"), ("dd/mm/yy", "44197.5", "2021-01-01 12:00:00"), ("mmm", "59", "1900-02-28"),
    ("h:mm AM/PM", "0.75", "18:00:00"), ("[hh]:mm", "1.5", "36:00:00"), ("0 &quot;days&quot;", "12", "12"),
    ("&quot;D-&quot;00000", "1067", "'01067"), ("0####", "4109", "'04109"), ("00000_ ", "2134", "'02134"),
    ("[Red]0", "12", "12"), ("[$-409]d\\-mmm", "44197.999999999", "2021-01-02"),
  ])
  func aNumberIsWhatItsFormatSays(code: String, value: String, text: String) async throws {
    try save([Sheet(rows: #"<row><c s="1"><v>\#(value)</v></c></row>"#)], format: code)
    let run = await ferry("convert @book.xlsx -o @out.csv --strict")
    #expect(run.error == "")
    #expect(try scratch.read("out.csv").hasSuffix(text + "\r\n"))
    #expect(try scratch.read("out.csv").utf8.count <= text.utf8.count + "\u{FEFF}\r\n".utf8.count)
  }

  @Test(arguments: ["Code", "Внутренний номер участника (code)"])
  func digitsUnderAHeadingOfTextStayText(_ heading: String) async throws {
    try Data("Item,\(heading)\nOar,1234\n".utf8).write(to: scratch["in.csv"])
    try #require(await ferry("convert @in.csv -o @book.xlsx").status == 0)
    let zip = try ZipReader(Detector.Sample(Data(contentsOf: scratch["book.xlsx"])))
    let sheet = try #require(zip.entries.first { $0.name.hasPrefix("xl/worksheets/") })
    #expect(try Data(zip.source(of: sheet).peek(.max)).text.contains("<t>1234</t>"))
  }

  @Test(arguments: ["vcf", "csv"]) func hiddenRowsAndColumnsAreNamed(_ format: String) async throws {
    func row(_ attributes: String, _ cells: String...) -> String {
      "<row \(attributes)>\(cells.map { #"<c t="inlineStr"><is><t>\#($0)</t></is></c>"# }.joined())</row>"
    }
    let rows = [
      row("", "Name", "E-mail", "Medical notes"), row(#"hidden="1""#, "Ann", "a@example.org", "asthma"),
      row(#"ht="0""#, "Ben", "b@example.org"), row(#"hidden="0""#, "Cy", "c@example.org"), row(#"hidden="true""#),
    ]
    try save([Sheet(columns: #"<col min="3" max="16384" hidden="1"/>"#, rows: rows.joined())])
    let said = await ferry("convert @book.xlsx -o @out.\(format)").error
    #expect(said.contains("read the hidden column C ('Medical notes') like all others"), "\(said)")
    #expect(said.contains("read the hidden rows 2 to 3 like all others"), "\(said)")
  }

  @Test(arguments: [
    "-o @book.xlsx", "--each --to xlsx -o @", "--edit hide=1,2,5m -o @book.xlsx", "--dry-run -o @book.xlsx",
  ])
  func aWorkbookWithOtherSheetsIsNotReplaced(_ flags: String) async throws {
    let people = ["E-mail", "a@example.org"].map { #"<row><c t="inlineStr"><is><t>\#($0)</t></is></c></row>"# }
    try save([Sheet(rows: people.joined()), Sheet(name: "Fees", rows: "<row><c><v>12</v></c></row>")])
    let before = try Data(contentsOf: scratch["book.xlsx"])
    let run = await ferry("convert @book.xlsx \(flags)")
    #expect(run.status == 3)
    #expect(run.error.contains("give the output another name"))
    #expect(try Data(contentsOf: scratch["book.xlsx"]) == before)
  }

  @Test func aMergedValueIsInEachOfItsRows() async throws {
    let rows = row("Name", "Company") + row("Ann", "Mill") + row("Ben") + row("Cy")
    try save([Sheet(rows: rows, afterRows: #"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#)])
    #expect(try await table().hasSuffix("Ann,Mill\r\nBen,Mill\r\nCy,\r\n"))
  }

  @Test(arguments: [("<c><v>1.234</v></c>", "1.234"), (#"<c t="inlineStr"><is><t>1.234</t></is></c>"#, "1234")])
  func onlyTextHasThousands(cell: String, elevation: String) async throws {
    let place = row("Oak", "47,5", "11,5").replacing("</row>", with: cell + "</row>")
    try save([Sheet(rows: row("name", "lat", "lon", "elevation") + place)])
    #expect(await ferry("convert @book.xlsx -o @out.gpx").status == 0)
    #expect(try scratch.read("out.gpx").contains("<ele>\(elevation)</ele>"))
  }

  @Test func elementsOfOneNumberAreOneRow() async throws {
    let cells = [(1, "A", 1), (1, "B", 2), (2, "B", 4), (2, "A", 3), (2, "A", 5)]
    try save([Sheet(rows: cells.map { #"<row r="\#($0)"><c r="\#($1)\#($0)"><v>\#($2)</v></c></row>"# }.joined())])
    #expect(try await table().hasSuffix("1,2\r\n3,4\r\n5,\r\n"))
  }

  @Test(arguments: [
    ("Website", #"HYPERLINK("https://example.org/a","Home")"#, "https://example.org/a", "the labels of links"),
    ("Name", #"HYPERLINK("https://example.org/a", "Ann")"#, "Ann", "leads to 'https://example.org/a'"),
    ("Website", #"HYPERLINK("https://example.org/"&amp;B2)"#, "0", "cannot work out"),
  ])
  func aLinkInAFormulaArrivesOrIsNamed(heading: String, formula: String, text: String, words: String) async throws {
    try save([Sheet(rows: row(heading) + "<row><c><f>\(formula)</f><v>0</v></c></row>")])
    let run = await ferry("convert @book.xlsx -o @out.csv")
    #expect(try scratch.read("out.csv").hasSuffix("\(heading)\r\n\(text)\r\n"))
    #expect(run.error.contains(words), "\(run.error)")
  }

  @Test(arguments: [
    (#"<xf numFmtId="71"/>"#, "<v>29284</v>", "BDAY:1980-03-04"),
    (#"<xf numFmtId="16"/>"#, "<v>45365</v>", "1604-03-14"), (#"<xf numFmtId="14"/>"#, "<f>F2</f><v>0</v>", nil),
    (
      #"<AlternateContent><Choice><xf numFmtId="0"/></Choice><Fallback><xf numFmtId="14"/></Fallback></AlternateContent>"#,
      "<v>29284</v>", "BDAY:1980-03-04"
    ),
  ])
  func aBirthdayIsWhatItsCellShows(styles: String, cell: String, ending: String?) async throws {
    let ann = #"<row><c t="inlineStr"><is><t>Ann</t></is></c><c s="1">\#(cell)</c></row>"#
    try save([Sheet(rows: row("Name", "Birthday") + ann)], styles: styles)
    #expect(await ferry("convert @book.xlsx -o @out.vcf").status == 0)
    let birthdays = try scratch.read("out.vcf").split(separator: "\r\n").filter { $0.hasPrefix("BDAY") }
    #expect(birthdays.map { $0.hasSuffix(ending ?? "") } == (ending == nil ? [] : [true]), "\(birthdays)")
  }

  @Test func datesMayCountFrom1904() async throws {
    try save([Sheet(rows: #"<row><c s="1"><v>42735</v></c></row>"#)], format: "d.m.yyyy", uses1904: true)
    _ = await ferry("convert @book.xlsx -o @out.csv")
    #expect(try scratch.read("out.csv").contains("2021-01-01"))
  }

  @Test func eachKnownSheetIsReadAndTheOthersAreNamed() async throws {
    try save([
      Sheet(name: "Summary", rows: row("This was exported")),
      Sheet(name: "Adults", rows: row("Club") + row("Name", "Phone") + row("Ann", "555 0101")),
      Sheet(name: "Youth", rows: row("E-mail", "Name") + row("bo@example.org", "Bo")),
      Sheet(name: "Gone", state: "veryHidden", rows: row("Name", "Phone") + row("Cy", "555 0103")),
      Sheet(name: "Empty", rows: ""),
    ])
    let run = await ferry("convert @book.xlsx -o @out.vcf -v")
    #expect(try await names(in: "out.vcf") == ["Ann", "Bo"])
    #expect(run.error.contains("skipped 2 sheets"))
    #expect(run.error.contains("'Summary': the table has no header"))
    #expect(run.error.contains("'Gone': it is hidden"))
  }

  @Test(arguments: [
    (#"<c t="e"><v>#REF!</v></c>"#, "@book.xlsx:5: B5 is #REF!"),
    (#"<c><f>A1</f></c>"#, "@book.xlsx:5: B5 has no saved result"),
    (#"<c><v>1715550100</v></c>"#, "B5 is 1715550100, which may have lost a leading + or 0"),
    (#"<c><v>1.23456789012346E+17</v></c>"#, "whose last digits the spreadsheet may have changed"),
    (#"<c t="inlineStr"><is><t>4.47701E+11</t></is></c>"#, "@book.xlsx:5: "),
  ])
  func aCellInDoubtIsReportedAtItsRow(cell: String, words: String) async throws {
    let rows = row("Name", "Phone", "Notes") + row("Ann", "555 0101", "two\nlines")
    try save([Sheet(rows: rows + #"<row r="5"><c t="str"><v>Bo</v></c>\#(cell)</row>"#)])
    let run = await ferry("convert @book.xlsx -o @out.vcf --strict")
    #expect(run.status == 3)
    #expect(run.error.contains(words), "\(run.error)")
  }

  @Test(arguments: [("Workbook", "save it as .xlsx"), ("EncryptedPackage", "open it with its password")])
  func anOldOrEncryptedFileIsRefusedAsThat(stream: String, advice: String) async throws {
    try Data([0xD0, 0xCF, 0x11, 0xE0] + (stream + "\0").utf8.flatMap { [$0, 0] }).write(to: scratch["book.xlsx"])
    let run = await ferry("convert @book.xlsx -o @out.vcf")
    #expect(run.status == 1)
    #expect(run.error.contains(advice), "\(run.error)")
  }

  @Test(arguments: ["Samples/walk.gpx", "Samples/ride.gpx", "Tests/Fixtures/cases/vcard/father-and-son.vcf"])
  func aWorkbookSaysWhatTheTableDoes(_ path: String) async throws {
    try copy("../../" + path, to: "source")
    _ = await ferry("convert @source -o @out.csv")
    #expect(await ferry("convert @source -o @out.xlsx --verify").status == 0)
    #expect(await ferry("diff @out.csv @out.xlsx").status == 0)
  }

  @Test func textStaysText() async throws {
    let table = "name;lat;lon;ref;size\r\n=1+1;47,5;8,25;007;1,50\r\n_x000D_ \u{1}<&>;1;2;'1E5;2\r\n"
    _ = try scratch.write(table, to: "in.csv")
    #expect(await ferry("convert @in.csv -o @out.xlsx --strict").status == 0)
    _ = await ferry("convert @out.xlsx -o @back.csv")
    let expected = ["'=1+1,47.5,8.25,'007,1.50", "_x000D_ \u{1}<&>,1,2,'1E5,2"]
    #expect(try scratch.read("back.csv").split(separator: "\r\n").dropFirst().map(String.init) == expected)
  }

  @Test func aCodableRecordGetsWorkbooks() async throws {
    let fees = [Fee(item: "Boat", amount: 12.5, code: "007"), Fee(item: "1984", amount: 3, code: "12")]
    let resolver = Resolver.standard
    let book = try await resolver.data(from: fees.map { ItemProvider($0) }, as: .xlsx)
    let loaded = try await resolver.loadAll(Fee.self, from: resolver.item(data: book.value))
    #expect(loaded.value == fees)
    #expect(loaded.report.isLossless)
  }

  @Test(arguments: [ContentType.commaSeparatedText, .xlsx], [0, 1, 2])
  func ownRecordsThatLookLikeContactsAreVerifiedAsWhatTheyAre(_ type: ContentType, count: Int) async throws {
    let users = ["Ann", "Ben"].prefix(count).map { User(name: $0, email: "\($0)@example.org") }
    let resolver = Resolver.standard
    let file = try await resolver.data(from: ItemProvider(users), as: type, options: TransferOptions(verifies: true))
    let table = try await resolver.data(
      from: resolver.item(data: file.value, fileName: "users.csv"), as: .commaSeparatedText)
    #expect(table.value.text.trimmingPrefix("\u{FEFF}").hasPrefix("name,email\r\n"))
    #expect(file.report.verified?.records == count)
  }

  @Test func theRouteFollowsWhatTheSheetHolds() async throws {
    try save([Sheet(rows: row("name", "lat", "lon") + row("Oak", "47.1", "8.2") + row("Elm", "47.2", "8.3"))])
    _ = await ferry("convert @book.xlsx --to json -o @out.json")
    #expect(try scratch.read("out.json").contains("FeatureCollection"))
    _ = await ferry("convert @book.xlsx --where name=Elm -o @elm.xlsx")
    #expect(try await names(in: "elm.xlsx") == ["Elm"])
    #expect(await ferry("info @book.xlsx").output.contains("2 waypoints"))
  }

  @Test func oneTextInManyCellsIsHeldToTheLimits() async throws {
    let cells = String(repeating: #"<c t="s"><v>0</v></c>"#, count: 1000)
    try save([Sheet(rows: "<row>\(cells)</row>")], sharedText: String(repeating: "a", count: 30_000))
    #expect(await ferry("convert @book.xlsx -o @out.csv").error.contains("unpacked-ratio"))
  }

  private func table() async throws -> String {
    _ = await ferry("convert @book.xlsx -o @out.csv")
    return try scratch.read("out.csv")
  }

  private func row(_ cells: String...) -> String {
    "<row>" + cells.map { #"<c t="inlineStr"><is><t>\#($0)</t></is></c>"# }.joined() + "</row>"
  }

  /// Saves `book.xlsx`, whose parts have none of their usual names. Style 1 has `format`.
  private func save(
    _ sheets: [Sheet], format: String = "General", styles: String = #"<xf numFmtId="59"/>"#, uses1904: Bool = false,
    sharedText: String = ""
  )
    throws
  {
    func list(_ parts: [(kind: String, path: String)]) -> String {
      let entries = parts.map { #"<Relationship Id="\#($0.path)" Type="a/\#($0.kind)" Target="\#($0.path)"/>"# }
      return "<Relationships>\(entries.joined())</Relationships>"
    }

    let tabs = sheets.map { #"<sheet name="\#($0.name)" state="\#($0.state)" r:id="\#($0.name)"/>"# }.joined()
    let parts =
      [
        ("[Content_Types].xml", #"<Types><Override ContentType="spreadsheetml.sheet.main+xml"/></Types>"#),
        ("_rels/.rels", list([("officeDocument", "/a/book")])),
        ("a/book", #"<workbook xmlns:r="r"><workbookPr date1904="\#(uses1904)"/><sheets>\#(tabs)</sheets></workbook>"#),
        (
          "a/_rels/book.rels",
          list(sheets.map { ("worksheet", $0.name) } + [("styles", "../s"), ("sharedStrings", "t")])
        ),
        ("a/t", "<sst><si><t>\(sharedText)</t></si></sst>"),
        (
          "s",
          #"<styleSheet><numFmts><numFmt numFmtId="59" formatCode="\#(format)"/></numFmts>"#
            + #"<cellXfs><xf numFmtId="0"/>\#(styles)</cellXfs></styleSheet>"#
        ),
      ]
      + sheets.map {
        (
          "a/" + $0.name,
          "<worksheet><cols>\($0.columns)</cols><sheetData>\($0.rows)</sheetData>\($0.afterRows)</worksheet>"
        )
      }
    let file = try ByteSink(creating: scratch["book.xlsx"])
    let zip = ZipWriter(file)
    for (name, text) in parts {
      let entry = try zip.entry(named: name)
      try entry.write(text)
      try entry.close()
    }
    try zip.finish()
    try file.close()
  }
}
