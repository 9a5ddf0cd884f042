/// A bound on input, which keeps a damaged or hostile file from using up time and memory.
///
/// Raise one through ``TransferOptions/limits``. A handler enforces one with ``HandlerContext/check(_:against:)``.
public struct Limit: Hashable, Sendable {
  /// The name by which errors and the command line call the limit.
  package let name: String
  /// The value in force unless another is given.
  @_spi(Plugins) public let defaultValue: Int
  /// What is counted, as a plural: "levels of nesting".
  let unit: String

  /// Declares a limit.
  public init(_ name: String, default defaultValue: Int, unit: String) {
    self.name = name
    self.defaultValue = defaultValue
    self.unit = unit
  }

  /// How deep elements, arrays or cards may nest.
  public static let depth: Limit = Limit("depth", default: 256, unit: "levels of nesting")
  /// How many attributes one element may have.
  public static let attributes: Limit = Limit("attributes", default: 1024, unit: "attributes on one element")
  /// How long one text value or line may be.
  public static let valueSize: Limit = Limit("value-size", default: 32 << 20, unit: "bytes in one value")
  /// How many lines, cells or elements one record may have. The points of a line are not among them.
  public static let recordValues: Limit = Limit("record-values", default: 100_000, unit: "values in one record")
  /// How many messages one recording may have in FIT, and how many elements one array of JSON.
  public static let linePoints: Limit = Limit("line-points", default: 1_500_000, unit: "points or elements in one list")
  /// How much a handler may read into memory at once.
  public static let bufferSize: Limit = Limit("buffer-size", default: 128 << 20, unit: "bytes to hold in memory")

  /// How much is taken from a pipe, a device or an asynchronous sequence.
  public static let streamSize: Limit = Limit("stream-size", default: 1 << 30, unit: "bytes in a stream")

  /// The most that ``depth`` counts as, however far it is raised: a transfer's own thread has a stack for so many levels.
  static let deepestOnOwnThread: Int = 8192
  /// The same on a thread whose stack Ferry has not chosen.
  static let deepestOnAnyThread: Int = 1024

  /// The error for input that passes this limit while it stands at `value`.
  @_spi(Plugins) public func error(at value: Int, line: Int? = nil) -> TransferError {
    let message = "the input has more than \(value) \(unit)"
    guard self != .depth || value < Self.deepestOnOwnThread else {
      return TransferError(.limitExceeded, message + ", which is the most that the limit '\(name)' can be", line: line)
    }
    return TransferError(.limitExceeded, message, advice: "if it is sound, raise the limit '\(name)'", line: line)
  }
}

extension Limit {
  /// How many archives may stand one inside another.
  static let deepestArchive: Int = 4
}
