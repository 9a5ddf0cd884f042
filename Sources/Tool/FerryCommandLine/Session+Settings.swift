@_spi(Plugins) import FerryKit

extension Session {
  /// The options that `--limit` and `--option` ask for, checked before any file is touched.
  func options(from arguments: Arguments, of command: String) throws -> TransferOptions {
    var options = TransferOptions()
    for setting in arguments.values(of: .limit) {
      let (limit, value) = try limit(setting, of: command)
      options.limits[limit] = value
    }
    for setting in arguments.values(of: .formatOption) {
      let name = setting.prefix { $0 != "=" }
      options.set(String(name), to: String(setting.dropFirst(name.count + 1)))
    }
    do {
      try resolver.catalog.options.validate(options)
    } catch {
      throw UsageError("\(error)", command: command)
    }
    return options
  }

  /// A name such as `ride.gpx.gz` or `gpx.gz` without the extension of its envelope.
  func unwrapped(_ name: String) -> (name: String, envelope: ContentType?) {
    let file = FileName(name)
    let outer = file.extension.map(resolver.types.type(extension:))
    guard let outer, resolver.catalog.envelopeTypes.values.joined().contains(outer) else { return (name, nil) }
    return (file.stem, outer)
  }

  private func limit(_ setting: String, of command: String) throws -> (Limit, Int) {
    let name = String(setting.prefix { $0 != "=" })
    guard let limit = resolver.limits.first(where: { $0.name == name }) else {
      let names = resolver.limits.map(\.name)
      let advice = name.suggestion(among: names) ?? "there are \(names.joined(separator: ", "))"
      throw UsageError("unknown limit '\(name.excerpt)'; \(advice)", command: command)
    }
    let text = setting.dropFirst(name.count + 1).asciiUppercased
    let shift = ["K": 10, "M": 20, "G": 30][text.suffix(1)] ?? 0
    guard let number = Int(text.dropLast(shift > 0 ? 1 : 0)), number > 0, number <= Int.max >> (shift + 2) else {
      throw UsageError("--limit needs a positive number, as in \(name)=\(limit.defaultValue * 2)", command: command)
    }
    return (limit, number << shift)
  }
}
