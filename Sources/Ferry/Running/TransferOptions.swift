/// How a transfer runs.
public struct TransferOptions: Sendable {
  /// Whether anything in the report fails the transfer, with ``TransferError/Code/lossRefused`` and no output.
  public var failsOnLoss: Bool
  /// Whether bytes that already have the requested type are read and written anew, which repairs them.
  public var rewrites: Bool
  /// The type of an ``Envelope`` to put written bytes in.
  public var envelope: ContentType?
  /// The limits that differ from their defaults.
  public var limits: [Limit: Int]
  /// How many examples a report keeps of each loss.
  public var exampleLimit: Int
  /// Called with the fraction of the input that is done, rising to 1. It may be called on any thread.
  public var progress: (@Sendable (Double) -> Void)?
  /// The last step before files appear. What it throws fails the transfer.
  package var beforeCommit: @Sendable (TransferReport) throws -> Void = { _ in }

  /// Makes options.
  public init(
    failsOnLoss: Bool = false, rewrites: Bool = false, envelope: ContentType? = nil, limits: [Limit: Int] = [:],
    exampleLimit: Int = 3, progress: (@Sendable (Double) -> Void)? = nil
  ) {
    self.failsOnLoss = failsOnLoss
    self.rewrites = rewrites
    self.envelope = envelope
    self.limits = limits
    self.exampleLimit = exampleLimit
    self.progress = progress
  }
}
