/// The headers of a transfer that writes a file for each record. A record that was held back still finds its own.
final class HeaderShelf {
  final class Header {
    let record: TrackedRecord
    var isUsed: Bool = false

    init(_ record: TrackedRecord) { self.record = record }
  }

  /// Where a record came from. One input may be an archive of several files, and values have no file.
  private enum Source: Hashable {
    case file(String)
    case input(Int)
  }

  private var all: [Header] = []
  /// For each source, the headers of each of its documents.
  private var documents: [Source: [[Header]]] = [:]
  /// Those that converters have made up.
  private var ofSteps: [Header] = []

  /// Those that went into no file.
  var unused: [TrackedRecord] { all.filter { !$0.isUsed }.map(\.record) }

  func add(_ record: TrackedRecord, ofInput input: Int) {
    let header = Header(record)
    all.append(header)
    guard record.role == .inputHeader else { return ofSteps.append(header) }
    let source = Self.source(of: record, ofInput: input)
    // Numbers that start again are those of a file that was given twice.
    if let latest = documents[source]?.last?.last, latest.record.number > record.number { documents[source] = nil }
    guard let count = documents[source]?.count, record.detailed?.startsDocument != true else {
      return documents[source, default: []].append([header])
    }
    documents[source]?[count - 1].append(header)
  }

  /// The headers that stand before a record in its document, and those that the steps on its way have made up.
  func describing(_ record: TrackedRecord, ofInput input: Int, madeBy handlers: [Handler]) -> [Header] {
    let madeUp = ofSteps.filter { header in handlers.contains { header.record.role == .stepHeader($0.step) } }
    let candidates = documents[Self.source(of: record, ofInput: input)] ?? []
    var undecided = candidates.indices
    while !undecided.isEmpty {
      let middle = undecided.lowerBound + undecided.count / 2
      let isBefore = candidates[middle][0].record.number < record.number
      undecided = isBefore ? (middle + 1)..<undecided.upperBound : undecided.lowerBound..<middle
    }
    let document = candidates[..<undecided.lowerBound].last ?? []
    return document.prefix { $0.record.number < record.number } + madeUp
  }

  private static func source(of record: TrackedRecord, ofInput input: Int) -> Source {
    record.account.location.file.map(Source.file) ?? .input(input)
  }
}

extension TrackedRecord {
  /// Its place in its input. Where that is unknown, headers come before all records.
  fileprivate var number: Int { account.location.record ?? (isHeader ? 0 : .max) }
}
