@_spi(Plugins) import FerryKit

extension ContentType {
  /// A list of URLs, one on each line, as desktops exchange them.
  public static let uriList: ContentType = ContentType(
    "dev.ferry.uri-list", conformingTo: [.text], extensions: ["uris", "uri"], mimeTypes: ["text/uri-list"],
    displayName: "URI list")
}

extension Facet {
  /// The comment lines of a URI list.
  static let uriListComments: Facet = Facet("uri-list.comments", title: "comment lines")
}

extension Reader<URL> {
  static var uriList: Self {
    Reader(.uriList, keeps: [.link, .name, .coordinate]) { source, context, emit in
      try source.forEachLine(context) { line in
        guard let text = line.trimmed.nonBlank else { return }
        if text.hasPrefix("#") { return context.report(.dropped, .uriListComments, text.excerpt) }
        guard let url = URL(string: text), url.scheme != nil else {
          throw TransferError(.malformed, "'\(text.excerpt)' is not an absolute URL")
        }
        try emit(url)
      }
    }
  }
}

extension Writer<URL> {
  static var uriList: Self {
    Writer(.uriList, keeps: .everything) { sink, _ in RecordSink { try sink.write($0.absoluteString + "\r\n") } }
      .declining("its link is not an absolute URL") { $0.scheme == nil }
  }
}

extension Converter<URL, Gist> {
  /// A `geo:` URI is a position. Any other URL is a link, and one to a pin on a map is both.
  static var fromURL: Self {
    Converter(keeps: [.name, .coordinate, .link]) { url, _ in
      guard url.scheme?.asciiLowercased == "geo", let match = PositionMention.firstTwo(in: url.absoluteString).first
      else {
        guard let map = MapLink(url.absoluteString), !map.isRough else { return Gist(link: url) }
        return Gist(name: map.label, coordinate: map.position, link: url)
      }
      let coordinate = try? match.position.get()
      let isAllSaid = coordinate != nil && match.surplus == nil
      return Gist(name: match.label, coordinate: coordinate, link: isAllSaid ? nil : url)
    }
  }
}

extension Converter<Gist, URL> {
  /// The link, or else the position as a `geo:` URI.
  static var toURL: Self {
    Converter(keeps: Fidelity([.link]).risking(.coordinate)) { gist, context in
      if gist.link != nil && gist.coordinate != nil {
        context.report(.dropped, .coordinate, "the link was taken instead")
      }
      return gist.link ?? gist.coordinate.flatMap { URL(string: $0.geoURI) }
    }
    .declining("it has neither a link nor a position") { $0.link == nil && $0.coordinate == nil }
  }
}
