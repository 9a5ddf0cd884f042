import Ferry

/// Follows the references of an `NSKeyedArchiver` archive, as far as it is asked to and no further.
struct Unarchiver {
  typealias Object = PropertyListReader.Object

  private var list: PropertyListReader
  private var objects: (offset: Int, count: Int) = (0, 0)
  private(set) var root: Object = .other

  init(_ data: Data, _ context: HandlerContext) throws {
    list = try PropertyListReader(data, context)
    let top = try members(of: list.object(list.top))
    guard case .array(let offset, let count)? = top["$objects"],
      let entry = try top["$top"].map({ try members(of: $0) })?["root"]
    else {
      throw TransferError(
        .malformed, "the property list is no keyed archive", advice: "it has no $objects, or no root in $top")
    }
    objects = (offset, count)
    root = try resolve(entry)
  }

  /// The elements of an `NSArray`, not yet resolved, or `nil` for anything else.
  ///
  /// It throws at once if visiting `leastObjects` more for each would pass the limit.
  mutating func elements(of object: Object, eachLeadingTo leastObjects: Int = 0) throws -> [Object]? {
    let members = try members(of: object)
    guard members["NS.keys"] == nil, let elements = members["NS.objects"] else { return nil }
    if case .array(_, let count) = elements { try list.expect(count * (1 + leastObjects)) }
    return try items(of: elements)
  }

  /// The entries of an `NSDictionary`, or of an object that encodes its keys itself, without those that are null.
  mutating func entries(of object: Object) throws -> [String: Object] {
    var members = try members(of: resolve(object))
    members["$class"] = nil
    if let keys = members["NS.keys"], let values = members["NS.objects"] {
      let keys = try items(of: keys)
      let values = try items(of: values)
      guard keys.count == values.count else {
        throw PropertyListReader.damaged("a dictionary has \(keys.count) keys and \(values.count) values")
      }
      members = [:]
      for (key, value) in zip(keys, values) {
        guard case .string(let name) = try resolve(key) else { throw PropertyListReader.damaged("a key is no string") }
        members[name] = value
      }
    }
    return try members.filter { if case .uid(0) = $1 { false } else { true } }.mapValues { try resolve($0) }
  }

  /// The object that a UID stands for, with a string or data taken out of its wrapper.
  mutating func resolve(_ object: Object) throws -> Object {
    let target = try follow(object)
    guard case .dictionary(_, 1...2) = target else { return target }
    let members = try members(of: target)
    return try (members["NS.string"] ?? members["NS.data"] ?? members["NS.bytes"]).map { try follow($0) } ?? target
  }

  private mutating func follow(_ object: Object) throws -> Object {
    guard case .uid(let uid) = object else { return object }
    guard uid < objects.count else { throw PropertyListReader.damaged("it refers to UID \(uid) of \(objects.count)") }
    return try list.object(list.reference(uid, from: objects.offset))
  }

  private mutating func items(of object: Object) throws -> [Object] {
    guard case .array(let offset, let count) = object else {
      throw PropertyListReader.damaged("a list of objects is no array")
    }
    try list.expect(count)
    return try (0..<count).reduce(into: []) { $0.append(try list.object(list.reference($1, from: offset))) }
  }

  private mutating func members(of object: Object) throws -> [String: Object] {
    guard case .dictionary(let offset, let count) = object else { return [:] }
    var members: [String: Object] = [:]
    for index in 0..<count {
      guard case .string(let key) = try list.object(list.reference(index, from: offset)) else {
        throw PropertyListReader.damaged("a key is no string", at: offset)
      }
      members[key] = try list.object(list.reference(count + index, from: offset))
    }
    return members
  }
}
