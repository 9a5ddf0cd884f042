/// An edit that must reach every record of a transfer, whatever its type, and that keeps count of what it takes out.
package protocol HidingEdit: AnyObject {
  /// What it has taken out so far.
  var hidden: Census { get }
  /// An error if the circle met nothing, but would have with its numbers exchanged or a sign changed.
  var mistake: TransferError? { get }
}

/// The hiding edits of one transfer, in the order in which they have started.
struct HidingEdits {
  private(set) var all: [any HidingEdit] = []
  private var keys: [AnyHashable] = []

  /// The edit that is known by `key`, which is started when it is first asked for.
  mutating func edit<Edit: HidingEdit>(for key: some Hashable, start: () -> Edit) -> Edit {
    let key = AnyHashable(key)
    if let known = keys.firstIndex(of: key).flatMap({ all[$0] as? Edit }) { return known }
    let edit = start()
    keys.append(key)
    all.append(edit)
    return edit
  }

  /// Throws the first mistake of an edit, unless its number is among those that are known to be right.
  func check(trusting trusted: Set<Int>) throws {
    for (number, edit) in all.enumerated() where !trusted.contains(number) {
      if let mistake = edit.mistake { throw mistake }
    }
  }
}
