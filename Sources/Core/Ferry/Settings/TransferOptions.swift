/// How a transfer runs.
public struct TransferOptions: Sendable {
  /// What a ``FormatOption`` was set to.
  enum Setting: Sendable {
    case value(any Sendable)
    case text(String)
  }

  /// Whether anything in the report fails the transfer, with ``TransferError/Code/lossRefused`` and no output.
  public var failsOnLoss: Bool
  /// Whether bytes that already have the requested type are read and written anew, which repairs them.
  public var rewrites: Bool
  /// Whether what is whole in a damaged input is kept, and the rest reported. Otherwise damage fails the transfer.
  public var salvages: Bool = false
  /// Whether written bytes are read back and compared with the input, which waits in memory for that.
  ///
  /// A difference that the report does not name fails the transfer with ``TransferError/Code/verificationFailed``, before
  /// any file appears. Otherwise the report is ``TransferReport/verified``. Loading values is not affected.
  public var verifies: Bool = false
  /// Whether loading many values leaves out a file's headers, such as KML's styles, and reports what they hold.
  public var omitsHeaders: Bool = false
  /// The files of a folder that could hold records, and that the tool has not made inputs of.
  package var unreadFiles: [Loss.Example] = []
  /// The circles of `hide`, by their order, that have met something in another file and so are no mistake.
  package var trustedCircles: Set<Int> = []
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
  /// The options that were set, by name.
  private(set) var settings: [String: Setting] = [:]

  /// Makes options.
  public init(
    failsOnLoss: Bool = false, rewrites: Bool = false, salvages: Bool = false, verifies: Bool = false,
    omitsHeaders: Bool = false, envelope: ContentType? = nil, limits: [Limit: Int] = [:], exampleLimit: Int = 3,
    progress: (@Sendable (Double) -> Void)? = nil
  ) {
    self.failsOnLoss = failsOnLoss
    self.rewrites = rewrites
    self.salvages = salvages
    self.verifies = verifies
    self.omitsHeaders = omitsHeaders
    self.envelope = envelope
    self.limits = limits
    self.exampleLimit = exampleLimit
    self.progress = progress
  }

  /// The type that the transfer writes, or whose output it reads back.
  var outputType: ContentType?
  /// Whether the records are read to be compared with those of another file of their format.
  var comparesOneFormat: Bool = false

  /// The options under which an output is read back: the same limits, and those settings that it was written with.
  func forReadingBack(keeping names: Set<String>) -> TransferOptions {
    var options = TransferOptions(limits: limits)
    options.outputType = outputType
    options.settings = settings.filter { names.contains($0.key) }
    return options
  }

  /// Gives an option a value.
  public mutating func set<Value>(_ option: FormatOption<Value>, to value: Value) {
    settings[option.name] = .value(value)
  }

  /// Gives an option a value as a user typed it.
  ///
  /// An unknown name or a bad value fails the transfer with ``TransferError/Code/invalidOption``, which lists the right
  /// ones.
  public mutating func set(_ name: String, to text: String) { settings[name] = .text(text) }

  package func value<Value>(of option: FormatOption<Value>) -> Value {
    switch settings[option.name] {
    case .value(let value): value as? Value ?? option.defaultValue
    case .text(let text): option.parse(text) ?? option.defaultValue
    case nil: option.defaultValue
    }
  }
}
