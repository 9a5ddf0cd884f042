@_spi(Plugins) import FerryKit

extension Contact {
  /// The details as lines of text, such as `Phone (work): +1 202 555 0100`, which a ``TypedContact`` reads back.
  var detailLines: [String] {
    var lines = DetailLines()
    forEachProperty("ORG") {
      lines.add("Organization", $0.joinedComponents.compactMap(\.nonBlank).joined(separator: ", "))
    }
    forEachProperty("TITLE") { lines.add("Job title", $0.text) }
    for phone in phones { lines.add("Phone", phone.value, label: phone.label) }
    for email in emails { lines.add("Email", email.value, label: email.label) }
    addAddresses(to: &lines)
    // The first link is the gist's.
    if properties.indices.count(where: { properties[$0].key == "URL" }) > 1 {
      for link in links.dropFirst() { lines.add("Web", link.value, label: link.label) }
    }
    let anniversary = anniversary
    if let birthday { lines.add("Birthday", birthday.description) }
    if let anniversary { lines.add("Anniversary", anniversary.description) }
    for date in dates where date.value != anniversary { lines.add("Date", date.value.description, label: date.label) }
    return lines.all
  }

  /// The addresses that are only texts stand in for those in parts, if there are none.
  private func addAddresses(to lines: inout DetailLines) {
    let count = lines.all.count
    for address in addresses {
      if let text = address.value.description.nonBlank { lines.add("Address", text, label: address.label) }
    }
    guard lines.all.count == count else { return }
    for property in properties where property.key == "LABEL" || property.key == "ADR" {
      let texts = property.key == "ADR" ? property["LABEL"] : [property.text]
      for text in texts.compactMap(\.nonBlank) { lines.add("Address", text.lines.joined(separator: ", ")) }
    }
  }

  private func forEachProperty(_ key: String, _ body: (Property) -> Void) {
    for index in properties.indices where properties[index].key == key && !properties[index].isEmpty {
      body(properties[index])
    }
  }
}

private struct DetailLines {
  private static let usualCount: Int = 8

  private(set) var all: [String] = []

  init() { all.reserveCapacity(Self.usualCount) }

  mutating func add(_ word: String, _ value: String, label: String? = nil) {
    let line = label.map { String(joining: word, " (", $0, "): ", value) } ?? String(joining: word, ": ", value)
    all.append(line.hasLineEnds ? line.lines.joined(separator: " ") : line)
  }
}

extension String {
  /// Adding piece by piece would grow the string several times.
  fileprivate init(joining pieces: String...) {
    self.init(unsafeUninitializedCapacity: pieces.reduce(0) { $0 + $1.utf8.count }) { bytes in
      pieces.reduce(0) { count, piece in piece.withBytes { bytes[count...].initialize(fromContentsOf: $0) } }
    }
  }
}
