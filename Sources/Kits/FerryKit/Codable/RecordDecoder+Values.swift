@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

// JSON must have the type that a key needs. A cell is text, and is read in any way that people type such a value.
extension RecordDecoder {
  /// What parts the elements of a list in a cell.
  static let listSeparator: Character = ";"

  private static let flags: [String: Bool] = [
    "true": true, "yes": true, "y": true, "1": true, "false": false, "no": false, "n": false, "0": false,
  ]

  /// A value of a type that has no values inside it, or `nil` for any other type.
  func scalar(_ type: any Decodable.Type) throws -> (any Decodable)? {
    func require<Value>(_ value: Value?, _ wanted: String) throws -> Value {
      guard let value else { throw mismatch(type, wanted) }
      return value
    }

    switch type {
    case is String.Type: return try require(text, "text")
    case is Bool.Type: return try require(flag, "true or false")
    case is Double.Type: return try require(real(), "a number") as Double
    case is Float.Type: return try require(real(), "a number") as Float
    case is Decimal.Type: return try require(numberText().flatMap { Decimal(string: $0) }, "a number")
    case let integer as any (FixedWidthInteger & Decodable).Type:
      return try require(whole(integer), "a whole number that fits \(type)")
    case is Date.Type: return try require(date(), "a date, such as 2024-05-01 or 2024-05-01T14:30:00Z")
    case is URL.Type: return try require(text.flatMap { URL(string: $0.trimmed) }, "a URL")
    case is Data.Type: return try require(text.flatMap { Data(base64Encoded: $0) }, "Base64")
    default: return nil
    }
  }

  /// The object that a cell spells as JSON, or else the enum's case that it names.
  func object(inCell text: String) -> JSONValue {
    guard let word = text.nonBlank?.trimmed else { return .object([]) }
    guard let json = json(inCell: word), json.members != nil else { return .object([.init(word, .object([]))]) }
    return json
  }

  /// Makes a list of a cell that has JSON, or elements between semicolons, line breaks or commas.
  func expandList(inCell text: String) {
    if let json = json(inCell: text), json.elements != nil { return source.assign(json) }
    var parts = text.split { $0 == Self.listSeparator || $0.isNewline }
    if parts.count == 1, text.contains(",") {
      parts = text.split(separator: ",")
      doubt(codingPath, "took '\(text.excerpt)' as \(parts.count) values; part them with semicolons to be sure")
    }
    source.content = .list
    source.children = parts.compactMap(\.trimmed.nonBlank).map { ("", CodedValue(.cell($0))) }
  }

  private func json(inCell text: String) -> JSONValue? {
    guard let first = text.trimmed.utf8.first, first == .leftBrace || first == .leftBracket else { return nil }
    return try? JSONReader.value(of: text, context)
  }

  private var cell: String? { if case .cell(let text) = source.content { text } else { nil } }

  private var text: String? { if case .text(let text) = source.content { text } else { cell } }

  private var flag: Bool? {
    if case .flag(let flag) = source.content { return flag }
    return cell.flatMap { Self.flags[$0.trimmed.asciiLowercased] }
  }

  private func numberText() throws -> String? {
    if case .number(let spelling) = source.content { return spelling }
    guard let typed = cell?.trimmed else { return nil }
    if typed.markBeforeThreeDigits == nil { return typed.isJSONNumber ? typed : typed.mendedDecimal }
    guard let decimal = spelling.decimal(typed, in: source.column) else {
      throw failure(.thousandsOrDecimals, in: typed)
    }
    return decimal
  }

  private func failure(_ doubt: TableSpelling.Doubt, in text: String) -> DecodingError {
    let cause = DecodingError.Context(codingPath: codingPath, debugDescription: "is '\(text.excerpt)', which \(doubt)")
    return .typeMismatch(String.self, cause)
  }

  private func real<Real: BinaryFloatingPoint & LosslessStringConvertible>() throws -> Real? {
    if let number = try numberText() { return Real(number).flatMap { $0.isFinite ? $0 : nil } }
    return text.flatMap { ["nan", "inf", "-inf"].contains($0) ? Real($0) : nil }
  }

  private func whole<Whole: FixedWidthInteger & Decodable>(_ type: Whole.Type) throws -> (any Decodable)? {
    // Nobody gives a whole number three decimals, so a mark before three digits parts thousands.
    if let typed = cell?.trimmed, let digits = typed.withoutThousandsMarks { return Whole(digits) }
    guard let numberText = try numberText() else { return nil }
    if let number = Whole(numberText) { return number }
    let mostExactDouble = 9e15
    return Double(numberText).flatMap { $0.magnitude < mostExactDouble ? Whole(exactly: $0) : nil }
  }

  private func date() throws -> Date? {
    if case .number(let spelling) = source.content, let seconds = Double(spelling), seconds.isFinite {
      doubt(codingPath, "took \(spelling.excerpt) as seconds since 2001, as JSONEncoder writes a date")
      return Date(timeIntervalSinceReferenceDate: seconds)
    }
    guard let typed = text?.trimmed else { return nil }
    let zone = context.value(of: .zone)
    if let stamp = Timestamp(Timestamp.mending(typed) ?? typed) { return stamp.date(assuming: zone) }
    do {
      return try spelling.time(typed, in: source.column).date(assuming: zone)
    } catch .noDate {
      return nil
    } catch {
      throw failure(error, in: typed)
    }
  }
}

extension String {
  private static let groupSize: Int = 3

  /// The digits of `1,234` or `1.234.567`.
  fileprivate var withoutThousandsMarks: String? {
    guard let mark = first(where: { $0 == "," || $0 == "." }) else { return nil }
    let groups = split(separator: mark, omittingEmptySubsequences: false)
    let leading = groups[0].trimmingPrefix("-")
    guard (1...Self.groupSize).contains(leading.count), leading.first != "0",
      groups.dropFirst().allSatisfy({ $0.count == Self.groupSize })
    else { return nil }
    return groups.joined()
  }
}
