/// Counts the records that go into a converter and come out of it, so that one that it swallows shows in the report.
///
/// A streaming converter need not say which output stands for which input, so this goes by when they come:
///
/// - If it never emits late, a record that gave nothing at once was skipped.
/// - If it does, only the records after its last output were surely skipped. The others are accounted for if the
///   numbers agree, if all became one, or if the converter says that it combines records. Otherwise nobody can tell.
struct RecordBalance {
  /// Records that gave nothing at once.
  private struct Held {
    var count: Int = 0
    var examples: [Loss.Example] = []
  }

  let combinesRecords: Bool
  private let exampleLimit: Int
  private var inputCount: Int = 0
  private var outputCount: Int = 0
  /// The records that the handler reported as skipped as they came, which are not in `inputCount`.
  private var promptSkipCount: Int = 0
  private var held: Held = Held()
  private var heldSinceLastOutput: Held = Held()
  private var hasEmittedAtFinish: Bool = false
  /// Whether one record gave several while others were held, which may have been among them.
  private var hasEmittedInBulk: Bool = false

  init(combinesRecords: Bool, exampleLimit: Int) {
    self.combinesRecords = combinesRecords
    self.exampleLimit = exampleLimit
  }

  mutating func noteInput(outputCount: Int, example: () -> Loss.Example) {
    inputCount += 1
    hasEmittedInBulk = hasEmittedInBulk || (outputCount > 1 && held.count > 0)
    guard outputCount == 0 else { return }
    held.count += 1
    heldSinceLastOutput.count += 1
    guard heldSinceLastOutput.examples.count < exampleLimit else { return }
    let example = example()
    heldSinceLastOutput.examples.append(example)
    if held.examples.count < exampleLimit { held.examples.append(example) }
  }

  mutating func noteReportedSkip() { promptSkipCount += 1 }

  mutating func noteOutput(count: Int, isLate: Bool) {
    outputCount += count
    guard count > 0, held.count > 0 else { return }
    hasEmittedAtFinish = hasEmittedAtFinish || isLate
    heldSinceLastOutput = Held()
  }

  func report(_ step: Route.Step, skippedByHandler: Int, file: String?, into tally: inout LossTally) {
    let emitsLate = hasEmittedAtFinish || hasEmittedInBulk || combinesRecords
    let skipped = emitsLate ? heldSinceLastOutput : held
    // What the handler reported later may be of the same records.
    let lateSkipCount = skippedByHandler - promptSkipCount
    tally.add(.skipped, .record, count: max(0, skipped.count - lateSkipCount), examples: skipped.examples)

    let expected = inputCount - max(skipped.count, lateSkipCount)
    let hasAllOrMore = outputCount == expected || (hasEmittedAtFinish && outputCount > expected)
    guard emitsLate, !combinesRecords, !hasAllOrMore, outputCount != 1 else { return }
    let detail =
      "\(step) held records back, and made \(outputCount) of \(expected); "
      + "if it leaves none out, its plugin should say `combiningRecords`"
    tally.add(.dropped, .unknown) { Loss.Example(location: Location(file: file), detail: detail) }
  }
}
