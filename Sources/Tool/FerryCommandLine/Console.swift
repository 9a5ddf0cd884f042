import Ferry
@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Where commands print. Text from files passes through here, so control characters are taken out.
package struct Console: Sendable {
  private let output: @Sendable (String) throws -> Void
  let error: @Sendable (String) -> Void
  /// Whether standard error is a terminal.
  let isInteractive: Bool

  package init(
    isInteractive: Bool = false, output: @escaping @Sendable (String) throws -> Void,
    error: @escaping @Sendable (String) -> Void
  ) {
    self.output = output
    self.error = error
    self.isInteractive = isInteractive
  }

  static var standard: Console {
    Console(
      isInteractive: isatty(STDERR_FILENO) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb",
      output: { try write($0, to: "/dev/stdout", label: "standard output") },
      error: { try? write($0, to: "/dev/stderr", label: "standard error") })
  }

  func print(_ text: String) throws { try output(Self.safe(text)) }
  func warn(_ text: String) { error(Self.safe(text)) }

  /// A direction control could turn the rest of a line round, and so make it say something else.
  private static func safe(_ text: String) -> String {
    var scalars = text.printable.replacing("\r", with: " ").unicodeScalars
    if text.containsByte(where: { !$0.isASCII }) { scalars.removeAll(where: \.properties.isBidiControl) }
    return String(scalars) + "\n"
  }

  private static func write(_ text: String, to path: String, label: String) throws {
    try OpenFile(writing: path, label: label).write(Array(text.utf8))
  }
}
