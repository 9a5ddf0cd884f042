import FerryStandard
import FerryZipKit
import TestSupport
import Testing

/// A table is plain text too, which must not get its rows past a filter, a merge or a split.
struct TableAsTextTests: ToolSuite {
  private static let table: String = "name,lat,lon\nOak,1,2\nElm,3,4\nElm,3,4\n"
  private static let inputs: [String] = ["in.csv", "in.tsv", "in.xlsx", "in.zip"]

  let scratch: Scratch

  init() async throws {
    scratch = try Scratch()
    _ = try scratch.write(Self.table, to: "in.csv")
    _ = try scratch.write(Self.table.replacing(",", with: "\t"), to: "in.tsv")
    try #require(await ferry("convert @in.csv -o @in.xlsx").status == 0)
    var archive = Data()
    let sink = ByteSink(push: { archive += $0 })
    let zip = ZipWriter(sink)
    let entry = try zip.entry(named: "in.csv")
    try entry.write(Self.table)
    try entry.close()
    try zip.finish()
    try sink.close()
    try archive.write(to: scratch["in.zip"])
  }

  @Test(arguments: inputs) func aFilterSeesEachRow(_ input: String) async throws {
    #expect(await ferry("convert @\(input) --where name!=Elm -o @out.txt").status == 0)
    #expect(try await names(in: "out.txt") == ["Oak"])
  }

  @Test(arguments: inputs) func rowsAreMerged(_ input: String) async throws {
    #expect(await ferry("convert @\(input) --unique -o @out.txt").status == 0)
    #expect(try await names(in: "out.txt") == ["Oak", "Elm"])
  }

  @Test(arguments: inputs) func eachRowGetsAFile(_ input: String) async throws {
    #expect(await ferry("convert @\(input) --split --to txt -o @parts").status == 0)
    #expect(try scratch.names(in: "parts").count == 3)
  }

  @Test(arguments: ["in.csv", "in.xlsx"]) func otherwiseATableStaysAsItIs(_ input: String) async throws {
    #expect(await ferry("convert @\(input) -o @out.txt").status == 0)
    let lines = try scratch.read("out.txt").trimmingPrefix("\u{FEFF}").split(whereSeparator: \.isNewline)
    #expect(lines == Self.table.split(separator: "\n"))
  }

  @Test func anArchiveGivesTheRecordsOfItsTables() async throws {
    #expect(await ferry("convert @in.zip -o @out.txt").status == 0)
    #expect(try await names(in: "out.txt") == ["Oak", "Elm", "Elm"])
  }
}
