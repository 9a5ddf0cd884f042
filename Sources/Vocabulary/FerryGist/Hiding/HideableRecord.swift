@_spi(Plugins) import FerryBasics

/// A record that knows best how to take a hidden place out of itself, as a track does by parting its line.
///
/// Any other record is judged by its fields and by all that it stores. It loses the fields that must go if it is an
/// `EditableRecord`, and is otherwise left out.
@_spi(Plugins) public protocol HideableRecord: Sendable {
  /// What remains of the record, which is mostly one. Nothing in it may give a position in the hider's area away.
  func hiding(by hider: Hider) -> [Self]
}

@_spi(Plugins) extension Gist: HideableRecord {
  /// Nothing if it lies in the area, and otherwise the gist without its picture and the texts that tell of the area.
  public func hiding(by hider: Hider) -> [Gist] {
    if let coordinate, hider.hides(coordinate, countedAs: "place") { return [] }
    var gist = self
    let fields = fields.filter { $0.sort != .position }
    for index in hider.giveaways(among: fields) { _ = gist.setField(fields[index].name, to: nil) }
    return gist == Gist() && self != Gist() ? [] : [gist]
  }
}

@_spi(Plugins) extension URL: HideableRecord {
  /// Nothing if it leads into the area, or to a map that Ferry cannot read.
  public func hiding(by hider: Hider) -> [URL] {
    hider.giveaways(among: [RecordField("link", .link, .text(absoluteString))]).isEmpty ? [self] : []
  }
}

@_spi(Plugins) extension String: HideableRecord {
  /// The text without the lines that tell of the area.
  public func hiding(by hider: Hider) -> [String] {
    let lines = lines
    let going = hider.giveaways(among: lines.map { RecordField("line", .summary, .text($0), title: "lines") })
    return going.isEmpty ? [self] : [lines.removing(at: going).joined(separator: "\n")]
  }
}

extension Array {
  /// The elements at all other indices.
  @_spi(Plugins) public func removing(at going: Set<Int>) -> [Element] {
    going.isEmpty ? self : indices.filter { !going.contains($0) }.map { self[$0] }
  }
}
