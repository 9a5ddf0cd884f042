/// Why a transfer failed: what happened, where, and what to do about it.
///
/// Ferry throws only this and, when a task is cancelled, `CancellationError`.
public struct TransferError: Error, Sendable {
  /// The kind of a failure. Plugins may add their own.
  public struct Code: Hashable, Sendable, RawRepresentable {
    /// The code's stable name.
    public let rawValue: String

    /// Makes a code from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The input is damaged beyond repair, or is not of its type.
    public static let malformed: Code = Code(rawValue: "malformed")
    /// A representation cannot be had. A loader throws this to let the resolver take the next best.
    public static let unavailable: Code = Code(rawValue: "unavailable")
    /// Nothing leads from what the item offers to what was asked for.
    public static let noRoute: Code = Code(rawValue: "noRoute")
    /// No record arrived, where one was needed.
    public static let noRecords: Code = Code(rawValue: "noRecords")
    /// Several records arrived, where there is room for one.
    public static let tooManyRecords: Code = Code(rawValue: "tooManyRecords")
    /// Something was lost under ``TransferOptions/failsOnLoss``.
    public static let lossRefused: Code = Code(rawValue: "lossRefused")
    /// Under ``TransferOptions/verifies``, the output differs from the input in a way that the report does not name.
    public static let verificationFailed: Code = Code(rawValue: "verificationFailed")
    /// Under ``TransferOptions/verifies``, nothing reads the output back.
    public static let unverifiable: Code = Code(rawValue: "unverifiable")
    /// The input passes a ``Limit``.
    public static let limitExceeded: Code = Code(rawValue: "limitExceeded")
    /// A file could not be read or written.
    public static let io: Code = Code(rawValue: "io")
    /// Types or plugins contradict themselves or one another.
    public static let invalidDeclaration: Code = Code(rawValue: "invalidDeclaration")
    /// An option has a name that no plugin declares, or a value that it does not take.
    public static let invalidOption: Code = Code(rawValue: "invalidOption")
    /// A circle to hide meets nothing, and would with its two numbers exchanged or a sign changed.
    public static let mistakenCircle: Code = Code(rawValue: "mistakenCircle")
    /// A handler or a loader threw an error of its own, which is in ``TransferError/underlying``.
    public static let handlerFailed: Code = Code(rawValue: "handlerFailed")
  }

  /// The kind of the failure.
  public var code: Code
  /// What happened.
  public var message: String
  /// What to do about it, or its likely cause.
  public var advice: String?
  /// Where it happened. The resolver fills in what a handler leaves out.
  public var location: Location
  /// What had been lost, when that is the reason for the failure.
  public package(set) var report: TransferReport?
  /// The differences that the report does not name, when they are the reason for the failure.
  public internal(set) var differences: RecordComparison?
  /// Whether ``TransferOptions/salvages`` would keep what is whole in the input.
  public package(set) var isSalvageable: Bool = false
  /// The error that a handler or a loader threw.
  public private(set) var underlying: (any Error)?

  /// Makes an error. `line` counts from 1.
  public init(_ code: Code, _ message: String, advice: String? = nil, line: Int? = nil) {
    self.code = code
    self.message = message
    self.advice = advice
    self.location = Location(line: line)
  }

  /// `error` as Ferry throws it, placed at `location` unless it knows better.
  static func locating(_ error: any Error, at location: Location) -> any Error {
    if error is CancellationError { return error }
    if let error = error as? DecodingError { return locating(TransferError(error, reading: "input"), at: location) }
    guard var known = error as? TransferError else {
      var wrapped = TransferError(.handlerFailed, (error as? any LocalizedError)?.errorDescription ?? "\(error)")
      wrapped.underlying = error
      wrapped.location = location
      return wrapped
    }
    if known.location == Location() { known.location = location }
    known.location.file = known.location.file ?? location.file
    return known
  }
}

extension TransferError: CustomStringConvertible, LocalizedError {
  /// The place, the message and the advice on one line.
  public var description: String {
    let wayOut = isSalvageable ? "TransferOptions.salvages keeps what is whole" : nil
    return location.prefixing([message, advice, wayOut].compactMap(\.self).joined(separator: "; "))
  }

  /// The same as ``description``.
  public var errorDescription: String? { description }
}
