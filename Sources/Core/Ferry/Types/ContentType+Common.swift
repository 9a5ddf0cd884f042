@_spi(Plugins) import FerryBasics

extension ContentType {
  /// The root of everything that can be stored or sent.
  public static let item: ContentType = ContentType("public.item")
  /// The root of everything that a person can view.
  public static let content: ContentType = ContentType("public.content")
  /// Any bytes.
  public static let data: ContentType = ContentType(
    "public.data", conformingTo: [.item], mimeTypes: ["application/octet-stream"])
  /// A directory of any kind.
  public static let directory: ContentType = ContentType("public.directory", conformingTo: [.item])
  /// A directory that a person can browse.
  public static let folder: ContentType = ContentType("public.folder", conformingTo: [.directory])
  /// A URL.
  public static let url: ContentType = ContentType(
    "public.url", conformingTo: [.data], shortName: "url", displayName: "URL")
  /// A URL of a local file.
  public static let fileURL: ContentType = ContentType("public.file-url", conformingTo: [.url], displayName: "file URL")
  /// Text of any kind, also with markup.
  public static let text: ContentType = ContentType("public.text", conformingTo: [.data, .content])
  /// Text without markup, in any encoding.
  public static let plainText: ContentType = ContentType(
    "public.plain-text", conformingTo: [.text], extensions: ["txt", "text"], mimeTypes: ["text/plain"],
    displayName: "plain text")
  /// Plain text in UTF-8.
  public static let utf8PlainText: ContentType = ContentType(
    "public.utf8-plain-text", conformingTo: [.plainText], mimeTypes: ["text/plain;charset=utf-8"],
    displayName: "UTF-8 text")
  /// Plain text in UTF-16.
  public static let utf16PlainText: ContentType = ContentType(
    "public.utf16-plain-text", conformingTo: [.plainText], mimeTypes: ["text/plain;charset=utf-16"],
    displayName: "UTF-16 text")
  /// Comma-separated values.
  public static let commaSeparatedText: ContentType = ContentType(
    "public.comma-separated-values-text", conformingTo: [.plainText, .delimitedValuesText], extensions: ["csv"],
    mimeTypes: ["text/csv", "text/comma-separated-values"], displayName: "CSV table")
  /// Tab-separated values.
  public static let tabSeparatedText: ContentType = ContentType(
    "public.tab-separated-values-text", conformingTo: [.plainText, .delimitedValuesText], extensions: ["tsv"],
    mimeTypes: ["text/tab-separated-values"], displayName: "TSV table")
  /// Rich Text Format.
  public static let rtf: ContentType = ContentType(
    "public.rtf", conformingTo: [.text], extensions: ["rtf"], mimeTypes: ["text/rtf"], displayName: "RTF document")
  /// HTML.
  public static let html: ContentType = ContentType(
    "public.html", conformingTo: [.text], extensions: ["html", "htm", "shtml", "shtm"], mimeTypes: ["text/html"],
    displayName: "HTML page")
  /// XML.
  public static let xml: ContentType = ContentType(
    "public.xml", conformingTo: [.text], extensions: ["xml"], mimeTypes: ["application/xml", "text/xml"],
    displayName: "XML document")
  /// JSON.
  public static let json: ContentType = ContentType(
    "public.json", conformingTo: [.text], extensions: ["json"], mimeTypes: ["application/json"],
    displayName: "JSON document")
  /// YAML.
  public static let yaml: ContentType = ContentType(
    "public.yaml", conformingTo: [.text], extensions: ["yml", "yaml"], mimeTypes: ["application/x-yaml"],
    displayName: "YAML document")
  /// A property list in any form.
  public static let propertyList: ContentType = ContentType(
    "com.apple.property-list", conformingTo: [.data], extensions: ["plist"], displayName: "property list")
  /// A binary property list.
  public static let binaryPropertyList: ContentType = ContentType(
    "com.apple.binary-property-list", conformingTo: [.propertyList], extensions: ["plist"],
    displayName: "binary property list")
  /// PDF.
  public static let pdf: ContentType = ContentType(
    "com.adobe.pdf", conformingTo: [.data, .compositeContent], extensions: ["pdf"], mimeTypes: ["application/pdf"],
    displayName: "PDF document")
  /// An image of any kind.
  public static let image: ContentType = ContentType(
    "public.image", conformingTo: [.data, .content], displayName: "image")
  /// A JPEG image.
  public static let jpeg: ContentType = ContentType(
    "public.jpeg", conformingTo: [.image], extensions: ["jpeg", "jpg", "jpe"], mimeTypes: ["image/jpeg", "image/jpg"],
    displayName: "JPEG image")
  /// A PNG image.
  public static let png: ContentType = ContentType(
    "public.png", conformingTo: [.image], extensions: ["png"], mimeTypes: ["image/png"], displayName: "PNG image")
  /// A TIFF image.
  public static let tiff: ContentType = ContentType(
    "public.tiff", conformingTo: [.image], extensions: ["tiff", "tif"], mimeTypes: ["image/tiff"],
    displayName: "TIFF image")
  /// A GIF image.
  public static let gif: ContentType = ContentType(
    "com.compuserve.gif", conformingTo: [.image], extensions: ["gif"], mimeTypes: ["image/gif"],
    displayName: "GIF image")
  /// An SVG image.
  public static let svg: ContentType = ContentType(
    "public.svg-image", conformingTo: [.image, .xml], extensions: ["svg", "svgz"], mimeTypes: ["image/svg+xml"],
    displayName: "SVG image")
  /// A movie of any kind.
  public static let movie: ContentType = ContentType("public.movie", conformingTo: [.audiovisualContent])
  /// Sound of any kind.
  public static let audio: ContentType = ContentType("public.audio", conformingTo: [.audiovisualContent])
  /// The root of everything that bundles or compresses.
  public static let archive: ContentType = ContentType("public.archive")
  /// A zip archive.
  public static let zip: ContentType = ContentType(
    "public.zip-archive", conformingTo: [.pkwareZip], extensions: ["zip"],
    mimeTypes: ["application/zip", "application/x-zip-compressed"], displayName: "zip archive")
  /// Data compressed with gzip.
  public static let gzip: ContentType = ContentType(
    "org.gnu.gnu-zip-archive", conformingTo: [.data, .archive], extensions: ["gz", "gzip"],
    mimeTypes: ["application/x-gzip", "application/gzip"], displayName: "gzip file")
  /// The root of everything that describes a person or a company.
  public static let contact: ContentType = ContentType("public.contact")
  /// A vCard of any version.
  public static let vCard: ContentType = ContentType(
    "public.vcard", conformingTo: [.text, .contact], extensions: ["vcf", "vcard"],
    mimeTypes: ["text/vcard", "text/directory", "text/x-vcard"], displayName: "vCard file")
  /// Markdown.
  public static let markdown: ContentType = ContentType(
    "net.daringfireball.markdown", conformingTo: [.plainText], extensions: ["md", "markdown"],
    mimeTypes: ["text/markdown", "text/x-markdown"], displayName: "Markdown text")
}
