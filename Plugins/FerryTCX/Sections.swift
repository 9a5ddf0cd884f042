import FerryKit
@_spi(Plugins) import FerryXMLKit

/// The parts of a file that is being written. They wait in spools, since the schema fixes their order.
final class Sections {
  private static let root: StaticString = "TrainingCenterDatabase"
  /// The prefix by which importers know Garmin's extensions.
  private static let extensions: Markup.Attribute = .init(Markup.Name(declaring: "ns3"), TCX.extensionNamespace)

  private let sink: ByteSink
  private let context: HandlerContext
  private var spools: [TCX.Section: [Spool]] = [:]
  private var namespace: String = TCX.namespace
  private var rootAttributes: [Markup.Attribute] = [extensions]

  init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  var isEmpty: Bool { spools.isEmpty }

  /// Makes an input's root that of the output, unless there is more in that than this input.
  func takeRoot(_ attributes: [Markup.Attribute], namespace original: String) -> Bool {
    guard isEmpty, !context.isMerging else { return false }
    if original.contains("TrainingCenterDatabase") { namespace = original }
    rootAttributes = [Self.extensions] + attributes.filter { $0.name != Self.extensions.name }
    return true
  }

  func add(to section: TCX.Section, _ body: (inout XMLWriter, ByteSink) throws -> Void) throws {
    let spool = spools[section]?.last ?? Spool()
    if spools[section] == nil { spools[section] = [spool] }
    let sink = ByteSink(push: spool.write)
    var xml = XMLWriter(namespace: namespace, depth: section.container == nil ? 1 : 2)
    for attribute in rootAttributes where attribute.name.isDeclaration { xml.assume(attribute) }
    try body(&xml, sink)
    try xml.flush(to: sink, context)
    try sink.close()
  }

  /// Puts what `body` adds to a section before all that is in it.
  func prepending<Output>(to section: TCX.Section, _ body: () throws -> Output) rethrows -> Output {
    let later = spools.removeValue(forKey: section)
    defer { if let later { spools[section, default: []] += later } }
    return try body()
  }

  func finish() throws {
    var xml = XMLWriter(namespace: namespace)
    try xml.startDocument(root: Self.root)
    try xml.attributes(rootAttributes)
    for section in TCX.Section.allCases {
      guard let parts = spools[section] else { continue }
      if let container = section.container { xml.start(container) }
      xml.closeTag()
      try xml.flush(to: sink, context)
      for spool in parts { try spool.source().copy(to: sink) }
      if let container = section.container { xml.end(container) }
    }
    xml.endDocument(root: Self.root)
    try xml.flush(to: sink, context)
  }
}
