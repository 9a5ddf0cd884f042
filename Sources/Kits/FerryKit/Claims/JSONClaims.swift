/// A JSON object that notes which members are taken. The others become the record's rest.
///
/// ```swift
/// try rest.claim(value) { tree in
///   name = tree.take("name", \.string)
///   tree.enter("size") { height = $0.take("height", \.string) }
///   tree.discard("version", because: "it describes the file")
/// }
/// ```
public struct JSONClaims {
  private let members: [JSONValue.Member]
  private let path: String
  private let rest: RecordRest
  /// A bit for each of the first members, which spares a small object an array.
  private var firstTaken: UInt64 = 0
  private var laterTaken: Set<Int> = []

  fileprivate init(_ members: [JSONValue.Member], at path: String, rest: RecordRest) {
    self.members = members
    self.path = path
    self.rest = rest
  }

  /// The value of a member, without taking it.
  public subscript(key: String) -> JSONValue? { index(of: key).map { members[$0].value } }

  /// Takes a member if `read` makes something of it.
  public mutating func take<Value>(_ key: String, _ read: (JSONValue) throws -> Value?) rethrows -> Value? {
    guard let index = index(of: key), let value = try read(members[index].value) else { return nil }
    claim(index)
    return value
  }

  /// Takes each member that is left and for which `read` returns `true`.
  @_spi(Plugins) public mutating func takeEach(_ read: (JSONValue.Member) throws -> Bool) rethrows {
    for index in members.indices where try !isTaken(index) && read(members[index]) { claim(index) }
  }

  /// Goes into a member if it is an object. What `body` does not take of that is left over.
  public mutating func enter(_ key: String, _ body: (inout JSONClaims) throws -> Void) rethrows {
    guard let index = index(of: key), members[index].value.members != nil else { return }
    claim(index)
    try rest.claim(members[index].value, at: path.descending(to: key), body)
  }

  /// Goes into each element of a member that is an array.
  @_spi(Plugins) public mutating func enterElements(of key: String, _ body: (inout JSONClaims) throws -> Void) rethrows
  {
    guard let index = index(of: key), let elements = members[index].value.elements else { return }
    claim(index)
    for element in elements { try rest.claim(element, at: path.descending(to: key), body) }
  }

  /// Takes a member without carrying it. The reason says to the next reader of the code why that is no loss.
  public mutating func discard(_ key: String, because reason: StaticString) {
    if let index = index(of: key) { claim(index) }
  }

  fileprivate func leaveUnclaimed() {
    for (index, member) in members.enumerated() where !isTaken(index) {
      rest.add(member.value, at: path.descending(to: member.key), of: member.key)
    }
  }

  private func index(of key: String) -> Int? { members.indices.first { members[$0].key == key && !isTaken($0) } }

  private func isTaken(_ index: Int) -> Bool {
    index < UInt64.bitWidth ? firstTaken >> UInt64(index) & 1 == 1 : laterTaken.contains(index)
  }

  private mutating func claim(_ index: Int) {
    if index < UInt64.bitWidth { firstTaken |= 1 << UInt64(index) } else { laterTaken.insert(index) }
  }
}

extension RecordRest {
  /// Lets `body` take what it understands of an object, and keeps all else. Any other value is kept whole.
  public func claim(_ value: JSONValue, at path: String = "", _ body: (inout JSONClaims) throws -> Void) rethrows {
    guard let members = value.members else { return add(value, at: path.nonBlank ?? "value", of: path) }
    var claims = JSONClaims(members, at: path, rest: self)
    try body(&claims)
    claims.leaveUnclaimed()
  }

  /// Adds each value inside some JSON under its path. A `null` says nothing.
  public func add(_ json: JSONValue, at path: String, of subject: String) {
    switch json {
    case .null: break
    case .boolean(let flag): add(.text(flag.description), at: path, of: subject)
    case .number(let number): add(.text(number.description), at: path, of: subject)
    case .string(let text): add(.text(text), at: path, of: subject)
    case .array(let elements):
      for element in elements { add(element, at: path, of: subject) }
    case .object(let members):
      for member in members { add(member.value, at: path.descending(to: member.key), of: subject) }
    }
  }
}
