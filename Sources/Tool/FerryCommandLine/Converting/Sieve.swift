@_spi(Plugins) import FerryKit

/// Holds records against all the tests, and remembers enough to say why none has passed.
struct Sieve: Sendable {
  /// What has come as far as one test.
  private struct Seen {
    var hasPassed: Bool = false
    var texts: [String] = []
  }

  private static let mostTexts: Int = 4

  let tests: [FieldTest]
  private let seen: Locked<[Seen]>

  private let options: TransferOptions

  init(_ tests: [FieldTest], options: TransferOptions) {
    self.tests = tests
    self.options = options
    seen = Locked(tests.map { _ in Seen() })
  }

  func passes(_ record: any Sendable) throws -> Bool {
    guard !tests.isEmpty else { return true }
    let faceted = record as? any FacetedRecord
    var fields = faceted?.fields ?? []
    if let faceted, tests.contains(where: { Measures.names.contains($0.field) }) {
      // A table's own column of that name comes first.
      let own = Set(fields.map(\.name.asciiLowercased))
      fields += Measures(of: faceted, with: fields).fields.filter { !own.contains($0.name) }
    }
    let kind = faceted?.recordKind ?? .record
    var shared = TimeWindow()
    for (index, test) in tests.enumerated() {
      let holds: Bool
      if let timed = record as? any TimedRecord, let (window, isExcluded) = test.window {
        // One and the same occurrence of a series must pass all tests of its time.
        if !isExcluded { shared.narrow(to: window) }
        holds = try timed.takesPlace(in: isExcluded ? window : shared, HandlerContext(alone: options)) != isExcluded
      } else {
        holds = try test.holds(for: fields, of: kind)
      }
      seen.withLock { seen in
        seen[index].hasPassed = seen[index].hasPassed || holds
        guard !seen[index].hasPassed, seen[index].texts.count < Self.mostTexts,
          case .text(let text) = test.values(among: fields, of: kind).first, !seen[index].texts.contains(text)
        else { return }
        seen[index].texts.append(text)
      }
      guard holds else { return false }
    }
    return true
  }

  /// A line about the test that has stopped the last of the records, if one has.
  var explanation: [String] {
    guard let (test, seen) = zip(tests, seen.withLock { $0 }).first(where: { !$1.hasPassed }) else { return [] }
    let values = seen.texts.isEmpty ? "" : "; it met \(seen.texts.map { "'\($0.excerpt)'" }.listed)"
    return ["  no record passed '\(test.spelling.excerpt)'\(values)"]
  }
}

extension TimeWindow {
  fileprivate mutating func narrow(to other: TimeWindow) {
    start = [start, other.start].compactMap(\.self).max()
    end = [end, other.end].compactMap(\.self).min()
    zone = zone ?? other.zone
  }
}
