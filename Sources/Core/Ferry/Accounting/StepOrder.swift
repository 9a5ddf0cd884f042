/// Where a step stands in a transfer, by which a report orders the steps that records took.
enum StepOrder: Comparable {
  /// An input's reader, or a transcoder before it.
  case reading(index: Int)
  /// A step on a leg. The last leg has the number 0, and those before it count down from there.
  case onLeg(number: Int, index: Int)
  case finalWriter
  /// A transcoder after the final writer.
  case afterWriter(index: Int)
}
