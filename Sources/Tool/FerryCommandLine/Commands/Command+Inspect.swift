import Ferry

extension Command {
  static let identify: Command = Command(
    name: "identify", operands: "FILE...", operandCount: 1...Int.max,
    summary: "Print each file's type, found from its content, and then that type's ancestors",
    options: [.mime],
    examples: [("identify download", "What is this?")]
  ) { session, arguments in
    var status: Int32 = 0
    for path in arguments.operands {
      let line: String
      do {
        line = try arguments.has(.mime) ? session.mediaType(ofFileAt: path) : session.lineage(ofFileAt: path)
      } catch {
        session.console.warn("\(session.tool): \(error)")
        status = 1
        continue
      }
      try session.console.print("\(path): \(line)")
    }
    return status
  }

  static let route: Command = Command(
    name: "route", operands: "FROM TO", operandCount: 2...2,
    summary: "List the routes between two types, best first, with what each may lose",
    examples: [("route gpx txt", "What would text leave out?")]
  ) { session, arguments in
    let source = try session.type(named: arguments.operands[0])
    let target = try session.type(named: arguments.operands[1])
    let routes = session.resolver.routes(from: source, to: target)
    guard !routes.isEmpty else {
      throw session.resolver.noRoute(from: ItemProvider(data: Data(), type: source), to: target)
    }
    for (number, route) in zip(1..., routes) {
      let risks = [("drop", route.mayDrop), ("approximate", route.mayApproximate), ("invent", route.mayInvent)]
      let lines = risks.filter { !$1.isEmpty }.map { "may \($0): " + $1.map(\.name).joined(separator: ", ") }
      try session.console.print(
        (["\(number). \(route)"] + (lines.isEmpty ? ["loses nothing"] : lines)).joined(separator: "\n   "))
    }
    return 0
  }

  static let types: Command = Command(
    name: "types", operands: "[TYPE]", operandCount: 0...1,
    summary: "Draw the tree of types, or the part of it around one type",
    details: "A type with several parents stands under each. Its short name and extensions follow it.",
    examples: [("types xml", "The kinds of XML")]
  ) { session, arguments in
    let tree = session.resolver.types
    func lines(_ type: ContentType) -> [String] {
      let children = tree.children(of: type)
      let below = children.flatMap { child in
        let (first, rest) = child == children.last ? ("└── ", "    ") : ("├── ", "│   ")
        return lines(child).enumerated().map { ($0 == 0 ? first : rest) + $1 }
      }
      return [type.identifier + (type.names.isEmpty ? "" : " (\(type.names.joined(separator: ", ")))")] + below
    }
    guard let type = try arguments.operands.first.map(session.type(named:)) else {
      try session.console.print(tree.types.filter(\.parents.isEmpty).flatMap(lines).joined(separator: "\n"))
      return 0
    }
    let facts = [
      ("conforms to", type.ancestors.map(\.identifier)), ("MIME types", type.mimeTypes), ("aliases", type.aliases),
    ]
    let notes = facts.filter { !$1.isEmpty }.map { "\($0): \($1.joined(separator: ", "))" }
    try session.console.print((lines(type) + (notes.isEmpty ? [] : [""] + notes)).joined(separator: "\n"))
    return 0
  }

  static let plugins: Command = Command(
    name: "plugins", operands: "", operandCount: 0...0,
    summary: "List each plugin with what it reads, writes and converts",
    examples: [("plugins", "Which plugin does what?")]
  ) { session, _ in
    let catalog = session.resolver.catalog
    for plugin in catalog.pluginNames {
      let lines = catalog.handlers.filter { $0.plugin == plugin }.map { handler -> (order: Int, text: String) in
        switch (handler.input, handler.output) {
        case (.bytes, .records): (0, "reads     \(handler.input) as \(handler.output)")
        case (.records, .bytes): (1, "writes    \(handler.output) from \(handler.input)")
        default: (2, "converts  \(handler.input) to \(handler.output)")
        }
      }
      let envelopes = (catalog.envelopeTypes[plugin] ?? []).map { "unwraps and wraps \($0)" }
      try session.console.print(([plugin] + lines.sorted(by: <).map(\.text) + envelopes).joined(separator: "\n  "))
    }
    return 0
  }
}

extension Session {
  fileprivate func lineage(ofFileAt path: String) throws -> String {
    let type = try item(at: path).types.first ?? .data
    let ancestors = type.ancestors.map(\.identifier).joined(separator: ", ")
    return type.identifier + (ancestors.isEmpty ? "" : " (\(ancestors))")
  }

  fileprivate func mediaType(ofFileAt path: String) throws -> String {
    try resolver.customaryMIMEType(of: URL(argument: path, standard: "/dev/stdin"))
  }
}
