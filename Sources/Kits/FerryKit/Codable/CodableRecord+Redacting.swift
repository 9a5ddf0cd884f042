extension CodableRecord {
  /// Makes optional values `nil`, and texts and lists empty. The record cannot be without any other value.
  public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    removeCodedFields(selection, context)
  }

  fileprivate mutating func removeCodedFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    guard fields.contains(where: selection.removes) else { return true }
    guard let value = try? CodedValue(encoding: self) else { return false }
    value.removeMembers { path, member in
      let fields = member.fields(named: path.joined(separator: "."), under: Self.facet(forKey: path[0]))
      return !fields.isEmpty && fields.allSatisfy(selection.removes)
    }
    let decoder = RecordDecoder(source: value, codingPath: [], context: context, spelling: TableSpelling(context)) {
      _, _ in
    }
    guard let smaller = try? decoder.decode(Self.self) else { return false }
    self = smaller
    return !fields.contains(where: selection.removes)
  }
}

extension CodableRecord where Self: EditableRecord {
  /// Makes optional values `nil`, and texts and lists empty.
  public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    removeCodedFields(selection, context)
  }
}

extension CodedValue {
  /// Takes out the members that may be absent, and empties the others. It leaves all in the form that JSON would give.
  fileprivate func removeMembers(at path: [String] = [], where isGoing: ([String], CodedValue) -> Bool) {
    children.removeAll { key, child in
      let own = isList ? path : path + [key]
      let goes = isGoing(own, child)
      if goes, isList || hasOpenKeys || child.isOptional { return true }
      if goes, case .text = child.content { child.content = .text("") }
      // Not every optional says that it is one. The decoder refuses a number that may not be absent.
      if goes, case .number = child.content { return true }
      child.removeMembers(at: own, where: isGoing)
      return false
    }
    switch content {
    case .time, .bytes: assign(json)
    default: break
    }
  }
}
