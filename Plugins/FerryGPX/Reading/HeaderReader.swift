import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Gathers what a document says of itself, and works out its version.
struct HeaderReader {
  /// What has not been emitted yet.
  var pending: GPX.Header = GPX.Header()
  /// Whether `pending` must be emitted even if it holds no facet.
  private var isNews: Bool = true
  private var hasEmitted: Bool = false
  private var version: GPX.Version?
  private var mixesVersions: Bool = false

  init() {}

  init(root: Markup.Element, namespace: String, context: HandlerContext, line: Int) {
    let stated = root[attribute: "version"]
    version = GPX.Version(namespace: namespace, attribute: stated)
    let taken = version.map { "GPX \($0.rawValue)" } ?? "the version that its elements fit"
    if namespace != version?.namespace {
      let found = namespace.isEmpty ? "no namespace" : "the namespace '\(namespace.excerpt)'"
      context.report(.repaired, .xmlNamespace, "the file has \(found), and was taken as \(taken)", line: line)
    } else if stated != version?.rawValue {
      let found = stated.map { "the version '\($0.excerpt)'" } ?? "no version"
      context.report(.repaired, .xmlNamespace, "the file has \(found), and was taken as \(taken)", line: line)
    }
    let location = Markup.Name("schemaLocation", namespace: Markup.schemaInstance)
    let words = root[attribute: location]?.split(whereSeparator: \.isWhitespace).map(String.init) ?? []
    pending.creator = root[attribute: "creator"]
    pending.declarations = root.attributes.filter(\.name.isDeclaration)
    pending.schemaLocations = stride(from: 1, to: words.count, by: 2).map { [words[$0 - 1], words[$0]] }
      .filter { $0[0] != namespace && GPX.Version(namespace: $0[0], attribute: nil) == nil }
    pending.extras.attributes = root.attributes(besides: ["version", "creator", location])
  }

  /// Takes a child of the root, unless it is no metadata.
  mutating func take(_ element: Markup.Element, as field: Field, _ values: ValueReader) -> Bool {
    if field == .metadata {
      values.add(metadata: element, to: &pending.metadata)
    } else if !values.add(element, as: field, to: &pending.metadata) {
      return false
    }
    if field == .metadata || field == .link { saw(.gpx11, matters: true) } else { saw(.gpx10) }
    if pending.metadata.links.count > 1 { saw(.gpx11, matters: true) }
    return true
  }

  /// Notes an element that only one version has. If it `matters`, the other version cannot say the same.
  mutating func saw(_ evidence: GPX.Version, matters: Bool = false) {
    if version == nil {
      version = evidence
      isNews = true
    } else if matters && version != evidence && !mixesVersions {
      mixesVersions = true
      isNews = true
    }
  }

  /// The header to emit before the next record, if there is anything new.
  mutating func take() -> GPX.Header? {
    guard isNews || pending != GPX.Header() else { return nil }
    defer {
      pending = GPX.Header()
      isNews = false
      hasEmitted = true
    }
    pending.isSupplement = hasEmitted
    pending.version = version
    pending.mixesVersions = mixesVersions
    return pending
  }
}
