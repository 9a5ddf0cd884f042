@_spi(Plugins) import FerryKit

extension LDIFEntry {
  /// The entry without the attributes that tell of the area or are no text, and then without its comments too.
  func screened(for areas: [HiddenArea], _ context: HandlerContext) -> LDIFEntry? {
    var isInComment = false
    let comments = lines.filter { line in
      if !line.hasPrefix(" ") { isInComment = line.hasPrefix("#") }
      return isInComment
    }
    let unfolded = comments.joined(separator: "\n").replacing("\n ", with: "")
    let texts = attributes.map { "\($0.name) \($0.text ?? "")" }
    let going = areas.giveaways(among: texts + [unfolded]).union(
      attributes.indices.filter { attributes[$0].text == nil })
    // What stands beside the entry, such as one that is no person, is in no attribute.
    let hasOtherEntries = lines.count { $0.startsIgnoringCase(with: "dn:") } > 1
    guard !going.isEmpty || hasOtherEntries else { return self }
    var entry = self
    entry.attributes = attributes.removing(at: going)
    entry.lines = []
    func report(_ title: String) {
      context.report(.dropped, RecordField("entry", .contactOther, .text(""), title: title), Hider.reason)
    }
    if !comments.isEmpty { report("comments") }
    if hasOtherEntries { report("entries that are no people") }
    // Without its name it is written anew.
    return entry.distinguishedName == nil && distinguishedName != nil ? nil : entry
  }
}
