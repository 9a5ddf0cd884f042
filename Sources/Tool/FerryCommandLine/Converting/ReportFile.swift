@_spi(Plugins) import FerryKit

/// The file that `--report` names. After a run it holds that run's report, or is gone.
final class ReportFile: Sendable {
  private let url: URL
  private let state: Locked<(file: OutputFile?, isCommitted: Bool)> = Locked((nil, false))

  init(_ path: String) { url = URL(argument: path, standard: "/dev/stdout") }

  /// Whether a file is one that `--report` has written.
  static func isReport(at path: String) -> Bool {
    // Opening a pipe could wait for ever.
    guard InputFile.kind(at: path.realPath) == .typeRegular, let data = FileManager.default.contents(atPath: path)
    else { return false }
    return (try? JSONDecoder().decode(TransferReport.self, from: data)) != nil
  }

  func open() throws {
    let file = try OutputFile(url)
    state.withLock { $0.file = file }
  }

  /// Leaves only the commit to do.
  func write(_ report: RunReport) throws {
    guard let file = state.withLock(\.file) else { return }
    let sink = file.sink()
    try sink.write(report.json() + [.lineFeed])
    try sink.close()
    try file.prepare()
  }

  func commit() throws {
    try state.withLock(\.file)?.commit()
    state.withLock { $0.isCommitted = true }
  }

  /// Removes what was not committed, and with it any older report.
  func close() {
    let (file, isCommitted) = state.withLock(\.self)
    file?.discard()
    if !isCommitted { OutputFile.removeRegularFile(at: url) }
  }
}
