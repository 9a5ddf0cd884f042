// Every option of every command. Arguments are looked up by these, so that a misspelled one does not compile.
extension Command.Option {
  static let output: Self = Self(
    long: "output", short: "o", value: "OUTPUT", help: "The file to write; standard output if absent or -")
  static let sourceType: Self = Self(
    long: "from", value: "TYPE", help: "The type of the inputs, instead of detecting it")
  static let targetType: Self = Self(
    long: "to", value: "TYPE", help: "The type to write, instead of going by OUTPUT's extension")
  static let eachFile: Self = Self(long: "each", help: "Convert each file by itself, into the folder OUTPUT")
  static let split: Self = Self(long: "split", help: "Write a file for each record into the folder OUTPUT")
  static let test: Self = Self(
    long: "where", value: "TEST", help: "Keep only the records that pass the test", isRepeatable: true)
  static let unique: Self = Self(long: "unique", help: "Merge the records that are the same thing")
  static let edit: Self = Self(
    long: "edit", value: "NAME[=VALUE]", help: "Change the records, by an edit that 'formats' lists", isRepeatable: true
  )
  static let strict: Self = Self(long: "strict", help: "Fail, and write nothing, if anything would be lost or repaired")
  static let verify: Self = Self(
    long: "verify", help: "Read the output back, and fail if it differs in a way that the report does not name")
  static let salvage: Self = Self(long: "salvage", help: "Keep what is whole in a damaged file, and report the rest")
  static let dryRun: Self = Self(long: "dry-run", help: "Give the report, and write nothing")
  static let report: Self = Self(long: "report", value: "FILE", help: "Also write the report as JSON")
  static let verbose: Self = Self(long: "verbose", short: "v", help: "List every field of every loss, and every merge")
  static let quiet: Self = Self(long: "quiet", short: "q", help: "Print only errors")
  static let within: Self = Self(
    long: "within", value: "DISTANCE", help: "Let positions and elevations differ by so much, such as 1m")
  static let ignore: Self = Self(
    long: "ignore", value: "FIELD,...", help: "Leave out these fields, by the names that 'info' lists",
    isRepeatable: true)
  static let everyDifference: Self = Self(long: "verbose", short: "v", help: "List every record that differs")
  static let mime: Self = Self(long: "mime", help: "Print only the media type by which the desktop knows each file")
  static let limit: Self = Self(
    long: "limit", value: "NAME=N", help: "Raise a limit that an error named; N may end in K, M or G",
    isRepeatable: true)
  static let formatOption: Self = Self(
    long: "option", value: "NAME=VALUE", help: "Change how a format is read or written", isRepeatable: true)

  /// `--json`, whose help says what a command prints.
  static func json(_ help: String = "") -> Self { Self(long: "json", help: help) }
}
