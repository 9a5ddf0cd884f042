/// Where the server listens, and its limits.
struct Settings: Sendable {
  struct Mistake: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
  }

  static let megabyte: Int = 1_000_000
  static let mostConnections: Int = 256
  static let usage: String = """
    usage: ferry-web [--port N] [--listen ADDRESS] [--host NAME]... [--file-mb N] [--total-mb N] [--files N] [--jobs N]
                     [--idle-seconds N] [--work-seconds N] [--stall-seconds N]
    """

  private(set) var port: Int = 8080
  private(set) var address: String = "127.0.0.1"
  /// The names by which browsers may call the server, besides its address and `localhost`.
  private(set) var hosts: [String] = []
  private(set) var fileMegabytes: Int = 250
  private(set) var totalMegabytes: Int = 2000
  private(set) var mostFiles: Int = 500
  /// How many conversions may run at once.
  private(set) var mostJobs: Int = 8
  /// How long a file is kept that nobody uses.
  private(set) var idleSeconds: Int = 1800
  /// How long one conversion may take.
  private(set) var workSeconds: Int = 300
  /// How long a connection may be silent.
  private(set) var stallSeconds: Int = 60

  init(arguments: [String]) throws {
    let numbers: [String: WritableKeyPath<Settings, Int>] = [
      "--port": \.port, "--file-mb": \.fileMegabytes, "--total-mb": \.totalMegabytes, "--files": \.mostFiles,
      "--jobs": \.mostJobs, "--idle-seconds": \.idleSeconds, "--work-seconds": \.workSeconds,
      "--stall-seconds": \.stallSeconds,
    ]
    var rest = arguments[...]
    while let flag = rest.popFirst() {
      guard let value = rest.popFirst() else { throw Mistake(Self.usage) }
      switch flag {
      case "--listen": address = value
      case "--host": hosts.append(value.lowercased())
      default:
        guard let setting = numbers[flag] else { throw Mistake(Self.usage) }
        guard let number = UInt16(value) else { throw Mistake("\(flag) needs a number from 0 to \(UInt16.max)") }
        self[keyPath: setting] = Int(number)
      }
    }
  }
}
