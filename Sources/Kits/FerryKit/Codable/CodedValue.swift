@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// What a `Codable` value comes to, between the value and its JSON or its row.
///
/// An encoder fills it in, and a decoder marks what it takes.
final class CodedValue {
  enum Content {
    case null
    case flag(Bool)
    /// A number as JSON spells it.
    case number(String)
    case text(String)
    case time(Date)
    case bytes(Data)
    /// The text of a table's cell, which may stand for any of the others.
    case cell(String)
    case list
    case object
  }

  typealias Member = (key: String, value: CodedValue)

  var content: Content
  /// The members of an object, or the elements of a list under empty keys.
  var children: [Member] = []
  /// Whether it is a dictionary, whose keys are data, and so make no columns.
  var hasOpenKeys: Bool = false
  /// Whether it belongs to an optional property, where being empty is not the same as being absent.
  var isOptional: Bool = false
  /// Whether it stands for several columns of a table, whose headings may be spelled loosely.
  var isFromColumns: Bool = false
  /// Whether the order of its elements says something, as that of a set does not.
  var isOrdered: Bool = true
  /// The column of a cell.
  var column: Int?
  var isTaken: Bool = false

  init(_ content: Content = .object) { self.content = content }

  convenience init(_ json: JSONValue) {
    self.init()
    assign(json)
  }

  func assign(_ json: JSONValue) {
    switch json {
    case .null: content = .null
    case .boolean(let flag): content = .flag(flag)
    case .number(let number): content = .number(number.description)
    case .string(let text): content = .text(text)
    case .array(let elements):
      content = .list
      children = elements.map { ("", CodedValue($0)) }
    case .object(let members):
      content = .object
      children = members.map { ($0.key, CodedValue($0.value)) }
    }
  }

  /// Adds a member or an element, for the caller to fill in.
  func addChild(_ key: String = "") -> CodedValue {
    let child = CodedValue()
    children.append((key, child))
    return child
  }

  var members: [Member]? { if case .object = content { children } else { nil } }

  var isList: Bool { if case .list = content { true } else { false } }

  /// Whether it is `null`, or only cells with nothing in them.
  var isAbsent: Bool {
    switch content {
    case .null: true
    case .cell(let text): text.isEmpty
    default: isFromColumns && children.allSatisfy(\.value.isAbsent)
    }
  }

  /// The name of an enum's case that has no raw value, which Swift encodes as `{"name": {}}`.
  var caseName: String? {
    guard let members, members.count == 1, !hasOpenKeys, members[0].value.members?.isEmpty == true else { return nil }
    return members[0].key
  }

  /// The value in words, unless it is `null` or has values inside it.
  var scalarText: String? {
    switch content {
    case .flag(let flag): flag.description
    case .number(let text), .text(let text), .cell(let text): text
    case .time(let time): Timestamp.exactText(of: time)
    case .bytes(let data): data.base64EncodedString()
    case .null, .list, .object: caseName
    }
  }

  var json: JSONValue {
    switch content {
    case .null: .null
    case .flag(let flag): .boolean(flag)
    case .number(let spelling): .number(JSONValue.Number(checked: spelling))
    case .text, .time, .bytes, .cell: .string(scalarText ?? "")
    case .list: .array(children.map(\.value.json))
    case .object: .object(children.map { JSONValue.Member($0.key, $0.value.json) })
    }
  }

  /// A field for each value inside it.
  func fields(named name: String, under facet: Facet, at indices: [Int] = []) -> [RecordField] {
    if let fieldValue { return [RecordField(name, facet, fieldValue).standing(at: indices)] }
    return children.enumerated().flatMap { index, child in
      guard isList else { return child.value.fields(named: "\(name).\(child.key)", under: facet, at: indices) }
      return child.value.fields(named: name, under: facet, at: isOrdered ? indices + [index] : indices)
    }
  }

  private var fieldValue: RecordField.Value? {
    switch content {
    case .time(let time): return .time(time)
    case .bytes(let data): return .bytes(data)
    case .number(let spelling):
      // The last digits of a long identifier would not survive as a `Double`.
      let mostExactDigits = 15
      let isLongInteger = spelling.utf8.count > mostExactDigits && Int128(spelling) != nil
      guard !isLongInteger, !spelling.isTooLongForDouble, let number = Double(spelling) else { return .text(spelling) }
      return .number(number)
    default: return scalarText.flatMap { $0.isEmpty ? nil : .text($0) }
    }
  }

  /// Puts what no decoder has taken into a rest.
  func leaveUntaken(in rest: RecordRest, at path: String = "") {
    guard !isAbsent else { return }
    if !isTaken, !isFromColumns { return rest.add(json, at: path, of: path) }
    for (key, child) in children {
      child.leaveUntaken(in: rest, at: isList ? path : path.appending(key: key))
    }
  }
}

extension String {
  /// This path of coding keys with one more.
  func appending(key: String) -> String { isEmpty ? key : "\(self).\(key)" }
}

/// The key of an element in a list, or of a superclass.
struct PlainKey: CodingKey {
  static let superclass: PlainKey = PlainKey(stringValue: "super")

  let stringValue: String
  var intValue: Int?

  init(stringValue: String) { self.stringValue = stringValue }

  init(intValue: Int) {
    stringValue = String(intValue)
    self.intValue = intValue
  }
}
