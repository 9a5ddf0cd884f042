import FerryKit

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// The database's patterns for file names.
struct Globs: Sendable {
  private struct Glob {
    let weight: Int
    let type: String
    let pattern: String
    let isCaseSensitive: Bool

    var isLiteral: Bool { !pattern.utf8.contains(where: "*?[".utf8.contains) }
  }

  private var all: [Glob] = []

  /// - Parameter files: The rows of each `globs2`, which are a weight, a type, a pattern and any flags.
  init(_ files: [[[String]]]) {
    var discarded: Set<String> = []
    for rows in files {
      let whole = rows.filter { $0.count >= 3 && !discarded.contains($0[1]) }
      for row in whole {
        guard let weight = Int(row[0]), row[2] != "__NOGLOBS__" else { continue }
        all.append(
          Glob(weight: weight, type: row[1], pattern: row[2], isCaseSensitive: row.dropFirst(3).contains("cs")))
      }
      discarded.formUnion(whole.filter { $0[2] == "__NOGLOBS__" }.map { $0[1] })
    }
  }

  /// The types of the best patterns that match: a whole name before any other, and then the longest, heaviest first.
  func types(matching name: String) -> [String] {
    let lowercased = name.asciiLowercased
    let exact = all.filter { fnmatch($0.pattern, name, 0) == 0 }
    let loose = all.filter { !$0.isCaseSensitive && fnmatch($0.pattern.asciiLowercased, lowercased, 0) == 0 }
    // `*.C` is C++, although `*.c` is listed once more without its flag, for programs that know no flags.
    let matches = exact.contains(where: \.isCaseSensitive) ? exact : loose
    func rank(_ glob: Glob) -> (Int, Int, Int) {
      let isSuffix = glob.pattern.hasPrefix("*") && !glob.pattern.dropFirst().contains { $0 == "*" || $0 == "[" }
      return (glob.isLiteral ? 1 : 0, isSuffix ? 1 : 0, glob.pattern.count)
    }
    guard let best = matches.map(rank).max(by: <) else { return [] }
    return matches.filter { rank($0) == best }.sorted { $0.weight > $1.weight }.map(\.type).withoutRepeats
  }

  func extensions(of type: String) -> [String] {
    let suffixes = all.filter { $0.type == type && $0.pattern.hasPrefix("*.") }.map { String($0.pattern.dropFirst(2)) }
    return suffixes.filter { !$0.utf8.contains(where: "*?[".utf8.contains) }.withoutRepeats
  }
}
