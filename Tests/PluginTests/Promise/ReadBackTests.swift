import Foundation
import Testing

/// What Ferry makes of a damaged file is itself whole.
struct ReadBackTests {
  private func salvaged(_ text: String, named name: String, as target: String) async throws -> Loaded<Data> {
    var options = TransferOptions(rewrites: true)
    options.salvages = true
    let type = try #require(resolver.types.type(named: target))
    return try await resolver.data(from: item(text, name: name), as: type, options: options)
  }

  @Test(arguments: [
    (" stray\ndn: cn=Ann\ncn: Ann\n", "dn: cn=Ann\ncn: Ann\n\n"),
    (" stray\n more\ndn: cn=Ann\ncn: Ann\n", "dn: cn=Ann\ncn: Ann\n\n"),
    ("dn: cn=Ann\ncn: Ann\n\n stray\ndn: cn=Bo\ncn: Bo\n", "dn: cn=Ann\ncn: Ann\n\ndn: cn=Bo\ncn: Bo\n\n"),
    ("dn: cn=Ann\ncn: Ann\n\nversion:\n  1\ndn: cn=Bo\ncn: Bo\n", "dn: cn=Ann\ncn: Ann\n\ndn: cn=Bo\ncn: Bo\n\n"),
  ])
  func aRewriteOfLDIFHasNoLineThatContinuesNothing(_ text: String, expected: String) async throws {
    #expect(try await salvaged(text, named: "a.ldif", as: "ldif").value.text == expected)
  }

  @Test(arguments: [
    ("lat,lon,\"note,x\"y\n1,2,a\n3,4,b\n", "gpx"), ("lat,lon,\"note,x\"y\n1,2,a\n3,4,b\n", "csv"),
    ("Name,Phone,\"note,x\"y\nAnn,555 0100,a\nBo,555 0101,b\n", "vcf"),
  ])
  func noRowTakesThePlaceOfADamagedHeader(_ text: String, target: String) async throws {
    let error = await #expect(throws: TransferError.self) { try await salvaged(text, named: "a.csv", as: target) }
    #expect(error?.message == "a stray quotation mark in the header swallows the cells after it")
  }

  @Test func aDamagedTitleLeavesTheHeaderInItsPlace() async throws {
    let output = try await salvaged("\"Trip, day\"1\nname,lat,lon\nHut,1,2\n", named: "a.csv", as: "gpx")
    #expect(output.value.text.contains("<name>Hut</name>"))
  }

  @Test(arguments: [
    ("Name;Phone;Notes\nAnn;555 0100;a, b, c\nBo;d, e, f\nCy;g, h, i\n", "Name,Phone,Notes"),
    ("name|lat|lon\nA, B, C, D|1|2\nE, F, G, H|3|4|x\nI, J, K, L|5|6|y\n", "name,lat,lon"),
    ("Room, floor;Phone;Email;Notes\n1, 2;555 0100\n3, 4;555 0101;a@b.org\n", "\"Room, floor\",Phone,Email,Notes"),
  ])
  func aWorkbookHasTheColumnsThatItsTableIsReadWith(_ text: String, header: String) async throws {
    let workbook = try await salvaged(text, named: "a.csv", as: "xlsx").value
    let table = try await convert(resolver.item(data: workbook), to: .commaSeparatedText)
    #expect(table.text.trimmingPrefix("\u{FEFF}").hasPrefix(header))
  }

  @Test func aSheetFullOfControlCharactersIsStillATable() async throws {
    let text = "Phone\n555 0100" + String(repeating: "\u{19}", count: 20) + "\n"
    let type = try #require(resolver.types.type(named: "xlsx"))
    let workbook = try await convert(ItemProvider(data: Data(text.utf8), type: .commaSeparatedText), to: type).data
    #expect(try await convert(resolver.item(data: workbook), to: .vCard).text.contains("TEL:555 0100"))
  }

  @Test(arguments: ["\n,,\n", "Name,Phone,\"Notes"]) func noWorkbookIsMadeOfNothing(_ text: String) async throws {
    let error = await #expect(throws: TransferError.self) { try await salvaged(text, named: "a.csv", as: "xlsx") }
    #expect(error?.message == "the table is empty")
  }

  @Test func aSequenceOfNoFeaturesReadsBack() async throws {
    let type = try #require(resolver.types.type(named: "geojsonl"))
    let output = try await convert(item(#"{"type":"FeatureCollection","features":[]}"#), to: type)
    #expect(try await resolver.loadAll(Gist.self, from: ItemProvider(data: output.data, type: type)).value == [])
  }

  @Test(arguments: [#""type":"Featur","#, "", #""type":"Feature","features":[1],"#])
  func eachLineOfASequenceIsAFeature(_ members: String) async throws {
    let feature = #"{\#(members)"geometry":{"type":"Point","coordinates":[8,47]}}"#
    let collection = #"{"type":"FeatureCollection","features":[\#(feature)]}"#
    let output = try await salvaged(collection, named: "a.geojson", as: "geojsonl")
    #expect(output.value.text == #"{"type":"Feature","geometry":{"type":"Point","coordinates":[8,47]}}"# + "\n")
    #expect(output.report.losses.count == 1)
  }
}
