import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Walks an element's children, setting aside the extensions and comments that any element may have.
struct ElementReader: ~Copyable {
  /// What a name of the file means.
  enum Meaning: Equatable {
    case notLookedUp, foreign, latitude, longitude
    case field(Field)
  }

  var xml: XMLReader
  var header: HeaderReader = HeaderReader()
  let valueReader: ValueReader
  private let context: HandlerContext
  /// By the numbers of the names, so that each is compared as text only once.
  private var meanings: [Meaning] = []

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    xml = try XMLReader(source, as: .gpx, context)
    self.context = context
    valueReader = ValueReader(context: context)
  }

  /// Reads values, and reports what it mends at the line of the latest start tag.
  var values: ValueReader {
    valueReader.line = xml.line
    return valueReader
  }

  /// Moves to the start tag of the open element's next GPX child, or returns `nil` at its end.
  mutating func nextChild(
    _ content: inout Content, _ extensions: inout MarkupBuilder, _ remarks: inout [Markup.Node]
  ) throws -> Field? {
    while try xml.nextElement(passing: { Self.setAside($0, &extensions, &remarks) }) {
      switch known(xml.nameNumber) ?? lookUpElement() {
      case .field(.extensions):
        header.saw(.gpx11)
        if xml.attributeCount > 0, !xml.startTag.isPlain { content.extras.originals[.extensions] = xml.startTag }
        try xml.readContent(into: &extensions)
      case .field(let field):
        return field
      default:
        header.saw(.gpx10)
        try xml.readElement(into: &extensions)
      }
    }
    return nil
  }

  /// Reads a field to its end. If there is more to it than text, that is kept in `content`.
  mutating func value(as field: Field, _ content: inout Content) throws -> String? {
    if let text = try xml.readPlainText(trimmed: !field.isFreeText) { return values.value(of: field, text) }
    let element = try xml.readElement()
    if !element.isPlain { content.extras.originals[field] = element }
    return values.value(of: field, element) ?? ""
  }

  @inline(__always) mutating func meaning(ofAttributeAt index: Int) -> Meaning {
    known(xml.attributeNameNumber(at: index)) ?? lookUpAttribute(at: index)
  }

  private static func setAside(_ node: Markup.Node, _ extensions: inout MarkupBuilder, _ remarks: inout [Markup.Node]) {
    if case .text(let text) = node { extensions.append(text: text) } else { remarks.append(node) }
  }

  @inline(__always) private func known(_ number: Int) -> Meaning? {
    guard number < meanings.count else { return nil }
    if case .notLookedUp = meanings[number] { return nil }
    return meanings[number]
  }

  private mutating func lookUpElement() -> Meaning {
    let name = xml.name
    guard let field = name.field else { return remember(.foreign, for: xml.nameNumber) }
    if name != Markup.Name("\(field.tag)") {
      let fault = name.namespace == nil ? "is not in lower case" : "is not in the file's namespace"
      context.report(.repaired, .xmlNamespace, "<\(name.local)> \(fault)", line: xml.line)
    }
    return remember(.field(field), for: xml.nameNumber)
  }

  private mutating func lookUpAttribute(at index: Int) -> Meaning {
    let name = xml.attributeName(at: index)
    let meaning: Meaning =
      switch (name.namespace, name.local.asciiLowercased) {
      case (nil, "lat"): .latitude
      case (nil, "lon"): .longitude
      default: .foreign
      }
    return remember(meaning, for: xml.attributeNameNumber(at: index))
  }

  private mutating func remember(_ meaning: Meaning, for number: Int) -> Meaning {
    meanings += repeatElement(.notLookedUp, count: max(0, number + 1 - meanings.count))
    meanings[number] = meaning
    return meaning
  }
}
