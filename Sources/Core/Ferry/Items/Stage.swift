/// A step that a caller has added to items. Items that share one share its work, so `unique` sees them all.
final class Stage: Sendable {
  enum Work: Sendable {
    /// Says whether a record goes on.
    case filter(@Sendable (any Sendable) throws -> Bool)
    /// Gives what goes on in the place of a record, or `nil` to leave that out.
    case transform(@Sendable (any Sendable) throws -> (any Sendable)?)
    case edit(EditSequence)
    case unique
  }

  /// The type that records are brought to. `nil` takes each as what it is, with any that belong to it.
  let input: RecordType?
  /// The type of what goes on, if that is not the input's.
  let output: RecordType?
  let others: ItemProvider.OtherRecords
  let work: Work

  init(taking input: RecordType?, making output: RecordType? = nil, others: ItemProvider.OtherRecords, _ work: Work) {
    self.input = input
    self.output = output
    self.others = others
    self.work = work
  }

  convenience init<Input: Sendable, Output: Sendable>(
    others: ItemProvider.OtherRecords, transform: @escaping @Sendable (Input) throws -> Output?
  ) {
    let work = Work.transform { value in try (value as? Input).flatMap(transform) }
    self.init(taking: RecordType(Input.self), making: RecordType(Output.self), others: others, work)
  }
}

extension Stage {
  /// The types that it takes as they are: its input, and those that a lens shows as that.
  var forms: [RecordType] {
    guard let input else { return [] }
    guard case .edit(let edits) = work else { return [input] }
    return edits.lenses.map(\.outer) + [input]
  }

  /// Whether it changes records and leaves their type, so that each can stay in its own format.
  var changesInPlace: Bool {
    switch work {
    case .edit: true
    case .transform: output == input
    case .filter, .unique: false
    }
  }

  /// Whether it is an edit that goes by the fields of each record's fullest form.
  var needsFullestForms: Bool { if case .edit(let edits) = work { edits.needsFullestForms } else { false } }

  /// Whether it never changes a record.
  var isFilter: Bool { if case .filter = work { true } else { false } }

  /// Whether a record is brought to it as a copy, so that one which it does not change can go on as it was.
  var looksAtCopies: Bool { input != nil }
}

extension Stage: Hashable {
  static func == (left: Stage, right: Stage) -> Bool { left === right }

  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
