import FerryGPX
@_spi(Plugins) import FerryKit

/// Finds the cache that a waypoint belongs to: the one that an extension names, or else the one whose code is the
/// waypoint's but for the first two characters.
struct ChildLinks {
  /// What a waypoint says of its cache.
  enum Clue {
    case code(String)
    case endOfCode(Substring)
  }

  private var byCode: [String: Int] = [:]
  private var bySuffix: [Substring: Int] = [:]

  /// Notes a cache. Of two with one code, the later counts.
  mutating func add(cache code: String?, at position: Int) {
    guard let code = code?.trimmed.asciiUppercased else { return }
    byCode[code] = position
    if code.count > 2 { bySuffix[code.dropFirst(2)] = position }
  }

  /// The position of the cache that a clue leads to.
  func parent(by clue: Clue?) -> Int? {
    switch clue {
    case .code(let code): byCode[code]
    case .endOfCode(let suffix): bySuffix[suffix]
    case nil: nil
    }
  }

  /// What could tie the waypoint to a cache, which may not have been read yet.
  static func clue(in point: GPX.Point) -> Clue? {
    guard !point.hasListing else { return nil }
    if let stated = point.statedParent { return .code(stated.asciiUppercased) }
    guard let name = point.name?.trimmed else { return nil }
    let isCoded = name.utf8.dropFirst(2).allSatisfy { $0.isASCIIDigit || $0.isASCIIUppercase }
    guard isCoded || point.claimsToBeChild else { return nil }
    return .endOfCode(name.asciiUppercased.dropFirst(2))
  }
}
