/// What a transfer did, and what it lost.
public struct TransferReport: Hashable, Sendable, CustomStringConvertible {
  /// What ``TransferOptions/verifies`` has held against the output.
  public struct Verification: Hashable, Sendable, Codable {
    /// How many records of the input.
    public internal(set) var records: Int
    /// How many values they had.
    public internal(set) var values: Int
  }

  /// Records that `unique` has made one.
  public struct Merge: Hashable, Sendable, Codable {
    /// What the one record is called.
    public let name: String?
    /// Where each of them stood.
    public let locations: [Location]
  }

  /// What one circle of `hide` has taken out. It does not say where the circle is.
  public struct Hiding: Hashable, Sendable, Codable, CustomStringConvertible {
    /// How many positions and texts. If there are none, the circle may be in the wrong place.
    public let count: Int
    /// Such as "hid 212 points and 1 description near the given position".
    public let description: String
  }

  /// The steps that records took, each once, in the order of first use.
  public internal(set) var steps: [Route.Step] = []
  /// How many records the inputs held.
  public internal(set) var recordsRead: Int = 0
  /// How many records were delivered or written.
  public package(set) var recordsWritten: Int = 0
  /// How many records the caller's stages left out, which is no loss.
  public internal(set) var recordsFiltered: Int = 0

  /// How many records `unique` merged into earlier ones.
  public internal(set) var recordsMerged: Int = 0

  /// Which those were, and into which they went.
  public internal(set) var merges: [Merge] = []

  /// How many records a ``RecordEdit`` changed. Those that it left out are among the filtered ones.
  public internal(set) var recordsEdited: Int = 0

  /// What each circle of `hide` has taken out, which is no loss.
  public internal(set) var hidden: [Hiding] = []

  /// What was lost or mended, the gravest kinds first.
  public internal(set) var losses: [Loss] = []
  /// What is worth knowing and is no loss, such as a limit that must be raised to read the output back.
  public internal(set) var notes: [String] = []
  /// The counts in the records' own words, such as "read 18 caches with 22 children and wrote 18 caches".
  public internal(set) var overview: String = ""
  /// Set if the output was read back, and differs from the input only as the losses say.
  public internal(set) var verified: Verification?
  /// What the report was made of. A decoded one lacks that, and is equal all the same.
  var totals: Uncompared<Totals?> = Uncompared(nil)

  /// Whether nothing was lost, made up or mended.
  public var isLossless: Bool { losses.isEmpty }

  /// The loss of one kind to one facet, if there was any.
  public subscript(kind: Loss.Kind, facet: Facet) -> Loss? {
    losses.first { $0.kind == kind && $0.facet == facet }
  }

  /// What was hidden and then the losses on one line, or "nothing was lost".
  public var description: String {
    let lost = isLossless ? ["nothing was lost"] : losses.map(\.description)
    return (hidden.map(\.description) + lost).joined(separator: ", ")
  }
}

/// A result, with the report on how it came about.
public struct Loaded<Value> {
  /// The result.
  public let value: Value
  /// What was lost on the way.
  public let report: TransferReport
}

extension Loaded: Sendable where Value: Sendable {}
