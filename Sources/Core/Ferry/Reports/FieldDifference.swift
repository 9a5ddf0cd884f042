@_spi(Plugins) import FerryBasics

/// One way in which the fields of a result differ from those of its source.
public struct FieldDifference: Hashable, Sendable, CustomStringConvertible {
  /// What has become of a field. Later releases may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// The kind's stable name.
    public let description: String

    /// The result lacks the value, or some of a series.
    public static let missing: Kind = Kind(description: "missing")
    /// The result has another value.
    public static let changed: Kind = Kind(description: "changed")
    /// Only the result has the value, or some of a series.
    public static let added: Kind = Kind(description: "added")
  }

  /// How much of a series differs.
  struct Extent: Hashable, Sendable {
    let count: Int
    let total: Int
    let unit: Noun
  }

  /// What has become of the field.
  public let kind: Kind
  /// The field as the source has it or, if it was added, as the result has it.
  public let field: RecordField
  /// What the result has in the place of a single value that has changed.
  var replacement: RecordField.Value?
  /// What a value that has moved now belongs to.
  var newAnchor: RecordField.Anchor?
  /// `nil` for a single value.
  var extent: Extent?
  /// The largest change: in metres for a position, in seconds for a time, and otherwise in the facet's unit.
  var gap: Gap?
  /// Whether the other side says the same in another field, so that nothing is known that was not, or the other way round.
  var isRestated: Bool = false
  /// Why it had to be so, where that is known.
  var cause: String?

  /// Whether its title is that of many fields, so that people need its name too.
  var needsName: Bool = false

  /// How many values differ.
  public var count: Int { extent?.count ?? 1 }

  /// By how much a position, a time or a number has changed at most, with the unit if that is known.
  public var largest: (amount: Double, unit: String?)? { gap.map { ($0.amount, $0.unit ?? field.facet.unit) } }

  /// What people call the field.
  var subject: String { needsName ? "\(field.title) (\(field.name.excerpt))" : field.title }

  /// A line such as "positions: up to 3.2 m apart, at 12 points".
  public var description: String {
    let spot = gap?.spot.map { count == 1 ? " (\($0))" : " (the most at \($0))" }
    return "\(subject): \(detail)\(spot ?? "")"
  }

  /// What has become of the field, in words.
  package var detail: String {
    let words = extent.map(words(forSeries:)) ?? wordsForSingleValue
    return cause.map { "\(words), and \($0)" } ?? words
  }

  /// The kind of loss that names such a difference.
  var lossKind: Loss.Kind {
    switch kind {
    case .missing: .dropped
    case .added: .invented
    default: .approximated
    }
  }

  /// The field as a report counts it: a series has only the values that differ.
  var harmedField: RecordField {
    guard let extent else { return field }
    return field.holding(.series(RecordField.Series(count: extent.count, of: extent.unit, runs: { [] })))
  }

  /// Whether nothing of the field is on the other side.
  var isTotal: Bool { kind != .changed && extent?.count == extent?.total }

  private var wordsForSingleValue: String {
    let own = field.value.quoted(in: field.facet.unit)
    if let old = field.anchor, let newAnchor { return "\(own) has moved from \(old.words) to \(newAnchor.words)" }
    guard let replacement else { return "\(kind) (\(own))" }
    var change = "\(own) became \(replacement.quoted(in: field.facet.unit))"
    if own == replacement.quoted(in: field.facet.unit) { change = wordsForAlikeQuotes(replacement) }
    guard let gap, gap.unit != nil else { return change }
    return "\(change), \(gap.text(in: nil)) apart"
  }

  /// What has changed in bytes of one size, or far into a long text.
  private func wordsForAlikeQuotes(_ replacement: RecordField.Value) -> String {
    guard let old = field.value.text, let new = replacement.text else { return "changed, and has the same size" }
    let context = 12
    let start = max(0, zip(old, new).prefix { $0 == $1 }.count - context)
    return "'…\(String(old.dropFirst(start)).excerpt)' became '…\(String(new.dropFirst(start)).excerpt)'"
  }

  private func words(forSeries extent: Extent) -> String {
    let share = extent.count == extent.total ? "all \(extent.unit.counting(extent.total))" : partOf(extent)
    guard kind == .changed else {
      // A series of the things themselves, such as laps, is not "at" them.
      let isOfItsUnit = field.title == extent.unit.plural
      if isOfItsUnit && isTotal { return "\(kind)" }
      return isOfItsUnit ? "\(partOf(extent)) \(kind)" : "\(kind) at \(share)"
    }
    guard let gap else { return "changed at \(share)" }
    return "up to \(gap.text(in: field.facet.unit)) apart, at \(extent.unit.counting(extent.count))"
  }

  private func partOf(_ extent: Extent) -> String {
    "\(extent.count.withDigitGroups) of \(extent.unit.counting(extent.total))"
  }
}
