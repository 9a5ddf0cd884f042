import FerryKit

/// Gives out what activities and courses are known by, of which the schema lets no two be equal.
struct UniqueKeys {
  private static let longestCourseName: Int = 15

  /// How often each key has been asked for.
  private var uses: [String: Int] = [:]

  /// The time of the start, with a millisecond more for each earlier activity that started then.
  mutating func id(ofActivityAt start: Date) -> String {
    Timestamp.exactText(of: start + Double(use(Timestamp.exactText(of: start)) - 1) / 1000)
  }

  mutating func name(ofCourse name: String?, at location: Location, _ context: HandlerContext) -> String {
    let short = String(tcxName: name, or: "Course", length: Self.longestCourseName, at: location, context)
    var candidate = short
    var count = use(short)
    while count > 1 {
      let number = " \(uses[short] ?? count)"
      candidate = short.cut(to: Self.longestCourseName - number.count) + number
      count = use(candidate) > 1 ? use(short) : 1
    }
    if name != nil && candidate != short {
      context.report(.approximated, .name, "a second '\(short)' became '\(candidate)'", at: location)
    }
    return candidate
  }

  private mutating func use(_ key: String) -> Int {
    uses[key, default: 0] += 1
    return uses[key] ?? 1
  }
}

extension String {
  /// A name as the schema wants it: there, short, and without runs of blanks.
  init(tcxName name: String?, or fallback: String, length: Int, at location: Location, _ context: HandlerContext) {
    guard let name = name?.nonBlank else {
      context.report(.invented, .name, "TCX needs one", at: location)
      self = fallback
      return
    }
    self = name.split(whereSeparator: \.isWhitespace).joined(separator: " ").cut(to: length)
    if self != name {
      context.report(.approximated, .name, "'\(name.excerpt)' was cut to TCX's \(length) characters", at: location)
    }
  }

  fileprivate func cut(to length: Int) -> String { String(UnicodeScalarView(unicodeScalars.prefix(length))).trimmed }
}
