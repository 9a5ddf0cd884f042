import Ferry
import FerryXML

/// Walks an element's children, setting aside the extensions and comments that any element may have.
struct ElementReader: ~Copyable {
  /// What a name of the file means.
  enum Meaning: Equatable {
    case notLookedUp, foreign, latitude, longitude
    case field(Field)
  }

  var parser: MarkupParser
  var header: HeaderReader = HeaderReader()
  private let context: HandlerContext
  private var tree: MarkupBuilder = MarkupBuilder()
  private var meanings: [Meaning] = []

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    parser = try MarkupParser(source, as: .gpx, context)
    self.context = context
  }

  /// The start tag of the open element's next GPX child, or `nil` at its end.
  mutating func child(
    _ content: inout Content, _ extensions: inout MarkupBuilder, _ remarks: inout [Markup.Node]
  ) throws -> (MarkupEvent, Field)? {
    while let event = try parser.nextEvent() {
      extensions.add(text: event.text)
      if event.kind == .end { break }
      guard event.kind == .start else {
        remarks += [event.remark].compactMap(\.self)
        continue
      }
      switch meaning(of: event.name, line: event.line) {
      case .field(.extensions):
        header.saw(.gpx11)
        if event.attributeCount > 0, !parser.element(event).isPlain {
          content.extras.originals[.extensions] = parser.element(event)
        }
        try parser.readContent(into: &extensions)
      case .field(let field):
        return (event, field)
      default:
        header.saw(.gpx10)
        extensions.add(event, withText: false)
        try parser.read(into: &extensions)
      }
    }
    return nil
  }

  /// Reads a field to its end. If there is more to it than text, that is kept in `content`.
  mutating func value(_ tag: MarkupEvent, as field: Field, _ content: inout Content) throws -> String? {
    if tag.attributeCount == 0 {
      guard let next = try parser.nextEvent() else { return nil }
      if next.kind == .end { return ValueReader(context: context, line: tag.line).value(of: field, next.text) }
      tree.start(tag.name)
      tree.add(next)
    } else {
      tree.add(tag, withText: false)
    }
    let element = try parser.readElement(into: &tree)
    if !element.isPlain { content.extras.originals[field] = element }
    return ValueReader(context: context, line: tag.line).value(of: field, element) ?? ""
  }

  /// Reads an element to its end.
  mutating func element(_ tag: MarkupEvent) throws -> Markup.Element {
    tree.add(tag, withText: false)
    return try parser.readElement(into: &tree)
  }

  /// - Parameter line: That of the element, or `nil` for an attribute.
  @inline(__always) mutating func meaning(of name: Int, line: Int?) -> Meaning {
    name < meanings.count && meanings[name] != .notLookedUp ? meanings[name] : lookUp(name, line: line)
  }

  private mutating func lookUp(_ number: Int, line: Int?) -> Meaning {
    let name = parser.name(number)
    var meaning = Meaning.foreign
    if let line, let field = name.field {
      meaning = .field(field)
      if name != Markup.Name("\(field.tag)") {
        let fault = name.namespace == nil ? "is not in lower case" : "is not in the file's namespace"
        context.report(.repaired, .xmlNamespace, "<\(name.local)> \(fault)", line: line)
      }
    } else if line == nil, name.namespace == nil {
      meaning = ["lat": .latitude, "lon": .longitude][name.local.asciiLowercased] ?? .foreign
    }
    meanings += repeatElement(.notLookedUp, count: max(0, number + 1 - meanings.count))
    meanings[number] = meaning
    return meaning
  }
}
