extension Command {
  static let convert: Command = Command(
    name: "convert", operands: "INPUT...", operandCount: 1...Int.max,
    summary: "Convert, repair, filter or merge files, and report what was lost",
    options: [
      Option(long: "output", short: "o", value: "OUTPUT", help: "The file to write; standard output if absent or -"),
      Option(long: "from", value: "TYPE", help: "The type of the inputs, instead of detecting it"),
      Option(long: "to", value: "TYPE", help: "The type to write, instead of going by OUTPUT's extension"),
      Option(long: "each", help: "Convert each file by itself, into the folder OUTPUT"),
      Option(long: "split", help: "Write a file for each record into the folder OUTPUT"),
      Option(long: "where", value: "TEST", help: "Keep only the records that pass the test", isRepeatable: true),
      Option(long: "unique", help: "Merge the records that are the same thing"),
      Option(
        long: "edit", value: "NAME[=VALUE]", help: "Change the records, by an edit that 'formats' lists",
        isRepeatable: true),
      Option(long: "strict", help: "Fail, and write nothing, if anything would be lost or repaired"),
      Option(
        long: "verify", help: "Read the output back, and fail if it differs in a way that the report does not name"),
      Option(long: "salvage", help: "Keep what is whole in a damaged file, and report the rest"),
      Option(long: "dry-run", help: "Give the report, and write nothing"),
      Option(long: "report", value: "FILE", help: "Also write the report as JSON"),
      .limit, .formatOption,
      Option(long: "verbose", short: "v", help: "List every field of every loss"),
      Option(long: "quiet", short: "q", help: "Print only errors"),
    ],
    details: """
      TYPE is a name that the command 'formats' lists, a MIME type or an identifier.
      An INPUT is a file, a folder, or - for standard input. Several, of any mix of types, are merged.
      OUTPUT is replaced only when all went well, so it may be one of the inputs.
      TEST is a field, one of = != < <= > >= ~ (contains), and a value. Put it in quotes.
      The command 'info' lists a file's fields. All tests must hold, and letter case does not matter:
        'difficulty<=2'  'kind=track'  'email~@example.org'  'time>=2024-05-01'
        'near=47.6,-122.3,5km' (or m, or mi)  'phone!=' (has one)  'phone=' (has none)
        'distance>20km'  'duration<1h'  'climb>=500m'
      Edits run in the order given, after --unique and --where.
      """,
    examples: [
      ("convert ride.fit -o ride.gpx", "Change the format"),
      ("convert broken.gpx -o broken.gpx", "Repair a file"),
      ("convert google.csv phone.vcf --unique -o all.vcf", "Merge address books"),
      ("convert query.zip --where 'difficulty<=2' -o easy.kmz", "Only the easy caches"),
      ("convert ride.fit --edit crop=1km..9km -o part.fit", "Keep a stretch of a ride"),
      ("convert export --each --to gpx -o rides", "A whole folder, file by file"),
      ("convert trip.gpx --split --to gpx -o parts", "A file for each waypoint, route and track"),
    ]
  ) { session, arguments in
    try Request.checkFiles(in: arguments)
    let report = arguments["report"].map(ReportFile.init)
    // Also where the run fails, a report from an earlier one must not pass for its own.
    defer { report?.close() }
    let request = try Request(arguments, session)
    return try await interruptibly(session.isInterruptible) {
      // Opened first, so that a report that cannot be written stops the run before it replaces anything.
      try report?.open()
      guard request.mode == .each else { return try await Merge(request: request, reportFile: report).run() }
      return try await Batch(request: request, reportFile: report).run()
    }
  }
}

extension Command.Option {
  static let limit: Self = Self(
    long: "limit", value: "NAME=N", help: "Raise a limit that an error named; N may end in K, M or G",
    isRepeatable: true)

  static let formatOption: Self = Self(
    long: "option", value: "NAME=VALUE", help: "Change how a format is read or written", isRepeatable: true)
}
