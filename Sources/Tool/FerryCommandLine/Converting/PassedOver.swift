@_spi(Plugins) import FerryKit

/// The files of a folder that are not converted, by the reason for that.
struct PassedOver: Sendable {
  /// Why a file is passed over.
  enum Reason: Sendable {
    /// It holds nothing for the target. Unless it is a photo or the like, it may hold something else.
    case type(ContentType, mayHoldRecords: Bool)
    case unreadable(String)
    case isOutput
  }

  private var files: [(path: String, reason: Reason)] = []

  mutating func add(_ file: InputFile, because reason: Reason) { files.append((file.path, reason)) }

  var isEmpty: Bool { files.isEmpty }

  /// The paths of all but the run's own output.
  var paths: [String] { files.filter { if case .isOutput = $0.reason { false } else { true } }.map(\.path) }

  /// Those that could hold records, which makes each a loss.
  var losses: [Loss.Example] {
    files.compactMap { path, reason in
      switch reason {
      case .type(_, mayHoldRecords: true), .unreadable: Loss.Example(file: path, because: reason.words)
      case .type, .isOutput: nil
      }
    }
  }

  /// A line for each reason, which names its first few files.
  var lines: [String] {
    let paths = Dictionary(grouping: files, by: \.reason.words).mapValues { $0.map(\.path) }
    return paths.sorted { $0.key < $1.key }.map { words, paths in "  passed over \(paths.abridged) (\(words))" }
  }
}

extension PassedOver.Reason {
  fileprivate var words: String {
    switch self {
    case .type(let type, _): type.nameForPeople
    case .unreadable(let cause): cause
    case .isOutput: "not read, because it is the output"
    }
  }
}
