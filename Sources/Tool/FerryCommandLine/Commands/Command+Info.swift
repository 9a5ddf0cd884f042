import FerryKit

extension Command {
  static let info: Command = Command(
    name: "info", operands: "FILE...", operandCount: 1...Int.max,
    summary: "Say what is in each file, what is wrong with it, and which fields --where can test",
    options: [
      .json("Print an array with an object for each file"),
      .sourceType, .limit,
      .formatOption,
    ],
    details: "A FILE may be a folder, or - for standard input. The climb is the sum of every rise, unsmoothed.",
    examples: [("info query.zip", "What is in it?")]
  ) { session, arguments in
    let type = try arguments[.sourceType].map { try session.type(named: session.unwrapped($0).name) }
    var options = try session.options(from: arguments, of: "info")
    options.salvages = true
    let isJSON = arguments.has(.json())
    var infos: [FileInfo] = []
    var status: Int32 = 0
    for file in try InputFile.all(in: arguments.operands) {
      let info = try await FileInfo(of: file.path, type: type, session, options: options)
      if let error = info.error {
        session.console.warn("\(session.tool): \(error)")
        if file.isNamed { status = 1 }
      } else if !isJSON {
        let isFirst = infos.allSatisfy { $0.error != nil }
        try session.console.print(isFirst ? info.text : "\n" + info.text)
      }
      infos.append(info)
    }
    if isJSON { try session.console.print(String(decoding: try infos.json(), as: UTF8.self)) }
    return status
  }
}
