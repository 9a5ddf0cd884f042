/// Losses from reading, which are reported unless the record's original is written back.
struct Doubts {
  private struct Doubt {
    let kind: Loss.Kind
    let facet: Facet
    let fields: [RecordField]
    let example: Loss.Example
    var count: Int = 1
  }

  /// A report shows only the first few, so those of a million rows are only counted.
  private static let mostKeptSingly: Int = 32

  private var all: [Doubt] = []

  var isEmpty: Bool { all.isEmpty }

  var fields: [RecordField] { all.flatMap(\.fields) }

  mutating func add(_ kind: Loss.Kind, _ facet: Facet, fields: [RecordField], _ example: Loss.Example) {
    add(Doubt(kind: kind, facet: facet, fields: fields, example: example))
  }

  /// Takes over those of further records.
  mutating func add(_ others: Doubts) {
    for doubt in others.all { add(doubt) }
  }

  /// Takes out those about values that another record has too, so that they share the fate of that one's.
  mutating func subtract(_ others: Doubts) {
    guard !isEmpty, case let shared = Set(others.fields), !shared.isEmpty else { return }
    all.removeAll { !$0.fields.isEmpty && shared.isSuperset(of: $0.fields) }
  }

  /// Takes out those about a record's own fields, which count once for it.
  mutating func takeEntries() -> [RecordAccount.Entry] {
    defer { all.removeAll { !$0.fields.isEmpty } }
    return all.filter { !$0.fields.isEmpty }.map {
      RecordAccount.Entry(kind: $0.kind, facet: $0.facet, fields: $0.fields, detail: $0.example.detail)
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
