import TestSupport

extension ContentType {
  static let recipe: ContentType = ContentType("org.example.recipe", conformingTo: [.json], extensions: ["recipe"])
}

extension Facet {
  static let steps: Facet = Facet("recipe.steps")
}

/// A type that travels without a plugin.
struct Recipe: Codable, Hashable, FacetedRecord, ItemReading, ItemWriting {
  var title: String
  var steps: [String] = []
  var photo: Data?

  static let soup: Recipe = Recipe(title: "Soup", steps: ["Boil"])
  static let json: Data = Data(#"{"steps":["Boil"],"title":"Soup"}"#.utf8)

  static let possibleFacets: Set<Facet> = [.name, .steps, .image]
  var facets: Set<Facet> { Set(holding: [.name: true, .steps: !steps.isEmpty, .image: photo != nil]) }
  var recordName: String? { title }

  static var readers: [Reader<Recipe>] {
    [
      Reader(.utf8PlainText, keeps: [.name]) { Recipe(title: $0.text) },
      Reader(.png, keeps: Fidelity([.image]).inventing(.name)) { Recipe(title: "Untitled", photo: $0) },
      .json(.recipe),
    ]
  }

  static var writers: [Writer<Recipe>] {
    [
      Writer(.utf8PlainText, keeps: [.name]) { Data($0.title.utf8) },
      Writer(.png, keeps: Fidelity([.image]).requiring(.image)) { $0.photo ?? Data() },
      .json(.recipe),
    ]
  }
}
