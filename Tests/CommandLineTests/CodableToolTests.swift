import FerryKit
import FerryStandard
import TestSupport
import Testing

private struct Recipe: Codable, CodableRecord {
  var title: String
  var minutes: Int
}

private struct Customer: Codable, CodableRecord {
  var name: String
  var email: String
  var tier: Int?
}

/// A tool that is given nothing but two `Codable` types.
struct CodableToolTests: ToolSuite {
  let scratch: Scratch
  private let plugins: [any Plugin] = [
    AdHocPlugin { registry in
      registry.add(Recipe.self)
      registry.add(Customer.self)
    }
  ]

  init() throws {
    scratch = try Scratch()
    try scratch.write("title,minutes\nSoup,25\nStew,90\n", to: "book.csv")
  }

  @Test func infoCountsTheRecords() async {
    let result = await ferry("info @book.csv", adding: plugins)
    #expect(result.output.contains("2 recipes"))
    #expect(result.output.contains("minutes"))
  }

  @Test(arguments: ["json", "ndjson", "tsv"]) func whereVerifyAndDiffWork(_ type: String) async {
    let line = "convert @book.csv --where minutes<60 --verify --strict -o @quick.\(type)"
    #expect(await ferry(line, adding: plugins).status == 0)
    let diff = await ferry("diff @book.csv @quick.\(type)", adding: plugins)
    #expect(diff.status == 3)
    #expect(diff.output.contains("'Stew' is missing"))
    #expect(!diff.output.contains("Soup"))
  }

  @Test func otherFilesGoTheirOwnWay() async throws {
    try scratch.write("Name,Phone,Birthday\nAna Ruiz,555 0100,1980-02-03\n", to: "people.csv")
    try scratch.write(
      #"{"type":"Feature","properties":{"title":"Hut"},"geometry":{"type":"Point","coordinates":[2,1]}}"#,
      to: "hut.json")
    #expect(await ferry("convert @people.csv --strict -o @people.tsv", adding: plugins).status == 0)
    #expect(await ferry("convert @hut.json --strict -o @hut.csv", adding: plugins).status == 0)
    #expect(try await names(in: "people.tsv") + names(in: "hut.csv") == ["Ana Ruiz", "Hut"])
  }

  @Test func aTableOfContactsCanBeAskedForAsOnesOwnType() async throws {
    let table = try Resolver.standard.item(data: Data("Name,Email\nAna,ana@example.org\n".utf8), fileName: "c.csv")
    #expect(try await Resolver.standard.loadAll(Customer.self, from: table).value.map(\.email) == ["ana@example.org"])
  }
}
