import Ferry

/// A command: its grammar, its help and what it does.
struct Command: Sendable {
  struct Option: Sendable {
    let long: String
    var short: Character?
    /// What the help calls its value, if it takes one.
    var value: String?
    let help: String
    var isRepeatable: Bool = false

    var synopsis: String {
      (short.map { "-\($0), " } ?? "") + "--\(long)" + (value.map { " \($0)" } ?? "")
    }
  }

  let name: String
  let operands: String
  let operandCount: ClosedRange<Int>
  let summary: String
  var options: [Option] = []
  var details: String?
  let examples: [(arguments: String, meaning: String)]
  let run: @Sendable (Session, Arguments) async throws -> Int32

  static let all: [Command] = [.convert, .diff, .info, .formats, .identify, .route, .types, .plugins]

  static let exitStatuses: String = """
    Exit status: 0 done; 1 bad input, no route, an I/O error, or no record could be written;
    2 wrong usage; 3 something would be lost under --strict, or --verify or diff found a difference.
    """

  static func overview(tool: String) -> String {
    [
      "Convert files between formats, and learn exactly what was lost.",
      "Usage: \(tool) COMMAND [ARGUMENTS]\n       \(tool) COMMAND --help\n       \(tool) --version\n       \(tool) --generate man|bash|zsh",
      "Commands:\n" + table(all.map { ($0.name, $0.summary) }),
      "Examples:\n" + table(all.compactMap(\.examples.first).map { ("\(tool) \($0.arguments)", $0.meaning) }),
      exitStatuses,
    ].joined(separator: "\n\n")
  }

  /// Whether it has `--option`, so that its help should list the plugins' options.
  var takesFormatOptions: Bool { options.contains { $0.long == Option.formatOption.long } }

  func help(tool: String, formatOptions: [OptionDeclaration]) -> String {
    let usage = [tool, name, operands, options.isEmpty ? "" : "[OPTIONS]"].filter { !$0.isEmpty }.joined(separator: " ")
    var sections = [summary + ".", "Usage: " + usage]
    if !options.isEmpty { sections.append("Options:\n" + Self.table(options.map { ($0.synopsis, $0.help) })) }
    if !formatOptions.isEmpty {
      sections.append("Names for --option:\n" + Self.table(formatOptions.map { ($0.name, $0.meaning) }))
    }
    if let details { sections.append(details) }
    sections.append("Examples:\n" + Self.table(examples.map { ("\(tool) \($0.arguments)", $0.meaning) }))
    return sections.joined(separator: "\n\n")
  }

  private static func table(_ rows: [(String, String)]) -> String {
    rows.map { [$0, $1] }.alignedLines.joined(separator: "\n")
  }
}

extension OptionDeclaration {
  /// Its line in the help and the manual.
  var meaning: String { "\(help): \(values)" }
}
