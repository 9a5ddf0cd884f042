import FerryKit
import FerryTesting
import TestSupport
import Testing

/// A plugin lists each value once, in its record's fields.
struct SaidOnceTests {
  private struct Tree: FacetedRecord, Equatable {
    var name: String
    var height: Double?
    var planter: String?

    var fields: [RecordField] {
      var fields = Gist(name: name).fields
      fields.add("height", Facet("tree.height"), number: height)
      return fields
    }
  }

  private static let trees: ContentType = ContentType("test.trees", conformingTo: [.text], extensions: ["trees"])

  private let plugin: AdHocPlugin = AdHocPlugin { registry in
    registry.add(Converter(keeps: [.name]) { (tree: Tree) in Gist(name: tree.name) })
    registry.add(
      Reader<Tree>(trees, keeps: .everything) { source, context, emit in
        let rest = RecordRest(under: Facet("tree.other"))
        try source.forEachLine(context) { line in
          var row = RowClaims(line.split(separator: "|").map(String.init))
          let tree = Tree(name: row.take(0) ?? "")
          row.leave(in: rest, under: ["name", "age"])
          try emit(tree)
        }
      })
  }

  @Test func facetsFollowFromFields() async throws {
    let own = try Resolver(plugins: Resolver.standardPlugins + [plugin])
    #expect(
      try await own.data(from: ItemProvider(Tree(name: "Oak", height: 3)), as: .vCard).report.brief == [
        "dropped tree.height 1"
      ])
    #expect(try await own.data(from: ItemProvider(Tree(name: "Oak")), as: .vCard).report.brief == [])
  }

  @Test func aRestThatItsReaderForgetsIsReported() async throws {
    let own = try Resolver(plugins: [plugin])
    let loaded = try await own.loadAll(Tree.self, from: own.item(data: Data("Oak|300\n".utf8), fileName: "a.trees"))
    #expect(loaded.report[.dropped, Facet("tree.other")]?.fields == ["age"])
  }

  @Test func aStoredPropertyInNoFieldIsAFinding() {
    func findings(_ tree: Tree) -> [String] {
      plugin.check(samples: [tree]).filter { $0.promise == .declarations }.map(\.message)
    }
    #expect(findings(Tree(name: "Oak", height: 3)) == [])
    #expect(
      findings(Tree(name: "Oak", planter: "Ann")) == [
        "with sample 1, 'planter' is in none of the record's fields, so its loss could not be reported"
      ])
  }
}
