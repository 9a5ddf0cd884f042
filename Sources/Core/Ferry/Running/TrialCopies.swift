/// What has reached a stage of one record that was converted only to be looked at.
///
/// The stage decides on the copies. If it changes none of them, the record itself goes on, and has lost nothing.
struct TrialCopies {
  /// A record that was made of the original, at the node where it ended.
  struct Copy {
    let record: TrackedRecord
    let node: Node
    /// Whether it has become what the stage wants.
    let hasArrived: Bool
  }

  var copies: [Copy] = []
  /// Whether a step has held something back, so that the copies may be of other records, or not all of this one.
  var mayNotMatchRecord: Bool = false
}
