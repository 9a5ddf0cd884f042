import FerryStandard
import TestSupport
import Testing

/// Nobody loses a file by asking for something else.
struct KeptFileTests: ToolSuite {
  let scratch: Scratch

  init() throws {
    scratch = try Scratch()
    try copy("cases/vcard/mary.vcf", to: "in/mary.vcf")
    try copy("cases/vcard/two-with-geo.vcf", to: "in/two.vcf")
    try copy("golden/walk.gpx", to: "walk.gpx")
  }

  @Test(arguments: ["--to vcf -o @out.vcf", "--to nothing", "--each --to vcf -o @out"])
  func theReportTakesThePlaceOfNoInput(_ flags: String) async throws {
    let before = try scratch.read("in/mary.vcf")
    try FileManager.default.createSymbolicLink(at: scratch["link"], withDestinationURL: scratch["in/mary.vcf"])
    for report in ["in/mary.vcf", "link"] {
      #expect(await ferry("convert @in \(flags) --report @\(report)").status == 2)
      #expect(try scratch.read("in/mary.vcf") == before)
    }
  }

  @Test func aRunIntoItsInputFolderCanBeRepeated() async throws {
    for _ in 1...2 { #expect(await ferry("convert @in -o @in/all.vcf --report @in/report.json").status == 0) }
    #expect(try await names(in: "in/all.vcf") == ["Mary Marsh", "Ann Abbot", "Ben Cole"])
  }

  @Test func theOutputTakesThePlaceOfNoOtherFileOfAnInputFolder() async throws {
    let run = await ferry("convert @in -o @in/two.vcf")
    #expect(run.status == 3)
    #expect(run.error.contains("the output would lack 2 records of it; give the output another name"))
    #expect(try await names(in: "in/two.vcf") == ["Ann Abbot", "Ben Cole"])
  }

  @Test(arguments: ["--to fit", "--to fit --edit name=X", "--to vcf --where kind=waypoint"])
  func anInputThatWouldLoseSomethingStays(_ flags: String) async throws {
    let before = try scratch.read("walk.gpx")
    #expect(await ferry("convert @walk.gpx \(flags) -o @walk.gpx").status == 3)
    #expect(try scratch.read("walk.gpx") == before)
  }

  @Test func whatSalvagingSkipsStaysInTheInput() async throws {
    try copy("cases/geo/cut-off.gpx", to: "cut.gpx")
    #expect(await ferry("convert @cut.gpx --salvage -o @cut.gpx").status == 3)
    #expect(await ferry("convert @cut.gpx --salvage -o @whole.gpx").status == 0)
  }

  @Test(arguments: [
    "@walk.gpx --where kind=track -o @walk.gpx", "@walk.gpx --edit hide=20,30,1km -o @walk.gpx",
    "@in/mary.vcf @walk.gpx -o @in/mary.vcf",
  ])
  func whatFiltersEditsAndOtherInputsLoseIsNoObstacle(_ flags: String) async {
    let run = await ferry("convert \(flags)")
    #expect(run.status == 0, "\(run.error)")
  }

  @Test func aMergeReplacesOnlyTheInputWhoseValuesStay() async throws {
    for (name, day) in [("a.vcf", 12), ("b.vcf", 21)] {
      try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Mara\nTEL:555 0100\nBDAY:1980-04-\(day)\nEND:VCARD\n", to: name)
    }
    #expect(await ferry("convert @a.vcf @b.vcf --unique -o @b.vcf").status == 3)
    #expect(await ferry("convert @a.vcf @b.vcf --unique -o @a.vcf").status == 0)
  }

  @Test func aSplitSaysWhenNamesWereTaken() async throws {
    #expect(await !ferry("convert @in @in --split --to vcf -o @cards").error.contains("taken"))
    let said = await ferry("convert @in/two.vcf --split --to vcf -o @cards").error
    #expect(said.contains("names were taken"))
    #expect(said.contains("2 older files beside them: 'Ann Abbot.vcf' and 'Ben Cole.vcf'"))
  }
}
