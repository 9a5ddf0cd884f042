@_spi(Plugins) import FerryKit

// The library's errors speak of types and routes. These speak of files and flags.
extension Request {
  private static let mostSuggestions: Int = 3

  /// The error in the words of someone who wants these items converted.
  func explained(_ error: TransferError, about items: [ItemProvider]) async -> TransferError {
    var error = error.namingFlags
    switch error.code {
    case .noRoute:
      guard let item = items.first(where: { !resolver.canLoad(target, from: $0) }) else { return error }
      return await lackOfRoute(from: item)
    case .noRecords:
      guard let kinds = error.report?.kindsRead.plurals, let item = items.first,
        let others = suggestion(for: item, unlessFitting: true)
      else { return error }
      error.message = "cannot write \(kinds) as \(target.nameToType): \(error.message)"
      error.advice = [error.advice, others].compactMap(\.self).joined(separator: "; ")
    case .tooManyRecords: error.advice = "use --split to write a file for each"
    default: break
    }
    return error
  }

  func nothingToConvert(besides passedOver: PassedOver) -> TransferError {
    guard resolver.canWrite(target) else { return session.cannotWrite(target) }
    let headline = "found no file that can be written as \(target.nameToType)"
    return TransferError(.noRecords, ([headline] + passedOver.lines).joined(separator: "\n"))
  }

  private func lackOfRoute(from item: ItemProvider) async -> TransferError {
    guard resolver.canWrite(target) else { return session.cannotWrite(target) }
    guard !resolver.readings(of: item).isEmpty else { return session.cannotRead(item) }
    let kinds = try? await resolver.survey([item], options: options).kinds.plurals
    let subject = kinds ?? (item.types.first ?? .data).nameForPeople.withArticle
    var error = TransferError(.noRoute, "cannot write \(subject) as \(target.nameToType)")
    error.advice = suggestion(for: item, unlessFitting: false)
    error.location.file = item.label
    return error
  }

  /// "try vcf, csv or ldif", which keep the most of the item.
  private func suggestion(for item: ItemProvider, unlessFitting: Bool) -> String? {
    let available = resolver.availableTypes(for: item).filter { type in
      // A second spelling of a format is no second choice.
      resolver.canWrite(type) && !type.extensions.isEmpty && type != .tabSeparatedText
    }
    let names = available.compactMap(\.extensions.first).withoutRepeats.prefix(Self.mostSuggestions)
    guard let last = names.last, !(unlessFitting && names.contains(target.preferredExtension ?? "")) else { return nil }
    return "try " + (names.count > 1 ? "\(names.dropLast().joined(separator: ", ")) or \(last)" : last)
  }
}

extension Session {
  /// The tool's name at the start of a sentence.
  private var product: String { tool.prefix(1).uppercased() + tool.dropFirst() }

  private var pointerToFormats: String { "'\(tool) formats' lists what it can" }

  func cannotRead(_ item: ItemProvider) -> TransferError {
    let file = item.label ?? "the input"
    let type = item.types.first ?? .data
    let isVague = type.isUnknown || type == .xml || type == .json
    let what =
      if type.isUnknown {
        "is in no format that \(product) knows"
      } else {
        "is \(type.nameForPeople.withArticle), which \(product) cannot read"
      }
    let advice = isVague ? "if it is one that '\(tool) formats' lists, name that with --from" : pointerToFormats
    return TransferError(.noRoute, "\(file) \(what)", advice: resolver.types.advice[type] ?? advice)
  }

  fileprivate func cannotWrite(_ type: ContentType) -> TransferError {
    TransferError(.noRoute, "\(product) cannot write \(type.nameForPeople.withArticle)", advice: pointerToFormats)
  }
}

extension TransferError {
  /// How many lines of differences are shown. The report's JSON has all.
  private static let mostDifferenceLines: Int = 40

  /// The exit status.
  var status: Int32 { [.lossRefused, .verificationFailed, .inputAtStake].contains(code) ? 3 : 1 }

  /// The error as wrong usage, if it is that.
  var usageError: UsageError? {
    code == .unverifiable ? UsageError("\(message); leave out --verify", command: "convert") : underlying as? UsageError
  }

  /// What verifying has found, in as many lines as that takes.
  var withAllDifferences: String {
    guard let lines = differences?.briefLines else { return message }
    let rest = lines.count - Self.mostDifferenceLines
    let shown =
      lines.prefix(Self.mostDifferenceLines)
      + (rest > 0 ? ["and \(rest.withDigitGroups) more lines, which --report has"] : [])
    return (["the output differs from the input in ways that the report does not name"] + shown).joined(
      separator: "\n  ")
  }

  /// The error with the tool's flags in the place of the library's options.
  var namingFlags: TransferError {
    var error = self
    if code == .limitExceeded { error.advice = advice.map { $0 + " with --limit" } }
    if isSalvageable {
      error.isSalvageable = false
      error.advice = [advice, "--salvage keeps what is whole"].compactMap(\.self).joined(separator: "; ")
    }
    return error
  }
}

extension ContentType {
  /// The name that follows `--to`, in capitals if it is an abbreviation.
  fileprivate var nameToType: String {
    guard let name = names.first else { return nameForPeople.withArticle }
    return name.contains("-") ? name : name.asciiUppercased
  }
}

extension Census {
  /// The kinds without their numbers, such as "waypoints and tracks", unless they are just records.
  fileprivate var plurals: String? {
    entries.filter { $0.noun != .record }.map(\.noun.plural).listed.nonBlank
  }
}

extension Resolver {
  fileprivate func canWrite(_ type: ContentType) -> Bool {
    catalog.handlers.contains { $0.output.contentType?.conforms(to: type) == true }
  }
}
