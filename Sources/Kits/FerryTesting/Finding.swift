@_exported import Ferry

/// A promise that a plugin does not keep.
public struct Finding: Hashable, Sendable, CustomStringConvertible, CustomDebugStringConvertible {
  /// A promise that every plugin makes. Later releases may add more.
  public struct Promise: Hashable, Sendable, CustomStringConvertible {
    /// The promise's stable name.
    public let description: String

    /// Its declarations agree with one another and with the other plugins'.
    public static let declarations: Promise = Promise(description: "declarations")
    /// What a handler says it keeps arrives, what it says it drops does not, and the rest is reported.
    public static let fidelity: Promise = Promise(description: "fidelity")
    /// What it writes is detected as its own type.
    public static let detection: Promise = Promise(description: "detection")
    /// It takes sound input, however that is cut into chunks.
    public static let robustness: Promise = Promise(description: "robustness")
    /// It lets a cancellation through.
    public static let cancellation: Promise = Promise(description: "cancellation")
    /// Nothing is known of a claim: no sample reaches the handler, or nothing reads back what it writes.
    public static let coverage: Promise = Promise(description: "coverage")
  }

  /// Which promise is broken.
  public let promise: Promise
  /// The handler, such as `Recipe -> public.json`, or the plugin's name.
  public let subject: String
  /// What was seen, and what to do.
  public let message: String

  /// The finding on one line.
  public var description: String { "\(subject): \(message) [\(promise)]" }
  /// The same, so that a failed test shows it.
  public var debugDescription: String { description }
}

extension Plugin {
  /// Tries the plugin's handlers on samples, and returns the promises that they break.
  ///
  /// ```swift
  /// #expect(RecipePlugin().check(samples: [soup, pie]) == [])
  /// ```
  ///
  /// Readers are also fed their input cut short at up to 400 places. An error is then right; a trap ends the test run.
  ///
  /// Values are compared field by field. Of a record that lists no fields, it sees a changed value only in a facet that
  /// `Gist` has, or where an `Equatable` record is promised back whole. It says nothing of a facet that no sample holds.
  ///
  /// - Parameters:
  ///   - samples: Records of each type that the plugin takes, which between them hold every facet. For a format that
  ///     it only reads, add a file's `Data`.
  ///   - others: Plugins that it needs, besides its dependencies.
  public func check(samples: [any Sendable], alongside others: [any Plugin] = []) -> [Finding] {
    do {
      var inspection = Inspection(resolver: try Resolver(plugins: [self] + others), plugin: name)
      return inspection.run(samples)
    } catch {
      return [Finding(promise: .declarations, subject: name, message: "\(error)")]
    }
  }
}
