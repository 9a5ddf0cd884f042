// Puts a file on the clipboard as everything that it can be, or pastes the clipboard as any type.
import Widgets

let arguments: [String] = Array(CommandLine.arguments.dropFirst())
let resolver: Resolver = .desktop

func tell(_ text: String) { _ = write(2, "ferry-clip: \(text)\n", text.utf8.count + 13) }

func run() async throws -> Int32 {
  let isCopy = arguments.count == 2 && arguments[0] == "copy"
  let type =
    arguments.count == 3 && arguments.starts(with: ["paste", "--to"]) ? resolver.types.type(named: arguments[2]) : nil
  guard isCopy || type != nil else {
    tell("use 'ferry-clip copy FILE' or 'ferry-clip paste --to TYPE', with a type that 'ferry types' lists")
    return 2
  }
  if let type {
    let report = try await resolver.write(bridge.paste(), to: URL(filePath: "/dev/stdout"), as: type)
    if !report.isLossless { tell("\(report)") }
    return 0
  }
  try bridge.copy([resolver.item(contentsOf: URL(filePath: arguments[1]))])
  tell("serving the clipboard until something else is copied")
  while bridge.ownsClipboard { try await Task.sleep(for: .milliseconds(200)) }
  return 0
}

_ = gtk_init_check()
let bridge: GTKBridge = GTKBridge(resolver: resolver)
bridge.onExport = { if (try? $0.get().isLossless) != true { tell((try? $0.get().description) ?? "\($0)") } }
Task {
  do {
    exit(try await run())
  } catch {
    tell("\(error)")
    exit(1)
  }
}
while true { g_main_context_iteration(nil, 1) }
