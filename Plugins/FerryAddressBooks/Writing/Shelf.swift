import FerryKit

/// The room that a layout has for one kind of value, such as phone numbers, and how much of it a row has taken.
struct Shelf {
  /// The columns of one value.
  struct Slot {
    let label: String?
    /// Whether it is repeated as often as is needed, and has a column for the label.
    let isNumbered: Bool
    var columns: [(part: Column.Part, index: Int)] = []

    func column(for part: Column.Part) -> Int? { columns.last { $0.part == part }?.index }
  }

  var slots: [Slot] = []
  /// The positions of the slots that the row has taken. A numbered one is here once for each value.
  var taken: [Int] = []

  init(of kind: Column.Kind, among columns: [Column]) {
    var slotOfBlock: [Column: Int] = [:]
    for (index, column) in columns.enumerated() where column.kind == kind {
      let block = Column(part: .value(kind), label: column.label, number: column.number)
      let slot = slotOfBlock[block] ?? slots.count
      if slot == slots.count { slots.append(Slot(label: column.label, isNumbered: column.heading.contains("#"))) }
      slotOfBlock[block] = slot
      slots[slot].columns.append((column.part, index))
    }
  }

  /// The first free slot with a value's label, or else with a part of that, or else any general one.
  func bestFreeSlot(for label: String?) -> Int? {
    let exact = slots.indices.first { slots[$0].label == label && !taken.contains($0) }
    if let exact { return exact }
    let words = (label?.asciiLowercased ?? "").split(separator: " ").map { $0 == "mobile" ? "cell" : String($0) }
    let free = slots.indices.filter { !taken.contains($0) }
    // A fax's number is no use under a phone's heading.
    let general =
      if words.contains("fax") {
        ["fax", "other fax", "work fax", "home fax"]
      } else {
        words.reversed() + ["", "other", "main", "home", "work", "cell"]
      }
    let wanted = [words.joined(separator: " ")] + general
    return wanted.lazy.compactMap { label in free.first { slots[$0].label?.asciiLowercased ?? "" == label } }.first
  }
}
