import Ferry
import FerryBasics

/// A command line that cannot be understood.
struct UsageError: Error {
  let message: String
  var command: String?

  init(_ message: String, command: String? = nil) {
    self.message = message
    self.command = command
  }
}

/// A command's operands, and the values of its options.
struct Arguments: Sendable {
  var operands: [String] = []
  fileprivate var options: [String: [String]] = [:]

  subscript(option: Command.Option) -> String? { values(of: option).last }

  func has(_ option: Command.Option) -> Bool { options[option.long] != nil }

  func values(of option: Command.Option) -> [String] { options[option.long] ?? [] }
}

/// What a command line asks for.
enum Invocation {
  case version
  case help(Command?)
  case manual(Manual.Kind)
  case run(Command, Arguments)

  init(_ words: [String]) throws {
    guard let first = words.first else {
      throw UsageError("give a command: \(Command.all.map(\.name).joined(separator: ", "))")
    }
    switch first {
    case "--version": self = .version
    case "--generate":
      guard words.count == 2, let kind = Manual.Kind(rawValue: words[1]) else {
        throw UsageError("--generate takes man, bash or zsh")
      }
      self = .manual(kind)
    case "--help", "-h", "help": self = .help(try words.dropFirst().first.map(Self.command))
    default: self = try Self.parse(words.dropFirst(), for: Self.command(named: first))
    }
  }

  private static func command(named name: String) throws -> Command {
    if let command = Command.all.first(where: { $0.name == name }) { return command }
    let advice = name.suggestion(among: Command.all.map(\.name) + ["--help", "--version"])
    throw UsageError(
      "unknown \(name.hasPrefix("-") ? "option" : "command") '\(name.excerpt)'" + (advice.map { "; \($0)" } ?? ""))
  }

  private static func parse(_ words: ArraySlice<String>, for command: Command) throws -> Invocation {
    var words = words
    var arguments = Arguments()
    func refuse(_ message: String) -> UsageError { UsageError(message, command: command.name) }
    while let word = words.popFirst() {
      if word == "--help" || word == "-h" { return .help(command) }
      if word == "--" { break }
      guard word.hasPrefix("-"), word != "-" else {
        arguments.operands.append(word)
        continue
      }
      if word.count > 2, let short = command.options.first(where: { $0.short == word.dropFirst().first }),
        word.dropFirst(2).first != "=", !command.options.contains(where: { word == "-\($0.long)" })
      {
        // -qo FILE is -q -o FILE, and -oFILE is -o FILE.
        let takesValue = short.value != nil
        let rest = String(word.dropFirst(2))
        words = [String(word.prefix(2)), takesValue ? rest : "-" + rest] + words
        continue
      }
      let flag = String(word.prefix { $0 != "=" })
      guard let option = command.options.first(where: { flag == "--\($0.long)" || flag == $0.short.map { "-\($0)" } })
      else {
        let advice = flag.count > 2 ? flag.suggestion(among: command.options.map { "--\($0.long)" } + ["--help"]) : nil
        throw refuse("unknown option '\(flag.excerpt)'" + (advice.map { "; \($0)" } ?? ""))
      }
      var value = flag == word ? nil : String(word.dropFirst(flag.count + 1))
      if let name = option.value {
        value = value ?? (words.first?.hasPrefix("--") == true ? nil : words.popFirst())
        guard value?.isEmpty == false else { throw refuse("\(flag) needs a value: \(name)") }
        guard !arguments.has(option) || option.isRepeatable else { throw refuse("\(flag) is given twice") }
      } else if value != nil {
        throw refuse("\(flag) takes no value")
      }
      arguments.options[option.long, default: []].append(value ?? "")
    }
    arguments.operands += words
    guard command.operandCount.contains(arguments.operands.count) else {
      throw refuse("\(command.name) takes \(command.operands.isEmpty ? "no arguments" : command.operands)")
    }
    return .run(command, arguments)
  }
}
