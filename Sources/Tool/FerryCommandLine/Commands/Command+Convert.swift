extension Command {
  static let convert: Command = Command(
    name: "convert", operands: "INPUT...", operandCount: 1...Int.max,
    summary: "Convert, repair, filter or merge files, and report what was lost",
    options: [
      .output, .sourceType, .targetType, .eachFile, .split, .test, .unique, .edit, .strict, .verify, .salvage, .dryRun,
      .report, .limit, .formatOption, .verbose, .quiet,
    ],
    details: """
      TYPE is a name that the command 'formats' lists, a MIME type or an identifier.
      An INPUT is a file, a folder, or - for standard input. Several, of any mix of types, are merged.
      OUTPUT is replaced only when all went well. It may be one of the inputs, if nothing of that is lost.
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
      ("convert trip.gpx --split -o parts", "A file for each waypoint, route and track"),
    ]
  ) { session, arguments in
    try Request.checkFiles(in: arguments)
    let report = arguments[.report].map(ReportFile.init)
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
