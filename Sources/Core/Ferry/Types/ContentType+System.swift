import FerryBasics

extension ContentType {
  /// The types of ``TypeTree/system``, with the identifiers, parents and tags that Apple's systems give them.
  static let system: [ContentType] = (common + rare).flatMap(\.lineage).withoutRepeats

  private static let common: [ContentType] = [
    .item, .content, .data, .directory, .folder, .url, .fileURL, .text, .plainText, .utf8PlainText, .utf16PlainText,
    .commaSeparatedText, .tabSeparatedText, .rtf, .html, .xml, .json, .yaml, .propertyList, .binaryPropertyList, .pdf,
    .image, .jpeg, .png, .tiff, .gif, .svg, .movie, .audio, .archive, .zip, .gzip, .contact, .vCard, .markdown,
  ]

  private static let rare: [ContentType] = [
    ContentType("com.apple.bundle", conformingTo: [.directory]),
    ContentType("public.symlink", conformingTo: [.item, .resolvable]),
    ContentType("public.database"),
    ContentType("public.presentation", conformingTo: [.compositeContent]),
    ContentType("public.url-name", conformingTo: [.data]),
    ContentType("public.utf16-external-plain-text", conformingTo: [.plainText]),
    ContentType("public.utf8-tab-separated-values-text", conformingTo: [.tabSeparatedText, .utf8PlainText]),
    ContentType("com.apple.rtfd", conformingTo: [.packageDirectory, .compositeContent], extensions: ["rtfd"]),
    ContentType("com.apple.flat-rtfd", conformingTo: [.data, .compositeContent]),
    .xhtml, .epub, .wordDocument, .excelWorkbook,
    ContentType("public.ndjson", conformingTo: [.text], extensions: ["ndjson"], mimeTypes: ["application/x-ndjson"]),
    ContentType("public.css", conformingTo: [.text], extensions: ["css"], mimeTypes: ["text/css"]),
    ContentType("com.apple.log", conformingTo: [.plainText, .log], extensions: ["log"]),
    ContentType("public.swift-source", conformingTo: [.sourceCode], extensions: ["swift"]),
    ContentType("public.shell-script", conformingTo: [.script], extensions: ["sh"]),
    ContentType(
      "com.netscape.javascript-source", conformingTo: [.script, .executable],
      extensions: ["js", "jscript", "javascript", "mjs"], mimeTypes: ["text/javascript"]),
    ContentType("com.apple.xml-property-list", conformingTo: [.xml, .propertyList], extensions: ["plist"]),

    ContentType("com.microsoft.bmp", conformingTo: [.image], extensions: ["bmp", "dib"], mimeTypes: ["image/bmp"]),
    ContentType(
      "com.microsoft.ico", conformingTo: [.image], extensions: ["ico"], mimeTypes: ["image/vnd.microsoft.icon"]),
    ContentType("org.webmproject.webp", conformingTo: [.image], extensions: ["webp"], mimeTypes: ["image/webp"]),
    ContentType("public.heif", conformingTo: [.heifStandard], extensions: ["heif", "hif"], mimeTypes: ["image/heif"]),
    ContentType("public.heic", conformingTo: [.heifStandard], extensions: ["heic"], mimeTypes: ["image/heic"]),
    ContentType("public.video", conformingTo: [.movie]),
    ContentType(
      "public.mpeg-4", conformingTo: [.movie], extensions: ["mp4", "mpg4"], mimeTypes: ["video/mp4", "video/mp4v-es"]),
    ContentType(
      "com.apple.quicktime-movie", conformingTo: [.movie], extensions: ["mov", "qt"], mimeTypes: ["video/quicktime"]),
    ContentType(
      "public.mp3", conformingTo: [.audio], extensions: ["mp3", "mpga"],
      mimeTypes: [
        "audio/mpeg", "audio/mpeg3", "audio/mpg", "audio/mp3", "audio/x-mpeg", "audio/x-mpeg3", "audio/x-mpg",
        "audio/x-mp3",
      ]),
    ContentType(
      "com.microsoft.waveform-audio", conformingTo: [.audio], extensions: ["wav", "wave", "bwf"],
      mimeTypes: ["audio/vnd.wave", "audio/wav", "audio/wave", "audio/x-wav"]),
    ContentType("org.gnu.gnu-zip-tar-archive", conformingTo: [.gzip], extensions: ["tgz"]),
    ContentType(
      "public.tar-archive", conformingTo: [.gnuTarArchive], extensions: ["tar"],
      mimeTypes: ["application/x-tar", "application/tar"]),
    ContentType(
      "public.bzip2-archive", conformingTo: [.data, .archive], extensions: ["bz2", "bz"],
      mimeTypes: [
        "application/x-bzip2", "application/x-bzip", "application/bzip2", "application/bzip", "application/x-bz2",
      ]),
    ContentType(
      "org.tukaani.xz-archive", conformingTo: [.data, .archive], extensions: ["xz"], mimeTypes: ["application/x-xz"]),
    ContentType(
      "org.7-zip.7-zip-archive", conformingTo: [.data, .archive], extensions: ["7z"],
      mimeTypes: ["application/x-7z-compressed"]),
    ContentType("public.to-do-item"),
    .iCalendar, .vCalendar, .directoryData,
    ContentType("public.email-message", conformingTo: [.message]),
    ContentType(
      "com.google.earth.kml", conformingTo: [.xml], extensions: ["kml"],
      mimeTypes: ["application/vnd.google-earth.kml+xml"], displayName: "KML file"),
    ContentType(
      "com.google.earth.kmz", conformingTo: [.zip], extensions: ["kmz"],
      mimeTypes: ["application/vnd.google-earth.kmz"], displayName: "KMZ archive"
    ),
    ContentType(
      "public.geojson", conformingTo: [.json], extensions: ["geojson"],
      mimeTypes: ["application/geo+json", "application/vnd.geo+json"], displayName: "GeoJSON file"),
  ]

  static let xhtml: ContentType = ContentType(
    "public.xhtml", conformingTo: [.xml], extensions: ["xhtml", "xhtm", "xht"], mimeTypes: ["application/xhtml+xml"],
    displayName: "XHTML page")
  static let epub: ContentType = ContentType(
    "org.idpf.epub-container", conformingTo: [.data, .compositeContent], extensions: ["epub"],
    mimeTypes: ["application/epub+zip"], displayName: "EPUB book")
  static let wordDocument: ContentType = ContentType(
    "org.openxmlformats.wordprocessingml.document", conformingTo: [.openxml, .compositeContent], extensions: ["docx"],
    mimeTypes: ["application/vnd.openxmlformats-officedocument.wordprocessingml.document"], displayName: "Word document"
  )
  static let excelWorkbook: ContentType = ContentType(
    "org.openxmlformats.spreadsheetml.sheet", conformingTo: [.openxml, .compositeContent, .spreadsheet],
    extensions: ["xlsx"], mimeTypes: ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
    displayName: "Excel workbook")
  static let compositeContent: ContentType = ContentType("public.composite-content", conformingTo: [.content])
  static let packageDirectory: ContentType = ContentType("com.apple.package", conformingTo: [.directory])
  static let resolvable: ContentType = ContentType("com.apple.resolvable")
  static let executable: ContentType = ContentType("public.executable")
  static let spreadsheet: ContentType = ContentType("public.spreadsheet", conformingTo: [.content])
  static let delimitedValuesText: ContentType = ContentType("public.delimited-values-text", conformingTo: [.text])
  static let log: ContentType = ContentType("public.log", conformingTo: [.item])
  static let sourceCode: ContentType = ContentType("public.source-code", conformingTo: [.plainText])
  static let script: ContentType = ContentType("public.script", conformingTo: [.sourceCode])
  static let openxml: ContentType = ContentType("org.openxmlformats.openxml", conformingTo: [.data])
  static let heifStandard: ContentType = ContentType("public.heif-standard", conformingTo: [.image])
  static let audiovisualContent: ContentType = ContentType(
    "public.audiovisual-content", conformingTo: [.data, .content])
  static let pkwareZip: ContentType = ContentType("com.pkware.zip-archive", conformingTo: [.data, .archive])
  static let gnuTarArchive: ContentType = ContentType(
    "org.gnu.gnu-tar-archive", conformingTo: [.data, .archive], extensions: ["gtar"], mimeTypes: ["application/x-gtar"])
  static let calendarEvent: ContentType = ContentType("public.calendar-event")
  static let message: ContentType = ContentType("public.message")
  static let iCalendar: ContentType = ContentType(
    "com.apple.ical.ics", conformingTo: [.text, .item, .calendarEvent], extensions: ["ics"],
    mimeTypes: ["text/calendar"], displayName: "calendar")
  static let vCalendar: ContentType = ContentType(
    "com.apple.ical.vcs", conformingTo: [.text, .item, .calendarEvent], extensions: ["vcs", "vcal"],
    mimeTypes: ["text/x-vcalendar"], displayName: "vCalendar 1.0 file")
  static let directoryData: ContentType = ContentType(
    "dev.ferry.ldif", conformingTo: [.plainText], extensions: ["ldif", "ldi"], mimeTypes: ["text/x-ldif"],
    displayName: "LDIF file")

  /// Whether text of this type is as people type it: plain, and in no syntax that the system knows.
  @_spi(Plugins) public var isProse: Bool {
    conforms(to: .plainText) && ![.delimitedValuesText, .sourceCode, .directoryData].contains(where: conforms(to:))
  }
}
