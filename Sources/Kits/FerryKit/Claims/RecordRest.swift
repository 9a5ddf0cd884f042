@_spi(Plugins) import Ferry

/// What a reader has not taken of its source, with the values that stood there.
///
/// A reader looks at its source through a claiming view (``JSONClaims``, ``RowClaims``, ``LineClaims``, or `XMLClaims` of
/// `FerryXMLKit`), which puts here whatever the reader did not ask for. So a reader lists what it understands, and what
/// it has never heard of still reaches the report. What a reader has neither reported nor taken is reported when it lets go
/// of the rest, which is at its end at the latest.
public final class RecordRest {
  /// Gives the topic of a value, from the name of the outermost thing that was not taken, and the value's whole path.
  @_spi(Plugins) public typealias Glossary = (_ subject: String, _ path: String) -> RecordField.Topic

  private struct Slot {
    let path: String
    let topic: RecordField.Topic
    var values: [RecordField.Value] = []
  }

  /// The paths of earlier records are remembered for their topics, but not without end.
  private static let mostIdleSlots: Int = 4096

  private let glossary: Glossary
  private weak var reader: HandlerContext? = HandlerContext.ofRunningReader
  private var slots: [Slot] = []
  private var numbers: [String: Int] = [:]
  /// The slots that have a value, in the order in which they got their first.
  private var filled: [Int] = []

  /// Makes an empty rest, whose values get the topics that `glossary` gives. That only chooses words, and omits nothing.
  @_spi(Plugins) public init(glossary: @escaping Glossary) { self.glossary = glossary }

  /// Makes an empty rest, whose values all fall under one facet, and are called by their source's own names.
  public convenience init(under facet: Facet) {
    self.init { subject, _ in RecordField.Topic(subject, facet, title: "'\(subject.excerpt)'") }
  }

  deinit {
    if let reader { report(to: reader) }
  }

  /// Adds a value that a reader has taken, and has found that it cannot use.
  public func add(_ value: RecordField.Value, at path: String, of subject: String) {
    let number = numbers[path] ?? addSlot(at: path, of: subject)
    if slots[number].values.isEmpty { filled.append(number) }
    slots[number].values.append(value)
  }

  /// A field for each path, which is a series if that had several values. The rest is then empty for the next record.
  public func takeFields() -> [RecordField] {
    guard !filled.isEmpty else { return [] }
    let fields = filled.map { number in
      let values = slots[number].values
      slots[number].values = []
      let value = values.count == 1 ? values[0] : .series(.init(count: values.count, of: "value", runs: { [values] }))
      return RecordField(slots[number].path, about: slots[number].topic, value)
    }
    filled.removeAll(keepingCapacity: true)
    if slots.count > Self.mostIdleSlots {
      slots = []
      numbers = [:]
    }
    return fields
  }

  /// Reports it all as dropped, for a reader whose records have no room for a rest. It is then empty for the next record.
  public func report(to context: HandlerContext) {
    for field in takeFields() {
      // A path says nothing to people who have been told its topic in their own words.
      let isPlain = field.topic.map { $0.name != field.name && !$0.title.hasPrefix("'") } == true
      context.report(.dropped, field, isPlain ? "" : field.name.excerpt)
    }
  }

  private func addSlot(at path: String, of subject: String) -> Int {
    numbers[path] = slots.count
    slots.append(Slot(path: path, topic: glossary(subject, path)))
    return slots.count - 1
  }
}

extension String {
  /// Nesting could otherwise make each of many paths nearly as long as the file.
  private static let longestPath: Int = 160

  /// This path with one more step.
  package func descending(to step: String) -> String {
    guard !isEmpty else { return step }
    guard utf8.count < Self.longestPath else { return hasSuffix("/…") ? self : self + "/…" }
    return self + "/" + step
  }
}
