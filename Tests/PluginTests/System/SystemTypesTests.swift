import FerrySystemTypes
import Testing

struct SystemTypesTests {
  let scratch: Scratch
  let withDatabase: Resolver
  var types: TypeTree { withDatabase.types }

  init() throws {
    scratch = try Scratch()
    let files = [
      "shared/mime/globs2": "50:text/rust:*.rs\n50:image/x-raw:*.raw\n50:text/x-old:*.old\n50:text/x-cpp:*.C:cs\n"
        + "50:text/x-c:*.c:cs\n50:text/x-c:*.c\n50:text/x-make:makefile\n50:application/x-fits:*.gpx\nbroken\n"
        + "50:application/json:*.json\n",
      "shared/mime/magic": "MIME-Magic\0\n[60:image/x-deep]\n>0=\0\u{2}DP\n1>4=\0\u{1}A&\u{5F}+3\n[50:cut",
      "shared/mime/subclasses": "image/x-raw image/tiff\nimage/x-deep image/x-deep\n",
      "shared/mime/aliases": "text/x-rust text/rust\n", "shared/mime/types": "text/rust\ntext/plain\n",
      "shared/mime/text/rust.xml": "<mime-type><comment>Rust source code</comment></mime-type>",
      "own/mime/globs2": "0:text/x-old:__NOGLOBS__\n", "own/mime/XMLnamespaces": "urn:plan plan application/x-plan\n",
      "own/mime/magic": "MIME-Magic\0\n[40:application/xml]\n>0=\0\u{5}<?xml\n",
    ]
    for (name, text) in files {
      try FileManager.default.createDirectory(
        at: scratch[name].deletingLastPathComponent(), withIntermediateDirectories: true)
      try scratch.write(text, to: name)
    }
    let environment = ["XDG_DATA_HOME": scratch["own"].path, "XDG_DATA_DIRS": "/missing:" + scratch["shared"].path]
    withDatabase = try Resolver(plugins: Resolver.standardPlugins + [SystemTypesPlugin(environment: environment)])
  }

  @Test(
    arguments: [
      ("fn main() {}", "a.RS", "text/rust", ContentType.plainText), ("II*\0", "a.raw", "image/x-raw", .tiff),
      ("int a;", "a.C", "text/x-cpp", .text), ("int a;", "a.c", "text/x-c", .text),
      ("all:", "Makefile", "text/x-make", .text),
      ("DP\0\0\0a", nil, "image/x-deep", .image), ("DP\0\0\0b", nil, "application/octet-stream", .data),
      ("<?xml version='1.0'?><p:plan xmlns:p='urn:plan'/>", nil, "application/x-plan", .xml),
      ("words", "a.old", "text/plain;charset=utf-8", .plainText), (gpx(""), "a.gpx", "application/gpx+xml", .gpx),
      (gpx(""), "a.rs", "application/gpx+xml", .gpx),
    ] as [(String, String?, String, ContentType)])
  func findsAType(content: String, name: String?, mimeType: String, ancestor: ContentType) {
    let type = types.type(of: Data(content.utf8), fileName: name)
    #expect(type.preferredMIMEType == mimeType)
    #expect(type.conforms(to: ancestor))
  }

  @Test(
    arguments: [
      ("{\"a\": 1}", "Pipfile.lock", "text/plain", "application/json"),
      ("{\"a\": 1}", "download", "application/json", "application/json"),
      ("{\"a\": 1}", "a.json", "application/json", "application/json"),
      ("<?xml version='1.0'?><rules/>", "a.loc", "application/xml", "application/xml-loc"),
      (gpx(""), "a.lock", "application/gpx+xml", "application/gpx+xml"),
    ] as [(String, String, String, String)])
  func namesAFileAsTheDesktopDoes(content: String, name: String, customary: String, withoutDatabase: String) throws {
    try scratch.write(content, to: name)
    #expect(try withDatabase.customaryMIMEType(of: scratch[name]) == customary)
    #expect(try resolver.customaryMIMEType(of: scratch[name]) == withoutDatabase)
  }

  @Test func looksUpTagsAndTakesNoCodeForNotes() {
    let rust = types.type(extension: "rs")
    #expect(rust.displayName == "Rust source code")
    #expect(types.type(mimeType: "text/x-rust; charset=utf-8") == rust)
    #expect(!types.isProse(rust))
    #expect(types.type(extension: "nothing").isDynamic)
  }

  @Test func tellsDocumentsFromZipAndXMLWithoutADatabase() throws {
    func name(of data: some Sequence<UInt8>) -> String { resolver.types.type(of: Data(data)).displayName }
    #expect(name(of: try archive(of: ["[Content_Types].xml": "", "word/document.xml": ""])) == "Word document")
    #expect(name(of: try archive(of: ["xl/workbook.xml": "", "[Content_Types].xml": ""])) == "Excel workbook")
    #expect(
      name(of: ("PK\u{3}\u{4}" + String(repeating: "\0", count: 26) + "mimetypeapplication/epub+zip").utf8)
        == "EPUB book")
    #expect(name(of: "<!-- saved -->\n<HTML><body></body></HTML>".utf8) == "HTML page")
    #expect(name(of: try archive(of: ["word/document.xml": ""])) == "zip archive")
  }
}
