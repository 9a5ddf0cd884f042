import FerryGPX
import FerryKit

/// Finds the cache that a waypoint belongs to: the one that an extension names, or else the one whose code is the
/// waypoint's but for the first two characters.
struct ChildLinks {
  private var byCode: [String: Int] = [:]
  private var bySuffix: [Substring: Int] = [:]

  /// - Parameter caches: The code at each position where a cache stands.
  init(caches: [String?]) {
    for (index, code) in caches.enumerated().reversed() {
      guard let code = code?.trimmed.asciiUppercased else { continue }
      byCode[code] = index
      if code.count > 2 { bySuffix[code.dropFirst(2)] = index }
    }
  }

  init(_ points: [GPX.Point]) { self.init(caches: points.map { $0.hasListing ? $0.name : nil }) }

  /// The position of the waypoint's cache.
  func parent(of point: GPX.Point) -> Int? {
    guard !byCode.isEmpty, !point.hasListing else { return nil }
    if let stated = point.statedParent { return byCode[stated.asciiUppercased] }
    return Self.mayBeChild(point) ? point.name.flatMap { bySuffix[$0.trimmed.asciiUppercased.dropFirst(2)] } : nil
  }

  /// Whether the waypoint could belong to a cache that has not been read yet.
  static func mayBeChild(_ point: GPX.Point) -> Bool {
    point.claimsToBeChild
      || point.name?.trimmed.utf8.dropFirst(2).allSatisfy { $0.isASCIIDigit || $0.isASCIIUppercase } == true
  }
}
