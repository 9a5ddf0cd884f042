import Ferry
@_spi(Plugins) import FerryBasics

/// The man page and the shell completions, made from the commands so that they cannot fall behind.
struct Manual {
  enum Kind: String {
    case man, bash, zsh
  }

  let tool: String
  let version: String
  let resolver: Resolver

  func text(_ kind: Kind) -> String {
    switch kind {
    case .man: man
    case .bash: bash
    case .zsh: zsh
    }
  }

  private var typeNames: String {
    resolver.handledTypes.flatMap(\.names).withoutRepeats.sorted().joined(separator: " ")
  }

  /// What may follow each flag that takes a name and a value, up to the value.
  private var settings: [(flag: String, words: String)] {
    let fields = resolver.fieldNames.union(FieldTest.ownFields).sorted()
    return [
      ("where", fields.joined(separator: " ")),
      ("option", resolver.catalog.options.map { $0.name + "=" }.joined(separator: " ")),
      ("limit", resolver.limits.map { $0.name + "=" }.joined(separator: " ")),
    ]
  }

  private var man: String {
    func roff(_ text: String) -> String {
      text.replacing("\\", with: "\\e").replacing("-", with: "\\-").lines.map { "\\&" + $0 }.joined(separator: "\n")
    }
    func entry(_ term: String, _ meaning: String) -> String { ".TP\n.B \"\(roff(term))\"\n\(roff(meaning))" }
    let commands = Command.all.flatMap { command in
      [".SS \"\(roff("\(tool) \(command.name) \(command.operands)"))\"", roff(command.summary + ".")]
        + command.options.map { entry($0.synopsis, $0.help) } + (command.details.map { [".PP", roff($0)] } ?? [])
    }
    let examples = Command.all.flatMap(\.examples).map { entry("\(tool) \($0.arguments)", $0.meaning) }
    let head = [
      ".TH \(tool.asciiUppercased) 1 \"\" \"\(tool) \(version)\"", ".SH NAME",
      "\(tool) \\- convert files between formats, and learn exactly what was lost",
      ".SH SYNOPSIS", ".B \(tool)", ".I COMMAND", "[ARGUMENTS]", ".SH COMMANDS",
    ]
    let options = [".SH NAMES FOR \\-\\-option"] + resolver.catalog.options.map { entry($0.name, $0.meaning) }
    let tail =
      [
        ".SH TYPES", roff(typeNames), ".SH FIELDS FOR \\-\\-where", roff(settings[0].words), ".SH EXIT STATUS",
        roff(Command.exitStatuses), ".SH EXAMPLES",
      ] + examples
    return [head, commands, options, tail].joined().joined(separator: "\n")
  }

  private var bash: String {
    let options = Command.all.map {
      "      \($0.name)) words='\(($0.options.map { "--\($0.long)" } + ["--help"]).joined(separator: " "))' ;;"
    }
    let names = settings.map {
      "  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --\($0.flag) ]]; then\n    words='\($0.words)'\n    compopt -o nospace 2>/dev/null"
    }
    let function = "_" + tool.filter { $0.isLetter || $0.isNumber }
    return """
      \(function)() {
        local word=${COMP_WORDS[COMP_CWORD]} words=
        if [ "$COMP_CWORD" -eq 1 ]; then
          words='\(Command.all.map(\.name).joined(separator: " ")) --help --version'
        elif [[ $word == -* ]]; then
          case ${COMP_WORDS[1]} in
      \(options.joined(separator: "\n"))
          esac
        elif [[ ${COMP_WORDS[COMP_CWORD - 1]} =~ ^--(to|from)$ || ${COMP_WORDS[1]} =~ ^(route|types)$ ]]; then
          words='\(typeNames)'
      \(names.joined(separator: "\n"))
        fi
        COMPREPLY=($(compgen -W "$words" -- "$word"))
      }
      complete -o default -F \(function) \(tool)
      """
  }

  private var zsh: String {
    func quoted(_ text: String) -> String { "'" + text.replacing("'", with: "'\\''") + "'" }
    func action(_ name: String) -> String {
      if name.contains("TYPE") || name.contains("FROM") { return "(\(typeNames))" }
      return "_files"
    }
    let cases = Command.all.map { command in
      let options = command.options.flatMap { option in
        (["--\(option.long)"] + (option.short.map { ["-\($0)"] } ?? [])).map {
          let words = settings.first { $0.flag == option.long }.map { "{compadd -S '' \($0.words)}" }
          let value = option.value.map { ":\($0):\(words ?? action($0))" }
          return quoted("\(option.isRepeatable ? "*" : "")\($0)[\(option.help)]\(value ?? "")")
        }
      }
      let operands = command.operands.isEmpty ? [] : [quoted("*:\(command.operands):\(action(command.operands))")]
      return "  \(command.name)) _arguments \((options + operands + ["--help"]).joined(separator: " ")) ;;"
    }
    return """
      #compdef \(tool)
      local -a commands=(\(Command.all.map { quoted("\($0.name):\($0.summary)") }.joined(separator: " ")))
      if (( CURRENT == 2 )); then _describe command commands; return; fi
      shift words; (( CURRENT-- ))
      case $words[1] in
      \(cases.joined(separator: "\n"))
      esac
      """
  }
}

extension Resolver {
  /// The types that some plugin reads or writes.
  var handledTypes: [ContentType] {
    catalog.handlers.flatMap { [$0.input, $0.output] }.compactMap(\.contentType).withoutRepeats.sorted {
      $0.identifier < $1.identifier
    }
  }
}
