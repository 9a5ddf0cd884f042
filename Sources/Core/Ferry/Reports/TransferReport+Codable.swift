// The format of the tool's `--report`. A saved report keeps opening, so a key that one may lack is optional.

extension TransferReport: Codable {
  private enum CodingKeys: CodingKey {
    case route, plugins, read, written, filtered, merged, merges, edited, hidden, losses, notes, overview, verified
  }

  /// Decodes a report as the tool's `--report` of any release writes it.
  public init(from decoder: any Decoder) throws {
    let values = try decoder.container(keyedBy: CodingKeys.self)
    let plugins = try values.decodeIfPresent([String].self, forKey: .plugins) ?? []
    steps = try values.decode([String].self, forKey: .route).enumerated().map { index, step in
      let ends = step.split(separator: " -> ", maxSplits: 1).map(String.init)
      return Route.Step(
        input: ends.first ?? "", output: ends.last ?? "", plugin: index < plugins.count ? plugins[index] : "")
    }
    recordsRead = try values.decode(Int.self, forKey: .read)
    recordsWritten = try values.decode(Int.self, forKey: .written)
    recordsFiltered = try values.decodeIfPresent(Int.self, forKey: .filtered) ?? 0
    recordsMerged = try values.decodeIfPresent(Int.self, forKey: .merged) ?? 0
    merges = try values.decodeIfPresent([Merge].self, forKey: .merges) ?? []
    recordsEdited = try values.decodeIfPresent(Int.self, forKey: .edited) ?? 0
    hidden = try values.decodeIfPresent([Hiding].self, forKey: .hidden) ?? []
    losses = try values.decode([Loss].self, forKey: .losses)
    notes = try values.decodeIfPresent([String].self, forKey: .notes) ?? []
    overview = try values.decodeIfPresent(String.self, forKey: .overview) ?? ""
    verified = try values.decodeIfPresent(Verification.self, forKey: .verified)
  }

  /// Encodes the report as the tool's `--report` has it.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encode(steps.map(\.description), forKey: .route)
    try values.encode(steps.map(\.plugin), forKey: .plugins)
    try values.encode(recordsRead, forKey: .read)
    try values.encode(recordsWritten, forKey: .written)
    try values.encode(recordsFiltered, forKey: .filtered)
    try values.encode(recordsMerged, forKey: .merged)
    try values.encode(merges, forKey: .merges)
    try values.encode(recordsEdited, forKey: .edited)
    if !hidden.isEmpty { try values.encode(hidden, forKey: .hidden) }
    try values.encode(losses, forKey: .losses)
    if !notes.isEmpty { try values.encode(notes, forKey: .notes) }
    try values.encode(overview, forKey: .overview)
    try values.encodeIfPresent(verified, forKey: .verified)
  }
}

extension Loss: Codable {
  private enum CodingKeys: CodingKey {
    case kind, facet, count, examples, locations, fields, description
  }

  /// Decodes a loss as it stands in a report.
  public init(from decoder: any Decoder) throws {
    let values = try decoder.container(keyedBy: CodingKeys.self)
    let locations = try values.decodeIfPresent([Location].self, forKey: .locations) ?? []
    kind = Kind(description: try values.decode(String.self, forKey: .kind))
    facet = Facet(try values.decode(String.self, forKey: .facet))
    count = try values.decode(Int.self, forKey: .count)
    examples = try values.decode([String].self, forKey: .examples).enumerated().map { index, line in
      let location = index < locations.count ? locations[index] : Location()
      let rest = line.trimmingPrefix(location.description)
      return Example(location: location, detail: String(rest.count < line.count ? rest.trimmingPrefix(": ") : rest))
    }
    fields = try values.decodeIfPresent([String].self, forKey: .fields) ?? []
    description = try values.decodeIfPresent(String.self, forKey: .description) ?? "\(kind) \(facet)"
  }

  /// Encodes the loss as it stands in a report: each example as a line, and its location again in parts.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encode(kind.description, forKey: .kind)
    try values.encode(facet.name, forKey: .facet)
    try values.encode(count, forKey: .count)
    try values.encode(examples.map(\.description), forKey: .examples)
    try values.encode(examples.map(\.location), forKey: .locations)
    try values.encode(fields, forKey: .fields)
    try values.encode(description, forKey: .description)
  }
}
