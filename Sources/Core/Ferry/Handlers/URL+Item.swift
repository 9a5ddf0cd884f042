import FerryBasics

extension URL: ItemReading, ItemWriting, FacetedRecord {
  /// Reads an absolute URL from its UTF-8 spelling.
  public static var readers: [Reader<URL>] {
    [
      Reader(.url, keeps: .everything) { data in
        let text = String(decoding: data, as: UTF8.self).trimmed
        guard let url = URL(string: text), url.scheme != nil else {
          throw TransferError(.malformed, "'\(text.excerpt)' is not an absolute URL")
        }
        return url
      }
    ]
  }

  /// Write the absolute URL in UTF-8. Every resolver also offers a URL as plain text.
  public static var writers: [Writer<URL>] {
    [
      Writer(.url, keeps: .everything) { Data($0.absoluteString.utf8) },
      Writer(.fileURL, keeps: .everything) { Data($0.absoluteString.utf8) }
        .declining("it is not a file URL") { !$0.isFileURL },
    ]
  }

  /// Only ``Facet/link``.
  public static var possibleFacets: Set<Facet> { [.link] }
  /// Only ``Facet/link``.
  public var facets: Set<Facet> { [.link] }
}
