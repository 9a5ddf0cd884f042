import TestSupport
import Testing

struct TypeTests {
  let tree: TypeTree = .system

  @Test func conformsThroughEveryParent() {
    #expect(ContentType.svg.conforms(to: .image) && ContentType.svg.conforms(to: .text))
    #expect(ContentType.png.conforms(to: .png) && !ContentType.image.conforms(to: .png))
    #expect(ContentType.vCard.conforms(to: .contact) && !ContentType.vCard.conforms(to: .plainText))
    #expect(!ContentType.url.conforms(to: .text))
  }

  @Test func comparesWithoutASCIICaseOnly() {
    #expect(ContentType("PUBLIC.PNG") == .png)
    #expect(ContentType("PUBLIC.PNG").identifier == "PUBLIC.PNG")
    #expect(tree.type(extension: "\u{212A}ml").isDynamic)
  }

  @Test(arguments: [
    ("JPG", "public.jpeg"), (".txt", "public.plain-text"), ("plist", "com.apple.property-list"),
    ("text/plain; charset=\"UTF-8\"", "public.utf8-plain-text"), ("text/vcard;version=4.0", "public.vcard"),
    ("Public.Zip-Archive", "public.zip-archive"),
  ])
  func looksUpAnyName(name: String, identifier: String) {
    #expect(tree.type(named: name)?.identifier == identifier)
  }

  @Test(arguments: [
    ("rmd", "dyn.ah62d4rv4ge81e5pe"), ("3MF", "dyn.ah62d4rv4ge8xg5pg"),
    ("gitattributes", "dyn.ah62d4rv4ge80s4pyqf4hk6xmqm41k3px"),
  ])
  func makesApplesDynamicIdentifiers(tag: String, identifier: String) {
    #expect(tree.type(extension: tag).identifier == identifier)
    #expect(tree.type(identifier: identifier)?.extensions == [tag.lowercased()])
    #expect(tree.type(extension: tag).conforms(to: .data))
  }

  @Test func takesADynamicIdentifierForTheDeclaredTypeOfItsTag() {
    #expect(tree.type(identifier: "dyn.ah62d4rv4ge8043a") == .markdown)
  }

  @Test func findsATypeByItsAlias() throws {
    let recipe = ContentType(
      "org.example.recipe", conformingTo: [.json], extensions: ["json"], aliases: ["net.rival.recipe"])
    let tree = try TypeTree([recipe, ContentType("org.example.cake", conformingTo: [ContentType("net.rival.recipe")])])
    #expect(tree.type(identifier: "net.rival.Recipe") == recipe)
    #expect(tree.children(of: recipe).map(\.identifier) == ["org.example.cake"])
    #expect(tree.type(extension: "json") == .json)
  }

  @Test func refusesABadIdentifier() {
    let error = #expect(throws: TransferError.self) { try TypeTree([ContentType("org.example/x")]) }
    #expect(error?.description == "'org.example/x' is not a type identifier; use ASCII letters, digits, '-' and '.'")
  }

  @Test(
    arguments: [
      ("%PDF-1.7", "a.png", "com.adobe.pdf"), ("<?xml version='1.0'?><svg/>", "a.svg", "public.svg-image"),
      ("<?xml version='1.0'?><a/>", "a.txt", "public.xml"), ("{\"a\": 1}", nil, "public.json"),
      ("<3 this place", nil, "public.utf8-plain-text"), ("[47.6, 8.1]", "a", "public.utf8-plain-text"),
      ("a,b", "a.csv", "public.comma-separated-values-text"), ("hello", "a.png", "public.utf8-plain-text"),
      ("\0\u{1}\u{2}x", "a.txt", "public.data"), ("\0\u{1}\u{2}x", "a.mp3", "public.mp3"),
      ("<!DOCTYPE html><p>", "a.xml", "public.html"),
      ("name,Количество участников летнего похода\nAnn,1\nBo,2\n", nil, "public.comma-separated-values-text"),
    ] as [(String, String?, String)])
  func letsANameOnlyNarrowTheContent(content: String, name: String?, identifier: String) {
    #expect(tree.type(of: Data(content.utf8), fileName: name).identifier == identifier)
  }

  private func plist(exported: String, imported: String = "") -> Data {
    Data(
      """
      <?xml version="1.0"?><plist version="1.0"><dict>
      <key>UTExportedTypeDeclarations</key><array>\(exported)</array>
      <key>UTImportedTypeDeclarations</key><array>\(imported)</array></dict></plist>
      """.utf8)
  }

  private func entry(_ identifier: String, parent: String, tag: String = "x") -> String {
    """
    <dict><key>UTTypeIdentifier</key><string>\(identifier)</string>
    <key>UTTypeConformsTo</key><array><string>\(parent)</string></array>
    <key>UTTypeTagSpecification</key><dict><key>public.filename-extension</key><string>\(tag)</string></dict></dict>
    """
  }

  @Test func readsAnInfoPlist() throws {
    let data = plist(
      exported: entry("a.cake", parent: "a.recipe", tag: "cake")
        + entry("a.recipe", parent: "public.json", tag: "recipe"),
      imported: entry("a.recipe", parent: "public.png") + entry("public.png", parent: "public.text"))
    let types = try ContentType.declared(inInfoPlist: data)
    #expect(types.map(\.extensions) == [["cake"], ["recipe"]])
    #expect(types[0].conforms(to: .text))
    #expect(try Resolver(types: types).types.type(of: Data("{\"a\":1}".utf8), fileName: "x.cake") == types[0])
  }

  @Test func refusesACircleInAnInfoPlist() {
    let data = plist(exported: entry("a.a", parent: "a.b") + entry("a.b", parent: "a.a"))
    let error = #expect(throws: TransferError.self) { try ContentType.declared(inInfoPlist: data) }
    #expect(error?.description == "these types conform to themselves: a.a, a.b")
  }
}
