@_spi(Plugins) import FerryBasics

// Documents that would otherwise pass for the zip archives and the XML that they are made of.
extension Detector {
  static let packagedDocuments: Detector = Detector([.wordDocument, .excelWorkbook, .epub]) { sample in
    guard sample.bytes.starts(with: "PK\u{3}\u{4}".utf8) else { return nil }
    // An EPUB's first entry is stored, so that its name and its content stand together.
    if sample.bytes.prefix(128).containsBytes(of: "mimetypeapplication/epub+zip") { return .epub }
    // The archive's directory, with every name, is at its end.
    let directory = try Array(sample.contents().suffix(Sample.size))
    guard directory.containsBytes(of: "[Content_Types].xml") else { return nil }
    if directory.containsBytes(of: "word/document") { return .wordDocument }
    return directory.containsBytes(of: "xl/workbook") ? .excelWorkbook : nil
  }

  static let webPages: Detector = Detector([.html, .xhtml]) { sample in
    var rest = sample.text.drop(while: \.isBlank)
    let isXML = rest.starts(with: "<?xml".utf8)
    while let ending = [("<?", "?>"), ("<!--", "-->")].first(where: { rest.starts(with: $0.0.utf8) })?.1 {
      guard let end = rest.firstRange(of: ending.utf8)?.upperBound else { return nil }
      rest = rest[end...].drop(while: \.isBlank)
    }
    let start = String(decoding: rest.prefix(32).filter { !$0.isBlank }, as: UTF8.self).asciiLowercased
    guard ["<!doctypehtml", "<html", "<head>", "<body"].contains(where: start.hasPrefix) else { return nil }
    return isXML ? .xhtml : .html
  }
}
