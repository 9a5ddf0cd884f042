/// Losses from reading, which are reported unless the record's original is written back.
struct Doubts {
  private struct Doubt {
    let kind: Loss.Kind
    let facet: Facet
    var fields: [RecordField]
    let example: Loss.Example
    var count: Int = 1
  }

  /// A report shows only the first few, so those of a million rows are only counted.
  private static let mostKeptSingly: Int = 32

  private var all: [Doubt] = []

  var isEmpty: Bool { all.isEmpty }

  var droppedFields: [RecordField] { all.filter { $0.kind == .dropped }.flatMap(\.fields) }

  mutating func add(_ kind: Loss.Kind, _ facet: Facet, fields: [RecordField], _ example: Loss.Example) {
    // Several fields that go for one reason are one loss.
    if let last = all.last, last.example == example, last.kind == kind, last.facet == facet, !fields.isEmpty {
      all[all.count - 1].fields += fields
      return
    }
    add(Doubt(kind: kind, facet: facet, fields: fields, example: example))
  }

  /// Takes over those of further records.
  mutating func add(_ others: Doubts) {
    for doubt in others.all { add(doubt) }
  }

  /// Takes out the values that another record has too, so that they share the fate of that one's.
  mutating func subtract(_ others: Doubts) {
    guard !isEmpty, case let shared = Set(others.droppedFields), !shared.isEmpty else { return }
    all = all.compactMap { doubt in
      guard doubt.kind == .dropped, !doubt.fields.isEmpty else { return doubt }
      var own = doubt
      own.fields.removeAll(where: shared.contains)
      return own.fields.isEmpty ? nil : own
    }
  }

  /// Takes out the texts of one facet that would be reported as dropped.
  mutating func takeDroppedTexts(under facet: Facet) -> [(name: String, text: String)] {
    var texts: [(name: String, text: String)] = []
    all.removeAll { doubt in
      guard doubt.kind == .dropped, doubt.facet == facet, doubt.count == 1, doubt.fields.count == 1,
        let text = doubt.fields[0].value.text
      else { return false }
      texts.append((doubt.fields[0].name, text))
      return true
    }
    return texts
  }

  func report(into tally: inout LossTally) {
    for doubt in all {
      for _ in 0..<doubt.count {
        tally.add(doubt.kind, doubt.facet, in: [doubt.example.location.file], fields: doubt.fields) { doubt.example }
      }
    }
  }

  private mutating func add(_ doubt: Doubt) {
    func isAlike(_ other: Doubt) -> Bool {
      other.kind == doubt.kind && other.facet == doubt.facet && other.fields.map(\.name) == doubt.fields.map(\.name)
    }
    guard all.count >= Self.mostKeptSingly, let index = all.lastIndex(where: isAlike) else { return all.append(doubt) }
    all[index].count += doubt.count
  }
}
